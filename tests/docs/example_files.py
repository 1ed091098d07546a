"""The files that the docs' examples name, cut from the real data sets or made up."""

import gzip

import numpy as np
import pandas as pd
import xarray

COPIES = {
    "finals2000A.all": "eop/finals2000A.all.gz",
    "eopc04.1962-now": "eop/eopc04_20.1962-now.gz",
    "issues.csv": "eop/bulletin_a_vintages.csv.gz",
    "ESMGFZ_daily.asc": "eop/esmgfz_eam_daily_1996_2025.csv.gz",
    "tibet.csv": "velocity/tidy/tibet360.csv",
    "stations.vel": "velocity/tidy/tibet360.csv",
    "stable_stations.vel": "velocity/tidy/nz.csv",
    "itrf.vel": "velocity/original/serpelloni_2022.vel",
    "gpt3_5.grd": "ztd/gpt3_5.grd.gz",
    "code.tro": "ztd/formats/code_v200_2024_014.tro",
    "P014dy_2015.plt": "ztd/formats/P014dy_2015.plt.gz",
    "tucson.csv": "soil/tidy/uscrn_tucson.csv.gz",
    "china_sites_20190816.csv": "ozone/originals/china_sites_20190816.csv.gz",
    "china_sites_20190817.csv": "ozone/originals/china_sites_20190817.csv.gz",
    "openaq.csv": "ozone/originals/openaq_cardiff.csv",
}


def tables(data):
    california = pd.read_csv(data / "ztd/california_2016.csv.gz")
    yield "california.csv", california[california.station < "D"]
    sirgas = pd.read_csv(data / "ztd/sirgas_2012_jan_aug.csv.gz")
    yield "delays.csv", sirgas[sirgas.time < "2012-01-20"]
    yield "points.csv", pd.DataFrame({"lon": [100], "lat": [33], "height": [500], "time": ["2024-01-14T12:00"]})
    yield "stations.csv", pd.DataFrame({"station": ["P014"], "lat": [31.973], "lon": [-111.099], "height": [1068]})

    soil = pd.read_csv(data / "soil/tidy/uscrn_tucson.csv.gz", usecols=["time", "sm_10cm", "precip"], nrows=24 * 67)
    yield "archive.csv", soil[: 24 * 53]
    yield "last_week.csv", soil[24 * 53 : 24 * 60]
    yield "probe.csv", soil[: 24 * 60]
    yield "rain.csv", soil[24 * 60 :][["time", "precip"]]
    flow = 50 * np.exp(np.random.default_rng(1).normal(0, 0.05, 250).cumsum())
    yield "river.csv", pd.DataFrame({"time": pd.date_range("2020-01-01", periods=flow.size), "flow": flow})

    beijing = pd.read_csv(data / "ozone/beijing_hourly.csv.gz").query("station == 'Dongsi'").drop(columns="station")
    weather = beijing.drop(columns=["o3", "no2", "pm25", "pm10", "co", "so2"])
    past = beijing.time.between("2016-01-01", "2016-09-01")
    yield "beijing.csv", beijing[beijing.time > "2015"]
    yield "air.csv", beijing[past]
    yield "weather.csv", weather[past]
    yield "forecast.csv", weather[weather.time.between("2016-09-01", "2016-09-05")]
    yield "hourly.csv", beijing[past][["time"]].assign(o3=beijing.o3 / 2)
    yield "daily.csv", pd.read_csv(data / "ozone/hangzhou_daily.csv", nrows=100)


def write_all(data, folder):
    for name, source in COPIES.items():
        with (gzip.open if source.endswith(".gz") else open)(data / source, "rb") as file:
            (folder / name).write_bytes(file.read())
    for name, table in tables(data):
        table.to_csv(folder / name, index=False)
    axes = {"lat": np.arange(44.0, 57), "lon": np.arange(4.0, 17)}
    terrain = xarray.Dataset({"z": (tuple(axes), np.full((13, 13), 300.0))}, axes)
    terrain.to_netcdf(folder / "dem.nc", engine="scipy")

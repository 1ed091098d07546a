"""The ztd commands on generated input, with a flat stand-in for the GPT3 grid."""

import math
import re

import numpy as np
import pytest
import xarray

pytestmark = pytest.mark.usefixtures("flat_gpt3")

POINT = "time,lat,lon,height"
SOLUTION = [
    "+TROP/SOLUTION",
    "*SITE EPOCH TGN STDDEV TROTOT STDDEV",
    " ABCD 21:032:10800 1 9 2287.9 2.1",
    "-TROP/SOLUTION",
]
TRP_HEADER = " STATION NAME     FLG   YYYY MM DD HH MM SS   YYYY MM DD HH MM SS   MOD_U   CORR_U  SIGMA_U TOTAL_U"
COST = ["COST-716 V2.2a", "ABCD XXX", "receiver", "-0.5 90 100 60 0", "31-JAN-2021 23:00:00", "c", "15", "0", "1"]


def sinex(*blocks):
    return ["%=TRO 2.00", *blocks, *SOLUTION, "%=ENDTRO"]


@pytest.mark.parametrize(
    ("lines", "position"),
    [
        (sinex(), ",,"),
        (sinex("+TROP/STA_COORDINATES", " ABCD A 1 P 0 6378237 0 ITRF", "-TROP/STA_COORDINATES"), "0,90,100"),
        (sinex("+SITE/ID", " ABCD A X P Site 7 450.0 -0.5 100.0 60.0", "-SITE/ID"), "-0.5,90,100"),
        (
            sinex("+SITE/ID", "*CODE APPROX_LON APPROX_LAT APP_H", " ABCD A X P 90 0 0.0 -0 30 0.0 100.0", "-SITE/ID"),
            "-0.5,90,100",
        ),
        (sinex("+SITE/ID", "*STATION _LONGITUDE _LATITUDE_ _HGT_MSL_", " ABCD 90.0 -0.5 60.0", "-SITE/ID"), ",,"),
        (
            [TRP_HEADER, " ABCD 10402M004    A    2021 02 01 02 00 00   2021 02 01 04 00 00   2.2 0.1 0.0021 2.2879"],
            ",,",
        ),
        ([*COST, "3 0 0 FFFF 2287.9 2.1 -9.9 -9.9 -9.9 -9.9 -9.9", "1", "G01 slant"], "-0.5,90,100"),
        (
            [
                "ID,Date,ZTD,times,sigZTD,Lat,Lon,Hgt_m",
                "ABCD,2021-02-01,2.2879,10800,0.0021,-0.5,90,100",
                "X,2021-02-01,2.2,0,2.2,0,0,0",
            ],
            "-0.5,90,100",
        ),
        (["Site;Date;Time;Lat;Lon;Height;ZTD (m);sigma", "ABCD;1.2.2021;3:00;-0,5;90;100;2,2879;2,1"], "-0.5,90,100"),
    ],
)
def test_converts_each_format(terracast, lines, position):
    rows = terracast.run("ztd", "convert", terracast.write("in", lines)).stdout.splitlines()[1:]
    assert [row.split(",")[:7] for row in rows] == [f"ABCD,2021-02-01T03:00:00Z,{position},2287.9,2.1".split(",")]


def test_joins_files_with_a_station_list_and_gives_water(terracast):
    files = terracast.write("a.tro", sinex()), terracast.write("WXYZdy_2021.plt", ["32.125 1 1 2400 1000 15 50 0 0 0"])
    stations = terracast.write("s.csv", ["station,x,y,z", "abcd00CHE,0,6378237,0", "WXYZ,4517590.879,0,4487348.409"])
    assert "a.tro:4: lat, lon or height is missing; give the stations'" in terracast.refusal("ztd", "water", *files)
    modelled, measured = terracast.table("ztd", "water", *files, "--stations", stations)
    assert (modelled["lon"], modelled["pressure_source"]) == ("90", "model")
    assert (measured["station"], measured["time"], measured["pressure_source"]) == (
        "WXYZ",
        "2021-02-01T03:00:00Z",
        "measured",
    )
    # At 45 degrees and sea level, 2.2768 mm per hPa; at 15 deg C, Bevis's factor is 0.1583.
    assert [float(measured[name]) for name in ("zhd", "zwd", "pwv")] == pytest.approx([2276.8, 123.2, 19.50], abs=0.01)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["station,time,lat,lon,height,ztd", "A,2020-01-01,45,7,0,2.4"], "in:2: ztd is 2.4, .* look like metres"),
        (["station,time,lat,lon,height,ztd", "A,2020-01-01,45,7,0,240"], "in:2: ztd is 240, .* unit must be wrong"),
        (["station,time,lat,lon,height,ztd", "A,2020-01-01,45,7,3.5,1500"], "check the height and its unit"),
        (
            ["station,time,lat,lon,height,ztd", "A,2020-01-01,45,7,0,2400", "A,2020-01-02,46,7,0,2400"],
            "in:3: .* somewhere else",
        ),
        (
            ["station,time,lat,lon,height,ztd", "A,2020-01-01,45,7,0,2400", "A,2020-01-01,45,7,0,2300"],
            "in:2: .* but in:3 gives",
        ),
        (["station,time,lat,lon,height,ztd,sigma", "A,2020-01-01,45,7,0,2400,300"], "sigma of at most 50 mm"),
        (sinex()[:-2], "TROP/SOLUTION never ends"),
        (COST, "block ends early"),
        (["32.125 1 1 2400 1000 15 50 0 0 0"], "must keep its station and year in its name"),
    ],
)
def test_refuses_with_the_cause(terracast, lines, message):
    points = terracast.write("at.csv", [POINT, "2020-01-01,45,7,0"])
    assert re.search(message, terracast.refusal("ztd", "predict", terracast.write("in", lines), "--at", points))


def predict(terracast, points, *arguments, header=POINT):
    return terracast.table("ztd", "predict", *arguments, "--at", terracast.write("at.csv", [header, *points]))


def width(row):
    return float(row["ztd_hi"]) - float(row["ztd_lo"])


def test_unb3m_needs_no_file_but_a_height_above_the_sea(terracast, delays):
    (by_geoid,) = predict(terracast, ["2020-01-01,45,7,140"], "--method", "unb3m")
    del terracast.environment["TERRACAST_DATA"]
    assert "--orthometric" in terracast.refusal("ztd", "predict", "--at", "at.csv", "--method", "unb3m")
    (declared,) = predict(terracast, ["2020-01-01,45,7,100"], "--method", "unb3m", "--orthometric")
    (given,) = predict(terracast, ["2020-01-01,45,7,130,30"], "--method", "unb3m", header=POINT + ",undulation")
    assert by_geoid["ztd"] == declared["ztd"] == given["ztd"]
    scores = terracast.table("ztd", "evaluate", terracast.write("in.csv", delays), "--base", "unb3m", "--orthometric")
    assert [row["method"] for row in scores] == ["auto", "unb3m"]
    assert float(scores[0]["rmse"]) < 4 < 20 < float(scores[1]["rmse"])


def test_orthometric_targets_are_converted(terracast, delays):
    source = terracast.write("in.csv", delays)
    (ellipsoidal,) = predict(terracast, ["2020-01-05,46,9,340"], source)
    (orthometric,) = predict(terracast, ["2020-01-05,46,9,300"], source, "--orthometric-targets")
    assert float(orthometric["ztd"]) == pytest.approx(float(ellipsoidal["ztd"]), abs=1e-6)


@pytest.mark.parametrize("method", ["auto", "mgpt3"])
def test_far_from_all_data_it_is_the_climatology(terracast, delays, method):
    source = terracast.write("in.csv", delays)
    points = ["2020-01-05,46,9,300", "2020-01-05,-30,150,0", "2020-06-01,46,9,300"]
    near, *far = predict(terracast, points, source, "--method", method)
    base = predict(terracast, points, source, "--method", "gpt3")
    assert [(row["ztd"], row["ztd_hi"]) for row in far] == [(row["ztd"], row["ztd_hi"]) for row in base[1:]]
    assert width(near) < width(base[0])


def test_answers_between_epochs_and_from_staggered_stations(terracast, delays):
    staggered = delays[:1] + [line for i, line in enumerate(delays[1:]) if (i + i // 240) % 3 == 0]
    hours = [100, 100.5, 101.25, 239, 245, 280]
    times = [f"2020-01-{1 + int(h // 24):02}T{int(h % 24):02}:{int(h % 1 * 60):02}" for h in hours]
    rows = predict(terracast, [f"{time},46.5,9.5,300" for time in times], terracast.write("in.csv", staggered))
    for hour, row in zip(hours[:4], rows, strict=False):
        truth = 2400 * math.exp(-300 / 7500) + 30 * math.sin(hour / 9 - 9.5 / 4)
        assert float(row["ztd"]) == pytest.approx(truth, abs=5)
        assert float(row["ztd_lo"]) < truth < float(row["ztd_hi"])
    assert width(rows[3]) < width(rows[4]) < width(rows[5])


def test_a_bad_station_is_screened_and_named(terracast, stations):
    rows = ["station,time,lat,lon,height,ztd"]
    for name, lon, lat, *_ in (line.split(",") for line in stations[1:]):
        rows.append(f"{name},2020-01-01,{lat},{lon},0,{2400 + 3 * float(lat) - 105 + 80 * (name == 'S007')}")
    _, _, lat, lon, *_ = rows[8].split(",")
    done = terracast.run(
        "ztd",
        "predict",
        terracast.write("in.csv", rows),
        "--at",
        terracast.write("at", ["lat,lon,height", f"{lat},{lon},0"]),
    )
    assert "screened out 1 station at epochs where the neighbours disagree, most often 'S007'" in done.stderr
    assert float(done.stdout.splitlines()[1].split(",")[5]) == pytest.approx(2295 + 3 * float(lat), abs=1)


def test_measured_pressure_and_slant_delay(terracast, delays):
    header, points = POINT + ",pressure,elevation", ["2020-01-05,45,9,0,1000,90", "2020-01-05,45,9,0,,30"]
    measured, plain = predict(terracast, points, "--method", "gpt3", header=header)
    assert (measured["zhd"], measured["zwd"], measured["slant"]) == ("2276.8", plain["zwd"], measured["ztd"])
    assert float(plain["slant"]) / float(plain["ztd"]) == pytest.approx(1.993, abs=0.001)
    measured, plain = predict(terracast, points, terracast.write("in.csv", delays), header=header)
    assert (measured["zhd"], measured["ztd"]) == ("2276.8", plain["ztd"])


def test_measured_pressure_enters_gradually_as_the_network_fades(terracast, delays):
    source, header = terracast.write("in.csv", delays), POINT + ",pressure"
    northward = [f"2020-01-05,{45 + i / 20},9,0" for i in range(800)]
    later = [f"{np.datetime64('2020-01-05T00:00') + np.timedelta64(i, 'h')},45,9,0" for i in range(1200)]
    for points in northward, later:
        low, high = (predict(terracast, [f"{at},{hpa}" for at in points], source, header=header) for hpa in (980, 1020))
        ztd, zhd = (
            np.array([float(b[name]) - float(a[name]) for a, b in zip(low, high, strict=True)])
            for name in ("ztd", "zhd")
        )
        share = ztd / zhd
        assert (share[0], share[-1]) == pytest.approx((0, 1), abs=1e-6)
        assert np.abs(np.diff(share)).max() < 0.1


def test_a_grid_follows_the_terrain(terracast, delays):
    lat, lon = np.array([48.0, 47, 46, 45]), np.array([367.0, 369, 371])
    heights = 100 * (lat[:, None] - 45) + 50 * (lon - 367)
    heights[0, 0] = np.nan
    packed = {"dtype": "int16", "scale_factor": 0.5, "add_offset": 100.0, "_FillValue": -32768}
    terrain = xarray.Dataset({"z": (("lat", "lon"), heights)}, {"lat": lat, "lon": lon})
    terrain.to_netcdf(terracast.folder / "dem.nc", engine="scipy", encoding={"z": packed})
    source = terracast.write("in.csv", delays)
    terracast.run(
        "ztd",
        "predict",
        source,
        "-R",
        "7/13/45/48",
        "-I",
        0.5,
        "--height",
        "dem.nc",
        "--time",
        "2020-01-05",
        "-o",
        "out.nc",
    )
    (point,) = predict(terracast, ["2020-01-05,46.5,10,300"], source)
    with xarray.open_dataset(terracast.folder / "out.nc", engine="scipy") as grid:
        assert float(grid.height.sel(lon=10, lat=46.5)) == 300
        assert float(grid.ztd_hi.sel(lon=10, lat=46.5)) == pytest.approx(float(point["ztd_hi"]), abs=1e-6)
        assert np.isnan([grid.ztd.sel(lon=7, lat=48), grid.ztd.sel(lon=13, lat=45)]).all()
        assert grid.ztd.sel(lon=7, lat=47) > 0
    flat = terracast.table(
        "ztd", "predict", source, "-R", "10/11/46.5/47", "-I", 0.5, "--height", 300, "--time", "2020-01-05"
    )
    assert flat[0]["ztd"] == point["ztd"]


def test_forecasts_each_station_at_its_own_times(terracast, delays):
    lines = [line.replace(":00:00Z", ":30:00Z") if line.startswith("S00") else line for line in delays]
    lines = [
        line
        for i, line in enumerate(lines)
        if not (line.startswith("S01") and i % 2) and not line.startswith("S02,2020-01-10")
    ]
    done = terracast.run("ztd", "predict", terracast.write("in.csv", lines), "--horizon", "1h")
    firsts = dict(line.split(",")[:2] for line in done.stdout.splitlines()[1:])
    assert (firsts["S00"], firsts["S01"], len(firsts)) == ("2020-01-11T00:30:00Z", "2020-01-11T00:00:00Z", 11)
    assert "left out 'S02'" in done.stderr
    assert "up to 24h" in terracast.refusal("ztd", "predict", "in.csv", "--horizon", "2d")


@pytest.mark.parametrize("plan", [("--folds", 4), ("--train", 0.7), ("--leads", "6h")])
def test_scores_by_station_add_up(terracast, delays, plan):
    rows = terracast.table("ztd", "evaluate", terracast.write("in.csv", delays), *plan, "--by-station")
    *stations, overall = (row for row in rows if row["method"] == "auto" and row.get("lead", "all") == "all")
    assert (len(stations), overall["station"]) == (12, "all")
    squares = sum(int(row["n"]) * float(row["rmse"]) ** 2 for row in stations)
    assert math.sqrt(squares / int(overall["n"])) == pytest.approx(float(overall["rmse"]), abs=1e-3)
    assert float(overall["skill"]) > 0


def test_the_case_of_a_name_does_not_split_a_station(terracast, delays):
    expected = terracast.table("ztd", "evaluate", terracast.write("a.csv", delays))
    mixed = [line.replace("S", "s") if number % 2 else line for number, line in enumerate(delays)]
    assert terracast.table("ztd", "evaluate", terracast.write("b.csv", mixed)) == expected

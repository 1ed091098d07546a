"""`ozone daily` and `ozone convert`: units, clocks, layouts and yearly statistics."""

import datetime

import pytest

PROFILE = [20] * 10 + [100] * 8 + [20] * 6


def hourly(terracast, header="time,o3", stamp="%Y-%m-%d %H:%M", shift=0, factor=1, days=2, name="air.csv"):
    start = datetime.datetime(2021, 7, 13) + datetime.timedelta(hours=shift)
    lines = [f"{start + datetime.timedelta(hours=h):{stamp}},{PROFILE[h % 24] * factor:.5f}" for h in range(24 * days)]
    return terracast.write(name, [header, *lines])


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ({"shift": 1}, ["--stamps", "end"]),
        ({"stamp": "%Y-%m-%dT%H:%M+08:00"}, []),
        ({"stamp": "%Y-%m-%dT%H:%M:00Z", "shift": -8}, ["--time-zone", "+8"]),
        ({"stamp": "%Y-%m-%dT%H:%M-04:00", "shift": 1}, ["--time-zone", "America/New_York"]),
        ({"shift": -8}, ["--time-zone", "Asia/Shanghai", "--clock", "utc"]),
        ({"shift": -5}, ["--time-zone", "+05:30", "--clock", "utc"]),
        ({"shift": 1}, ["--time-zone", "Europe/Paris", "--clock", "civil"]),
        ({"header": "time,O3 (ppb)", "factor": 1 / 1.96184}, []),
        ({"header": "time,o3\n,ppb", "factor": 1 / 1.96184}, ["--unit", "ppb"]),
        ({"factor": 1 / 1961.84}, ["--unit", "ppm"]),
        ({"factor": 298.15 / 273.15}, ["--reference", "273"]),
        ({"header": "Wann,Ozon"}, ["--columns", "time=Wann,o3=Ozon"]),
        ({"header": "时间,臭氧"}, []),
    ],
)
def test_conventions_lead_to_the_same_table(terracast, file, options):
    rows = terracast.table("ozone", "convert", hourly(terracast, **file), *options)
    assert [row["time"] for row in rows[:24]] == [f"2021-07-13T{hour:02}:00" for hour in range(24)]
    assert [float(row["o3"]) for row in rows] == pytest.approx(PROFILE * 2, abs=0.02)


def test_daily_says_what_it_assumed(terracast):
    done = terracast.run("ozone", "daily", hourly(terracast), "--rule", "eu")
    assert done.stdout.splitlines()[:2] == [
        "time,o3,windows,valid,exceeds,aqi,aqi_class",
        "2021-07-13,100,19,1,0,2,fair",
    ]
    for assumed in "rule eu", "ug/m3", "293.15 K", "hour's start", "local standard time":
        assert assumed in done.stderr


@pytest.mark.parametrize(
    ("file", "options", "message"),
    [
        ({"factor": 0.0005}, [], "--unit ppm"),
        ({}, ["--unit", "ppm"], "is its unit right"),
        ({"header": "time,o3 (ppb)"}, ["--unit", "ug/m3"], "gives o3 in ppb"),
        ({"header": "time,O3_8h"}, [], "running 8-hour means"),
        ({"header": "time,O3_8h"}, ["--columns", "o3=O3_8h"], "running 8-hour means"),
        ({"header": "time,Ozon"}, [], "--columns o3=NAME"),
        ({"stamp": "%Y-%m-%dT%H:30"}, [], "air.csv:2: the local time is not on the hour"),
        ({"stamp": "%Y-%m-%dT%H:%MZ", "shift": -8, "days": 20}, [], "give --time-zone"),
        ({}, ["--time-zone", "Mars"], "neither an offset"),
    ],
)
def test_ozone_that_cannot_be_what_it_says(terracast, file, options, message):
    assert message in terracast.refusal("ozone", "daily", hourly(terracast, **file), "--rule", "cn", *options)


def test_index_points_are_refused(terracast):
    waqi = terracast.write("waqi.csv", ["date, pm25, pm10, o3, no2, so2, co", "2021/7/1, 80, 40, 55, 9, 2, 5"])
    assert "index points" in terracast.refusal("ozone", "daily", waqi, "--rule", "cn")


def test_files_without_a_station_are_stations(terracast):
    files = hourly(terracast, name="north.csv"), hourly(terracast, factor=2, name="south.csv")
    rows = terracast.table("ozone", "daily", *files, "--rule", "cn")
    assert {(row["station"], row["o3"], row["exceeds"]) for row in rows} == {
        ("north", "100", "0"),
        ("south", "200", "1"),
    }


def test_an_invalid_day_of_daily_is_not_read_back(terracast):
    terracast.run("ozone", "daily", hourly(terracast), "--rule", "us", "-o", "days.csv")
    assert [row["o3"] for row in terracast.table("ozone", "convert", "days.csv")] == ["98.092", ""]


def test_epa_hours_prefer_the_first_instrument(terracast):
    header = (
        "State Code,County Code,Site Num,Parameter Code,POC,Date Local,Time Local,Sample Measurement,Units of Measure"
    )
    readings = [(2, 0, 0.09), (1, 0, 0.05), (2, 1, 0.06)]
    lines = [f"1,49,3,44201,{poc},2021-07-01,0{hour}:00,{ppm},Parts per million" for poc, hour, ppm in readings]
    rows = terracast.table("ozone", "convert", terracast.write("epa.csv", [header, *lines]))
    assert [(row["station"], row["o3"]) for row in rows] == [("01-049-0003", "98.092"), ("01-049-0003", "117.71")]


@pytest.mark.parametrize(
    ("rule", "unit", "expected"),
    [
        # Each year has 335 days of 40, and then 101 to 130 with one, two or three more: 2021, 2022, 2023.
        ("cn", "ug/m3", {"value": "40", "exceedances": "0", "three_years": "", "meets": "1"}),
        ("eu", "ug/m3", {"value": "13", "exceedances": "13", "three_years": "12", "meets": "1"}),
        ("us", "ppb", {"value": "130", "exceedances": "30", "three_years": "129", "meets": "0"}),
    ],
)
def test_yearly_statistics(terracast, rule, unit, expected):
    lines = [
        f"{datetime.date(2020 + year, 1, 1) + datetime.timedelta(day)},{40 if day < 335 else day - 234 + year}"
        for year in (1, 2, 3)
        for day in range(365)
    ]
    days = terracast.write("days.csv", ["time,o3", *lines, "2024-01-01,40"])
    *_, whole, begun = terracast.table("ozone", "daily", days, "--rule", rule, "--unit", unit, "--yearly")
    assert {name: whole[name] for name in expected} == expected
    assert (whole["valid"], begun["valid"]) == ("1", "0")


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("china_sites_20190816.csv.gz", [], {"time": "2019-08-15T23:00", "station": "1001A", "o3": "87", "co": "300"}),
        ("cn_hourly_long_hangzhou.csv", [], {"time": "2020-04-02T07:00", "station": "滨江", "o3": "44", "co": "800"}),
        ("cn_daily_o3_8h_hangzhou.csv", [], {"time": "2014-01-01", "o3": "64", "pm25": "84", "co": "1100"}),
        ("cn_weather_history_shanghai.csv", [], {"time": "2015-01-01", "temp_min": "-1", "weather_text": "晴"}),
        ("uci_prsa_dongsi_2013.csv", [], {"time": "2013-02-28T23:00", "o3": "89", "co": "300", "wind_dir": "337.5"}),
        ("epa_daily_download_cook_1983.csv", [], {"time": "1983-02-18", "station": "17-031-4002", "o3": "13.733"}),
        ("epa_airdata_daily_44201.csv", [], {"time": "2021-01-01", "station": "01-049-9991", "o3": "62.779"}),
        ("openaq_greensboro_o3.csv.gz", [], {"time": "2018-02-22T13:00", "station": "MENDNHAL", "o3": "52.969"}),
        ("openaq_cardiff.csv", [], {"time": "2017-12-19T01:00", "o3": "3", "no2": "45"}),
        ("openair_mydata_2003.csv", [], {"time": "2003-01-01T00:00", "o3": "11.771", "wind_speed": "5.2"}),
        ("open_meteo_berlin.csv", ["--time-zone", "+1"], {"time": "2024-11-14T01:00", "wind_speed": "1.861"}),
        ("nabel_lugano_2015.csv", ["--columns", "time=Date/time"], {"time": "2015-01-01T00:00", "co": "500"}),
        ("rivm_2023_o3.csv", ["--columns", "time=Begindatumtijd,o3=NL10643", "--encoding", "latin1"], {"o3": "46.03"}),
    ],
)
def test_real_files_convert_and_read_back(terracast, data, name, options, expected):
    rows = terracast.rows("ozone", "convert", data / "ozone/originals" / name, *options)
    assert {column: rows[0][column] for column in expected} == expected
    assert terracast.table("ozone", "convert", "rows.csv") == rows


def test_real_files_whose_ozone_is_something_else(terracast, data):
    folder = data / "ozone/originals"
    assert "CO in mg/m3" in terracast.refusal("ozone", "predict", folder / "cn_daily_mislabelled_hangzhou.csv")
    means = folder / "cn_daily_o3_mean_hangzhou.csv"
    assert "24-hour mean" in terracast.refusal("ozone", "predict", means, "--encoding", "gbk")
    maxima = (folder / "cn_daily_o3_8h_hangzhou.csv").read_text().replace("O3_8h", "O3").splitlines()
    assert len(terracast.table("ozone", "predict", terracast.write("bare.csv", maxima))) == 3


def test_weather_words_survive_a_join(terracast, data):
    files = [
        data / "ozone/originals" / f"cn_{name}.csv" for name in ("daily_o3_8h_hangzhou", "weather_history_shanghai")
    ]
    row = next(row for row in terracast.table("ozone", "convert", *files) if row["time"] == "2015-01-02")
    assert (row["weather_text"], row["temp_max"], row["o3"] != "") == ("晴~多云", "8", True)

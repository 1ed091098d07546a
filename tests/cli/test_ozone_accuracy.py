"""Real observations: the agencies' own daily values, and the figures in docs/results.md."""

import csv
import datetime
import gzip
import json
import re
from collections import defaultdict

import pytest

CITIES = {
    "hangzhou": ["hangzhou_daily.csv", "--lat", 30.27],
    "shanghai": ["shanghai_daily.csv", "--lat", 31.23],
    "beijing": ["beijing_hourly.csv.gz", "--lat", 39.93],
    "utrecht": ["utrecht_hourly.csv.gz", "--lat", 52.10, "--limit", 120, "--station", "Griftpark"],
}
# Test days, then the RMSE of persistence and of fsop from an independent program in Python, on PyTorch.
REFERENCE = {
    "hangzhou": (270, 43.0, 30.4),
    "shanghai": (293, 38.0, 30.1),
    "beijing": (289, 44.2, 26.5),
    "utrecht": (489, 16.2, 11.5),
}
AUTO = {"hangzhou": (27.5, 38.5), "shanghai": (28.5, 33.3), "beijing": (18.6, 36.5), "utrecht": (8.7, 13.3)}


def scores(terracast, data, city, *options):
    file, *place = CITIES[city]
    rows = terracast.table("ozone", "evaluate", data / "ozone" / file, "--rule", "cn", *place, *options)
    return [row for row in rows if row["lead"] != "all"]


def test_every_complete_cnemc_day_has_the_published_value(terracast, data):
    path = data / "ozone/oracle/cnemc_hangzhou_2019_o3.csv.gz"
    hours, published = defaultdict(int), defaultdict(list)
    for row in csv.DictReader(gzip.decompress(path.read_bytes()).decode().splitlines()):
        start = datetime.datetime.strptime(row.pop("date"), "%Y%m%d") + datetime.timedelta(
            hours=int(row.pop("hour")) - 1
        )
        kind = row.pop("type")
        for station, value in row.items():
            if value and kind == "O3":
                hours[station, str(start.date())] += 1
            if value and kind == "O3_8h" and start.hour >= 7:
                published[station, str(start.date())].append(float(value))
    expected = {day: max(values) for day, values in published.items() if hours[day] == 24}
    ours = {(row["station"], row["time"]): float(row["o3"]) for row in terracast.table("ozone", "daily", path)}
    assert len(expected) == 2621
    assert {day: ours[day] for day in expected} == expected


def test_every_epa_day_has_the_published_value_and_index(terracast, data):
    expected, ours = {}, {}
    for reply in "site", "box":
        for day in json.loads((data / f"ozone/oracle/aqs_api_{reply}_daily.json").read_text())["Data"]:
            if day["pollutant_standard"] == "Ozone 8-hour 2015":
                site = f"{day['state_code']}-{day['county_code']}-{day['site_number']}"
                expected[site, day["date_local"]] = round(1000 * day["first_max_value"]), day["aqi"]
        for row in terracast.table("ozone", "daily", data / f"ozone/oracle/aqs_api_{reply}_hourly.json"):
            ours[row["station"], row["time"]] = int(row["ppb"]), int(row["aqi"])
    assert len(expected) == 11
    assert ours == expected


@pytest.mark.parametrize("city", CITIES)
def test_fsop_matches_the_reference(terracast, data, city):
    fsop, persistence = scores(terracast, data, city, "--method", "fsop", "--tune", 0, "--known-weather")
    days, persistence_rmse, fsop_rmse = REFERENCE[city]
    assert int(fsop["n"]) == days
    assert float(persistence["rmse"]) == pytest.approx(persistence_rmse, abs=0.06)
    assert float(fsop["rmse"]) <= 1.05 * fsop_rmse
    assert float(fsop["coverage"]) == pytest.approx(0.95, abs=0.05)


@pytest.mark.parametrize("city", CITIES)
@pytest.mark.parametrize("known", [True, False])
def test_auto_is_accurate_and_calibrated(terracast, data, city, known):
    options = ["--known-weather"] * known
    rows = scores(terracast, data, city, "--leads", "1d,2d,3d", "--level", 0.9, *options)
    assert float(rows[0]["rmse"]) <= AUTO[city][0 if known else 1]
    for auto, persistence in zip(rows[:3], rows[3:], strict=True):
        assert float(auto["rmse"]) < 0.9 * float(persistence["rmse"])
        assert float(auto["coverage"]) == pytest.approx(0.9, abs=0.05)


def test_ranking_and_station_tree_match_pandas_and_scipy(terracast, data):
    options = ["--method", "lightgbm", "--tune", 0]
    hangzhou = [data / "ozone/hangzhou_daily.csv", "--rule", "cn", "--lat", 30.27, "--known-weather"]
    said = terracast.run("ozone", "evaluate", *hangzhou, *options).stderr
    ranking = {m[0]: (float(m[1]), float(m[2])) for m in re.findall(r"input (\w+): Pearson r (\S+), .* (\S+)", said)}
    assert len(ranking) == 9
    for name, r, importance in ("o3_before", 0.70, 0.20), ("temp_max", 0.64, 0.20), ("sky", -0.28, 0.11):
        assert ranking[name] == (pytest.approx(r, abs=0.011), pytest.approx(importance, abs=0.04))

    said = terracast.run("ozone", "predict", data / "ozone/oracle/cnemc_hangzhou_2019_o3.csv.gz", *options).stderr
    *_, before, last = re.findall(r"1 - r = (\S+): (.*)", said)
    assert (float(before[0]), float(last[0])) == pytest.approx((0.039, 0.247), abs=0.002)
    assert last[1].endswith("+ 1225A")

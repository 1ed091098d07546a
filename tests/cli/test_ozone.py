"""Forecasts on generated data: causality, weather forecasts, unfinished days and refusals."""

import datetime
import math
import random
import re
import shutil

import pytest

START = datetime.datetime(2020, 1, 1)
DAYS = 200
CUTOFF = 180
COMMON = ["--lat", 30, "--tune", 0, "--train", "2020-05-30"]


def date(day):
    return f"{START + datetime.timedelta(day):%Y-%m-%d}"


@pytest.fixture(scope="module")
def hours():
    """Two stations. A day's ozone follows its heat, which the day before hardly tells."""
    draw = random.Random(1)
    rows, heat, chemistry = [], 0, 0
    for hour in range(24 * DAYS):
        if hour % 24 == 0:
            heat, chemistry = 0.4 * heat + draw.gauss(0, 4), 0.7 * chemistry + draw.gauss(0, 6)
        sun = math.exp(-(((hour % 24 - 14) / 6) ** 2))
        time = f"{START + datetime.timedelta(hours=hour):%Y-%m-%dT%H:%M}"
        for station in "AB":
            ozone = 30 + sun * (120 + 6 * heat + chemistry) + draw.gauss(0, 3)
            rows.append([time, station, f"{ozone:.1f}", f"{draw.uniform(20, 40):.0f}", f"{15 + heat + 8 * sun:.1f}"])
    return rows


def write_hours(terracast, rows, name="air.csv"):
    return terracast.write(name, ["time,station,o3,no2,temp", *map(",".join, rows)])


def corrupted(rows, after):
    return [row if row[0] <= after else [*row[:2], f"{900 - float(row[2]):.1f}", "500", "-40"] for row in rows]


def daily_of(rows):
    """Date, mean afternoon ozone and highest temperature."""
    days = [rows[first : first + 48] for first in range(0, len(rows), 48)]
    return [(d[0][0][:10], sum(float(r[2]) for r in d[20:36]) / 16, max(float(r[4]) for r in d)) for d in days]


def write_days(terracast, rows):
    return terracast.write("days.csv", ["time,o3,temp_max", *(f"{t},{o:.1f},{x}" for t, o, x in daily_of(rows))])


def forecasts(rows, cutoff):
    return [
        (r["method"], r["time"], r["value"], r["lo"], r["hi"], r["p_exceed"]) for r in rows if r["cutoff"] <= cutoff
    ]


def as_predicted(rows, method):
    kept = [r for r in rows if r["method"] == method and r["cutoff"] == date(CUTOFF)]
    return [(r["time"], r["value"], r["lo"], r["hi"], r["p_exceed"]) for r in kept]


def predicted(terracast, *arguments):
    rows = terracast.table("ozone", "predict", *arguments)
    return [(r["time"], r["o3"], r["o3_lo"], r["o3_hi"], r["p_exceed"]) for r in rows]


def listed_methods(terracast):
    listing = re.search(r"--method TEXT.*?:(.*?)\[", terracast.run("ozone", "evaluate", "--help").stdout, re.S)[1]
    methods = re.findall(r"[\w-]+", listing)
    assert {"auto", "fsop", "persistence"} < set(methods)
    return methods


def rmse(terracast, *arguments):
    return float(terracast.table("ozone", "evaluate", *arguments, "--rule", "cn", *COMMON)[0]["rmse"])


@pytest.mark.parametrize(("rule", "hour"), [("cn", 24), ("us", 24), ("eu", 16)])
def test_nothing_after_the_issue_time_changes_any_method(terracast, hours, rule, hour):
    methods = ",".join(listed_methods(terracast))
    options = ["--rule", rule, "--issue-hour", hour, "--method", methods, "--leads", "1d,3d", *COMMON]
    clean = terracast.rows("ozone", "evaluate", write_hours(terracast, hours), *options)
    # The second is the first day on which the fitted model may be used.
    for cutoff in date(CUTOFF), min(row["cutoff"] for row in clean):
        spoilt = write_hours(terracast, corrupted(hours, f"{cutoff}T{hour - 1}:00"))
        changed = terracast.rows("ozone", "evaluate", spoilt, *options)
        assert forecasts(changed, cutoff) == forecasts(clean, cutoff) != []
        assert forecasts(changed, date(DAYS)) != forecasts(clean, date(DAYS))


def test_tuning_sees_only_training_days_and_ignores_threads(terracast, hours):
    options = ["--rule", "cn", "--method", "fsop", "--tune", 4, "--train", 0.8]
    clean = terracast.rows("ozone", "evaluate", write_days(terracast, hours), *options, "--threads", 1)
    spoilt = write_days(terracast, corrupted(hours, date(CUTOFF) + "T23:00"))
    changed = terracast.rows("ozone", "evaluate", spoilt, *options, "--threads", 2)
    assert forecasts(changed, date(CUTOFF)) == forecasts(clean, date(CUTOFF)) != []


def test_tuning_keeps_its_budget_and_never_loses_on_the_folds(terracast, hours):
    options = ["--rule", "cn", "--method", "lightgbm", "--tune", 12, "--optimizer", "pso", "--known-weather"]
    said = terracast.run("ozone", "evaluate", write_days(terracast, hours), *options).stderr
    found = re.search(r"tried 12 settings, (\d+) stopped early; .* folds ([\d.]+), fixed settings ([\d.]+)", said)
    assert int(found[1]) > 0
    assert float(found[2]) <= float(found[3])


@pytest.mark.parametrize(("method", "rule", "hour"), [("auto", "cn", 24), ("auto", "us", 16), ("fsop", "cn", 24)])
def test_predict_equals_evaluate(terracast, hours, method, rule, hour):
    options = [write_hours(terracast, hours), "--rule", rule, "--method", method, "--train", 0.7, "--tune", 0]
    rows = terracast.rows("ozone", "evaluate", *options, "--leads", "1d,2d,3d", "--issue-hour", hour)
    until = date(CUTOFF) + ("" if hour == 24 else f"T{hour - 1}:00")
    assert predicted(terracast, *options, "--until", until) == as_predicted(rows, method) != []


def test_a_perfect_forecast_equals_known_weather(terracast, hours):
    options = [write_hours(terracast, hours), "--rule", "cn", *COMMON]
    rows = terracast.rows("ozone", "evaluate", *options, "--leads", "1d,2d,3d", "--known-weather")
    ahead = [f"{r[0]},{r[4]}" for r in hours[::2] if date(CUTOFF + 1) < r[0] < date(CUTOFF + 4)]
    options += ["--until", date(CUTOFF), "--weather", terracast.write("weather.csv", ["time,temp", *ahead])]
    assert predicted(terracast, *options) == as_predicted(rows, "auto")
    assert f"covers {date(CUTOFF + 4)}" in terracast.refusal("ozone", "predict", *options, "--horizon", "4d")


def test_an_archive_is_read_as_issued(terracast, hours):
    air, days = write_days(terracast, hours), daily_of(hours)
    in_time = [f"{date(day - 1)}T12:00,{date(day)},{days[day][2]}" for day in range(1, DAYS)]
    too_late = [f"{date(day)}T00:00,{date(day)},-30" for day in range(1, DAYS)]
    archive = terracast.write("archive.csv", ["issued,time,temp_max", *in_time, *too_late])
    known = rmse(terracast, air, "--known-weather")
    assert rmse(terracast, air, "--weather", archive) == known < 0.5 * rmse(terracast, air)

    terracast.write(archive, ["issued,time,temp_max", *in_time[:-10]])
    done = terracast.run("ozone", "evaluate", air, "--weather", archive, "--rule", "cn")
    assert "left out 10 test days" in done.stderr
    terracast.write(archive, ["time,temp_max", "2020-07-01,20"])
    assert "issued column" in terracast.refusal("ozone", "evaluate", air, "--weather", archive, "--rule", "cn")


def test_a_chemistry_model_is_corrected(terracast, hours):
    air, draw = write_days(terracast, hours), random.Random(2)
    lines = [
        f"{date(day - 1)},{t},{0.5 * o + 40 + draw.gauss(0, 2):.1f}" for day, (t, o, _) in enumerate(daily_of(hours))
    ]
    model = terracast.write("model.csv", ["issued,time,o3", *lines])
    assert rmse(terracast, air, "--weather", model) < 0.4 * rmse(terracast, air)


def test_auto_learns_from_the_days_after_its_training(terracast):
    """After the training days, ozone comes to follow the heat twice as strongly."""
    draw, lines = random.Random(3), []
    for day in range(350):
        heat = draw.gauss(0, 4)
        lines.append(f"{date(day)},{120 + (4 if day < 150 else 8) * heat + draw.gauss(0, 3):.1f},{20 + heat:.1f}")
    air = terracast.write("air.csv", ["time,o3,temp_max", *lines])
    rows = terracast.rows("ozone", "evaluate", air, "--rule", "cn", "--known-weather", *COMMON)
    errors = [abs(float(row["value"]) - float(row["observed"])) for row in rows if row["method"] == "auto"]
    kept_slope = 4 * 4 * math.sqrt(2 / math.pi)  # The mean error of a model that kept the old slope.
    assert sum(errors[-100:]) / 100 < 0.6 * kept_slope


def test_hourly_air_joins_daily_weather(terracast, hours):
    air = terracast.write("air.csv", ["time,station,o3", *(",".join(row[:3]) for row in hours)])
    days = [f"{t} 周一,{x:.0f}°,多云~晴" for t, _, x in daily_of(hours)]
    weather = terracast.write("weather.csv", ["日期,最高温度,天气", *days])
    assert rmse(terracast, air, weather, "--known-weather") < 0.5 * rmse(terracast, air)
    assert "past weather" in terracast.refusal("ozone", "evaluate", air, "--rule", "cn", "--known-weather")


def test_ozone_alone_gives_three_whole_days(terracast, hours):
    air = terracast.write("air.csv", ["time,o3", *(f"{t},{o:.0f}" for t, o, _ in daily_of(hours))])
    rows = terracast.table("ozone", "predict", air, "--rule", "cn", "--limit", 130)
    assert [row["time"] for row in rows] == [date(DAYS), date(DAYS + 1), date(DAYS + 2)]
    for row in rows:
        assert float(row["o3_lo"]) < float(row["o3"]) < float(row["o3_hi"])
        assert 0.1 < float(row["p_exceed"]) < 0.9
        ozone = round(float(row["o3"]))
        index = 50 + (ozone - 100) * 50 / 60 if ozone <= 160 else 100 + (ozone - 160) * 50 / 55
        assert (int(row["aqi"]), row["aqi_class"]) == (math.ceil(index), "良" if ozone <= 160 else "轻度污染")


def test_a_morning_is_forecast_from_the_day_before(terracast, hours):
    options = [write_hours(terracast, hours), "--rule", "cn", "--until"]
    assert predicted(terracast, *options, date(CUTOFF + 1) + "T08:00") == predicted(terracast, *options, date(CUTOFF))


def test_the_target_is_the_mean_of_the_named_stations(terracast, hours):
    options = ["ozone", "evaluate", write_hours(terracast, hours), "--rule", "cn", "--method", "persistence"]
    a, b, both = (float(terracast.rows(*options, "--station", names)[0]["observed"]) for names in ("A", "b", "A,B"))
    assert a != b
    assert both == pytest.approx((a + b) / 2, abs=0.011)
    assert "names A, B" in terracast.refusal(*options, "--station", "C")


@pytest.mark.parametrize("warn_at", [None, 0.3])
def test_scores_follow_from_the_rows(terracast, hours, warn_at):
    options = ["ozone", "evaluate", write_days(terracast, hours), "--rule", "cn", "--limit", 140, "--known-weather"]
    options += ["--warn-at", warn_at] if warn_at else []
    score = terracast.table(*options)[0]
    rows = [row for row in terracast.rows(*options) if row["method"] == "auto"]
    above = [float(row["observed"]) > 140 for row in rows]
    warned = [float(row["p_exceed"]) >= warn_at if warn_at else float(row["value"]) > 140 for row in rows]
    hits, rate = sum(a and w for a, w in zip(above, warned, strict=True)), sum(above) / len(rows)
    brier = sum((float(row["p_exceed"]) - a) ** 2 for row, a in zip(rows, above, strict=True)) / len(rows)
    expected = {
        "hit_rate": hits / sum(above),
        "false_alarm_ratio": 1 - hits / sum(warned),
        "csi": hits / (sum(above) + sum(warned) - hits),
        "brier_skill": 1 - brier / (rate * (1 - rate)),
    }
    assert {name: float(score[name]) for name in expected} == pytest.approx(expected, abs=0.002)
    assert score["weather"] == "known (upper bound)"


def test_a_hindcast_is_labelled_and_not_fitted_on_its_days(terracast, hours):
    options = ["--rule", "cn", "--test", "2020-01-10/2020-02-19"]
    clean = terracast.rows("ozone", "evaluate", write_days(terracast, hours), *options, "--train-from", "2020-04-01")
    assert {row["method"] for row in clean} == {"auto (hindcast)", "persistence (hindcast)"}
    assert (clean[0]["time"], clean[-1]["time"], len(clean)) == ("2020-01-10", "2020-02-19", 82)
    spoilt = write_days(terracast, corrupted(hours[: 48 * 50], "2020-02-01T23:00") + hours[48 * 50 :])
    changed = terracast.rows("ozone", "evaluate", spoilt, *options, "--train-from", "2020-04-01")
    assert forecasts(changed, "2020-02-01") == forecasts(clean, "2020-02-01")


def test_as_published_stands_beside_the_honest_stack(terracast, hours):
    options = ["ozone", "evaluate", write_days(terracast, hours), "--rule", "cn", "--as-published", *COMMON]
    scores = {row["method"]: row for row in terracast.table(*options)}
    assert float(scores["fsop (look-ahead)"]["rmse"]) < float(scores["fsop"]["rmse"])
    assert float(scores["fsop (look-ahead)"]["bias"]) == 0
    assert re.search(r"fsop, day 1: o3 = \S+ . \S+ lightgbm . \S+ lstm . \S+ informer", terracast.run(*options).stderr)


def test_a_constant_record_stays_constant(terracast):
    air = terracast.write("air.csv", ["time,o3", *(f"{date(day)},80" for day in range(100))])
    for method in "auto", "fsop":
        assert predicted(terracast, air, "--rule", "eu", "--method", method)[0][1:4] == ("80", "80", "80")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["predict"], "--rule cn, us or eu"),
        (["predict", "--rule", "cn", "--until", "2020-02-01"], "needs 60 valid days"),
        (["predict", "--rule", "cn", "--until", "2019-02-01"], "no ozone that early"),
        (["predict", "--rule", "cn", "--train", "2019-02-01"], "needs 60 valid days"),
        (["predict", "--rule", "cn", "--horizon", "36h"], "whole number of days"),
        (["evaluate", "--rule", "cn", "--train", 1], "no day to test"),
        (["evaluate", "--rule", "cn", "--issue-hour", 16], "needs hourly ozone"),
    ],
)
def test_refusals(terracast, hours, arguments, message):
    assert message in terracast.refusal("ozone", arguments[0], write_days(terracast, hours), *arguments[1:])


def test_only_the_networks_need_the_plug_in_and_find_it_once_installed(terracast, hours):
    plug_in = terracast.path.with_name("libterracast_neural.so")
    terracast.path = shutil.copy(terracast.path, terracast.folder)
    options = ["ozone", "predict", write_days(terracast, hours), "--rule", "cn", "--tune", 0, "--horizon", "1d"]
    terracast.run(*options)
    assert "plug-in" in terracast.run(*options, "--method", "lstm", status=1).stderr
    shutil.copy(plug_in, terracast.folder)
    assert len(terracast.table(*options, "--method", "lstm")) == 1

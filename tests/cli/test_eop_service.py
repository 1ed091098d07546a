"""UT1, nutation, angular momentum, the IERS's first days and provenance, on the installed IERS series."""

import csv
import datetime
import gzip
import hashlib
import json
import math
import random
from pathlib import Path

import astropy_iers_data
import pytest

FINALS = Path(astropy_iers_data.IERS_A_FILE)
LEAP_SECONDS = Path(astropy_iers_data.IERS_LEAP_SECOND_FILE)
LEAP_DAY = 57754  # 2017-01-01
CUTOFF = 57740
MONTH = "--horizon", "30d"
PARAMETERS = "x", "y", "ut1_utc", "lod", "dx", "dy"


@pytest.fixture(scope="module")
def finals():
    """Nine years of observed lines, by MJD."""
    lines = {int(line[7:12]): line for line in FINALS.read_text().splitlines()}
    return {mjd: lines[mjd] for mjd in range(CUTOFF - 3200, CUTOFF + 100)}


def issue(finals, predicted=0, nutation_lag=0):
    """The file as of the cutoff, whose predictions came true."""
    lines = []
    for mjd in range(min(finals), CUTOFF + predicted + 1):
        line = finals[mjd][:134]
        if mjd > CUTOFF - nutation_lag:
            line = f"{line[:95]}P{line[96:]}"
        if mjd > CUTOFF:
            line = f"{line[:16]}P{line[17:57]}P{line[58:78]}"
        lines.append(line)
    return lines


def ut1_of(line):
    return float(line[58:68])


def column(rows, name):
    return [float(row[name]) for row in rows]


def intervals(rows, name):
    return [(row[name], row[f"{name}_lo"], row[f"{name}_hi"]) for row in rows]


def trial(rows, method, variable):
    return [(r["value"], r["lo"], r["hi"]) for r in rows if (r["method"], r["variable"]) == (method, variable)]


def fluids(finals, last, noise=0):
    """An atmosphere that explains all of each day's motion, by the Liouville equation, up to the day `last`."""
    draw = random.Random(1)
    turn = math.e ** (2j * math.pi / 433)
    lines = ["mjd,aam_mass1,aam_mass2,aam_mass3,aam_motion1,aam_motion2,aam_motion3"]
    for mjd in range(min(finals), last + 1):
        start, end = (complex(float(finals[day][18:27]), -float(finals[day][37:46])) for day in (mjd, mjd + 1))
        chi = (end - turn * start) / (1 - turn) / 206264.8 + (noise if mjd >= CUTOFF else 0)
        axial = math.remainder(ut1_of(finals[mjd]) - ut1_of(finals[mjd + 1]), 1) / 86400 + (
            noise if mjd >= CUTOFF else 0
        )
        values = chi.real, chi.imag, axial, *(draw.gauss(0, 1e-10) for _ in range(3))
        lines.append(f"{mjd}," + ",".join(f"{value:.5e}" for value in values))
    return lines


def test_predicts_everything_across_a_leap_second(terracast, finals):
    done = terracast.run("eop", "predict", terracast.write("in", issue(finals, nutation_lag=15)), *MONTH, "--json")
    rows = json.loads(done.stdout)["rows"]
    assert "nutation is predicted from its own last observation, of 2016-12-03" in done.stderr
    assert "expires" not in done.stderr
    assert [row["mjd"] for row in rows] == list(range(CUTOFF + 1, CUTOFF + 31))
    for row in rows:
        line = finals[row["mjd"]]
        assert row["ut1_utc"] == pytest.approx(ut1_of(line), abs=0.006)
        assert row["lod"] == pytest.approx(float(line[79:86]) / 1000, abs=0.0005)
        assert row["dx"] == pytest.approx(float(line[97:106]) / 1000, abs=0.0004)
        assert all(row[f"{name}_lo"] < row[name] < row[f"{name}_hi"] for name in PARAMETERS)


def test_leap_seconds_that_the_table_lacks(terracast, finals):
    old = LEAP_SECONDS.read_text().split(f"    {LEAP_DAY}.0")[0].splitlines()
    old = ["#  File expires on 28 December 2016" if "expires" in line else line for line in old]
    table = "--leap-seconds", terracast.write("old.dat", old), "--parameters", "ut1", *MONTH
    blind = terracast.run("eop", "predict", terracast.write("in", issue(finals)), *table)
    assert "runs past 2016-12-28, when the leap-second table expires" in blind.stderr
    assert "terracast data fetch leap_seconds" in blind.stderr
    announced = terracast.table("eop", "predict", terracast.write("in", issue(finals, predicted=20)), *table)
    assert column(announced, "ut1_utc")[-1] == pytest.approx(ut1_of(finals[CUTOFF + 30]), abs=0.006)

    wrong = [line.replace("57204.0    1  7", "57023.0    1  1") for line in old]
    message = terracast.refusal("eop", "predict", "in", "--leap-seconds", terracast.write("wrong.dat", wrong))
    assert "disagree by 1 s on 2015-01-01" in message


def test_only_the_first_days_of_ut1_are_taken(terracast, finals):
    def predict(lines, *more):
        return terracast.run("eop", "predict", terracast.write("in", lines), *MONTH, *more)

    alone, aided = predict(issue(finals)), predict(issue(finals, predicted=30))
    assert "IERS's own predictions" in aided.stderr
    assert "IERS's own predictions" not in alone.stderr
    rows, own = (list(csv.DictReader(done.stdout.splitlines())) for done in (aided, alone))
    assert column(rows, "ut1_utc")[:7] == [ut1_of(finals[CUTOFF + lead]) for lead in range(1, 8)]
    assert intervals(rows, "x") == intervals(own, "x")
    assert predict(issue(finals, predicted=7)).stdout == aided.stdout
    assert predict(issue(finals, predicted=30), "--no-first-days").stdout == alone.stdout
    assert predict(issue(finals, predicted=30), "--until", CUTOFF - 1).stdout == predict(issue(finals)[:-1]).stdout


def test_every_parameter_is_blind_to_the_future(terracast, finals):
    changed = [line if mjd <= CUTOFF else finals[mjd][:18] + finals[CUTOFF][18:] for mjd, line in finals.items()]
    changed = changed[: LEAP_DAY - min(finals)]
    plan = "--first", CUTOFF, "--count", 1, "--horizon", "10d"
    true = terracast.write("a", finals.values()), "--eam", terracast.write("a.csv", fluids(finals, CUTOFF + 20))
    false = terracast.write("b", changed), "--eam", terracast.write("b.csv", fluids(finals, CUTOFF + 20, 1e-8))
    rows = terracast.rows("eop", "evaluate", *true, *plan, "--as-published", "--threads", 2)
    again = terracast.rows("eop", "evaluate", *false, *plan, "--as-published", "--threads", 1)
    past = terracast.write("c", issue(finals)), "--eam", terracast.write("c.csv", fluids(finals, CUTOFF - 1))
    alone = terracast.table("eop", "predict", *past, "--horizon", "10d")
    for name in PARAMETERS:
        assert trial(rows, "auto", name) == trial(again, "auto", name) == intervals(alone, name)
        assert trial(rows, "ls-ar", name) == trial(again, "ls-ar", name) != []
    for name in "x", "ut1_utc":
        assert trial(rows, "auto (look-ahead)", name) != trial(again, "auto (look-ahead)", name)


def test_each_issue_is_forecast_from_what_it_held(terracast, finals):
    archive = ["issued,mjd,flag,x,y,ut1_utc"] + [
        f"2016-12-18,{mjd},{'P' if mjd > CUTOFF else 'I'},{line[18:27]},{line[37:46]},{line[58:68]}"
        for mjd, line in finals.items()
        if CUTOFF - 60 < mjd <= CUTOFF + 30
    ]
    revised = [
        line if mjd <= CUTOFF - 60 else f"{line[:58]}{ut1_of(line) + 0.001:10.7f}{line[68:]}"
        for mjd, line in finals.items()
    ]
    common = "--parameters", "ut1", *MONTH
    vintages = "--vintages", terracast.write("issues.csv", archive)
    rows = terracast.rows("eop", "evaluate", terracast.write("a", revised), *vintages, *common)
    terracast.write("b", issue(finals, predicted=30))
    for method, more in ("auto", ()), ("auto[first_days=off]", ("--no-first-days",)):
        alone = terracast.table("eop", "predict", "b", *common, *more)
        assert [value for value, *_ in trial(rows, method, "ut1_utc")] == [row["ut1_utc"] for row in alone]


def test_predict_uses_forecasts_of_angular_momentum(terracast, finals):
    def error(last):
        eam = terracast.write("eam.csv", fluids(finals, last))
        done = terracast.run("eop", "predict", "in", "--eam", eam, "--horizon", "6d", "--parameters", "pole", "--json")
        row, line = json.loads(done.stdout)["rows"][-1], finals[CUTOFF + 6]
        return math.hypot(row["x"] - float(line[18:27]), row["y"] - float(line[37:46])), done.stderr

    terracast.write("in", issue(finals))
    (late, _), (past, _), (ahead, notices) = error(CUTOFF - 4), error(CUTOFF - 1), error(CUTOFF + 5)
    assert "taking 6 days of angular momentum after the cutoff" in notices
    assert ahead < past / 5
    assert late == pytest.approx(past, abs=0.001)
    assert "the angular momentum is not used" in error(CUTOFF - 20)[1]


def test_values_at_any_instant(terracast, finals):
    terracast.write("in", issue(finals))
    days = terracast.table("eop", "predict", "in", *MONTH)
    instants = f"{LEAP_DAY - 0.5},{CUTOFF + 3},2015-06-30T12:00,2015-06-30T23:59:59,2015-07-01"
    eve, day, noon, last, first = terracast.table("eop", "predict", "in", *MONTH, "--at", instants)
    assert intervals([day], "dx") == intervals(days[2:3], "dx")
    a, b, c, d = column(days[LEAP_DAY - CUTOFF - 3 :][:4], "ut1_utc")
    assert float(eve["ut1_utc"]) == pytest.approx((9 * (b + c - 1) - (a + d - 1)) / 16, abs=2e-8)
    assert float(noon["ut1_utc"]) == pytest.approx((ut1_of(finals[57203]) + ut1_of(finals[57204]) - 1) / 2, abs=3e-5)
    assert float(first["ut1_utc"]) == ut1_of(finals[57204]) == pytest.approx(float(last["ut1_utc"]) + 1, abs=1e-7)
    assert "outside the observations and the horizon" in terracast.refusal("eop", "predict", "in", "--at", "2018-06-01")


def test_what_cannot_be_predicted_is_named(terracast, pole):
    terracast.write("in.csv", ["mjd,x,y,dx,dy,ut1_utc", *(f"{p},0.3,0.1,{'0.1' * (p > '595')}" for p in pole[1:])])
    done = terracast.run("eop", "predict", "in.csv")
    assert done.stdout.startswith("time,mjd,x,y,x_lo,x_hi,y_lo,y_hi\n")
    assert "ut1 is left out: the method needs 1095d" in done.stderr
    assert "name the columns 'dx (mas)'" in done.stderr
    assert "ut1: the method needs" in terracast.refusal("eop", "predict", "in.csv", "--parameters", "ut1")


def test_a_stale_input_is_reported(terracast, pole):
    today = (datetime.datetime.now(datetime.UTC).date() - datetime.date(1858, 11, 17)).days
    for age in 2, 40:
        lines = pole[:1] + [f"{int(line[:5]) - 59699 + today - age}{line[5:]}" for line in pole[1:]]
        notices = terracast.run("eop", "predict", terracast.write("in.csv", lines), *MONTH).stderr
        assert (f"is {age} days old; refresh it with: terracast data fetch finals" in notices) == (age == 40)


def test_every_output_records_its_inputs_and_settings(terracast, finals):
    text = "\n".join(issue(finals)) + "\n"
    packed = gzip.compress(text.encode())
    (terracast.folder / "in.gz").write_bytes(packed)
    checksum = hashlib.sha256(packed).hexdigest()
    arguments = "eop", "predict", "in.gz", "--horizon", "3d"

    terracast.run(*arguments, "-o", "out.csv")
    terracast.run(*arguments, "-o", "finals2000A.daily")
    sidecars = [(terracast.folder / f"{name}.provenance.json").read_text() for name in ("out.csv", "finals2000A.daily")]
    for record in map(json.loads, [*sidecars, terracast.run(*arguments, "--json").stdout]):
        assert record["inputs"][0] == {"path": "in.gz", "sha256": checksum}
        assert record["inputs"][1]["sha256"] == hashlib.sha256(LEAP_SECONDS.read_bytes()).hexdigest()
        assert record["settings"]["horizon"] == "3d"
    headers = [terracast.run(*arguments, "--format", name).stdout for name in ("c04", "celestrak", "erp")]
    for record in *headers, terracast.run(*arguments).stderr:
        assert f"sha256(in.gz)={checksum}" in record
        assert "horizon=3d" in record
    assert hashlib.sha256(text.encode()).hexdigest() in terracast.run("eop", "convert", "-", input=text).stderr

"""The eop commands on generated input."""

import datetime
import json
import re
import resource
import signal

import pytest


def finals_line(mjd, x, y, flag="I"):
    date = datetime.date(1858, 11, 17) + datetime.timedelta(mjd)
    return (
        f"{date.year % 100:2}{date.month:2}{date.day:2} {mjd:8.2f} {flag} {x:9.6f}{2e-5:9.6f} {y:9.6f}{2e-5:9.6f}  "
        f"{flag}{-0.2207251:10.7f}{5e-6:10.7f} {0.748:7.4f}{0.004:7.4f}  P {0.1:9.3f}{0.1:9.3f} {0.2:9.3f}{0.1:9.3f}"
    )


def as_finals(pole):
    return [finals_line(int(mjd), float(x), float(y)) for mjd, x, y in (line.split(",") for line in pole[1:])]


def test_predicts_a_year_from_the_installed_series(terracast):
    done = terracast.run("eop", "predict", "--json")
    rows = json.loads(done.stdout)["rows"]
    last = datetime.date.fromisoformat(rows[0]["time"]) - datetime.timedelta(1)
    assert f"finals2000A.all; the last observation is of {last}" in done.stderr
    assert len(rows) == 365
    assert all(-0.5 < r["x_lo"] < r["x"] < r["x_hi"] < 0.6 and 0 < r["y_lo"] < r["y"] < r["y_hi"] < 0.8 for r in rows)


def test_the_newest_series_wins(terracast):
    terracast.environment["TERRACAST_DATA"] = f"/nowhere:{terracast.folder}"
    terracast.write("finals2000A.all", [finals_line(50000, 0.1, 0.3)])
    assert len(terracast.table("eop", "convert")) > 10000
    terracast.write("finals2000A.all", [finals_line(80000, 0.1, 0.3)])
    assert [row["mjd"] for row in terracast.table("eop", "convert")] == ["80000"]


def test_predicted_rows_are_never_used(terracast, pole):
    expected = terracast.run("eop", "predict", terracast.write("plain.csv", pole)).stdout
    finals = [*as_finals(pole), finals_line(59700, 0.2, 0.4, "P"), finals_line(59701, 0, 0)[:15]]
    flagged = ["mjd,x,y,Flag", *(f"{line},I" for line in pole[1:]), "59700,0.2,0.4,P"]
    for lines in finals, flagged:
        done = terracast.run("eop", "predict", terracast.write("input", lines), "--parameters", "pole")
        assert done.stdout == expected
        assert "left out 1 row flagged as predicted" in done.stderr


def test_converts_each_format(terracast):
    errors = " 0.00002 0.00002" + " 0.1" * 4
    formats = {
        "14": ["EOP (IERS) 14 C04", "", "2011 4 9 55660 -0.043325 0.293403 -0.2207251 0.000748 0.001 0.002" + errors],
        "20": [
            "# YR MM",
            "2011 4 9 0 55660.00 -0.043325 0.293403 -0.2207251 0.001 0.002 9 9 0.000748" + errors + " 9 9",
        ],
        "finals": [finals_line(55660, -0.043325, 0.293403)],
    }
    for name, lines in formats.items():
        nutation = "," if name == "finals" else "0.001,0.002"
        assert terracast.run("eop", "convert", terracast.write(name, lines)).stdout.splitlines() == [
            "time,mjd,x,y,ut1_utc,lod,dx,dy,x_err,y_err",
            f"2011-04-09,55660,-0.043325,0.293403,-0.2207251,0.000748,{nutation},2e-05,2e-05",
        ]


def test_joins_files_and_reads_standard_input(terracast, pole):
    expected = terracast.run("eop", "predict", "-", input="\n".join(pole)).stdout
    parts = terracast.write("late.csv", pole[:1] + pole[900:]), terracast.write("early.csv", pole[:1000])
    done = terracast.run("eop", "predict", *parts)
    assert done.stdout == expected
    assert "merged 100 repeated rows" in done.stderr


def test_reports_repairs(terracast, pole):
    clean = terracast.table("eop", "predict", terracast.write("clean.csv", pole))
    pole[1500] = pole[1500][:5] + ",0,0"
    del pole[1000:1003]
    done = terracast.run("eop", "predict", terracast.write("in.csv", pole), "--json")
    assert "in.csv:1498: the pole jumps" in done.stderr
    assert "interpolating 4 missing days" in done.stderr
    assert json.loads(done.stdout)["rows"][29]["x"] == pytest.approx(float(clean[29]["x"]), abs=2e-4)


def scaled(pole, factor):
    return pole[:1] + [f"{m},{float(x) * factor},{float(y) * factor}" for m, x, y in (p.split(",") for p in pole[1:])]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda pole: scaled(pole, 1000), "in:2: the pole .* cannot be in arcsec"),
        (lambda pole: scaled(pole, 4.85e-6), "cannot be arcsec"),
        (lambda pole: pole[:400], "needs 1095d of observations, but has 399d"),
        (lambda pole: pole[:1300], "too short for intervals"),
        (lambda pole: pole[:1200] + pole[1300:], "has 401d up to 2022-04-30, since a long gap"),
        (lambda pole: pole[::5], "at most a fifth can be interpolated"),
        (lambda pole: [*pole, "58003,0.3,0.3"], "in:1702: x on 2017-09-07 is 0.3, but in:5"),
        (lambda pole: [*pole, "59700.5," + pole[-1][6:]], "in:1702: .* not a whole number of 1d steps"),
        (lambda pole: [*as_finals(pole), finals_line(59700, 0.1, 0.3)[:43]], "in:1701: .* truncated"),
        (lambda pole: [line.replace("0.3", "O.3") for line in as_finals(pole)], "in:1: columns 38-46 hold"),
    ],
)
def test_refuses_with_the_cause(terracast, pole, spoil, message):
    assert re.search(message, terracast.refusal("eop", "predict", terracast.write("in", spoil(pole))))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("predict", "--horizon", "366d"), "from 1d to 365d"),
        (("predict", "--method", "arima"), "not one of auto,"),
        (("predict", "--level", "95"), "--level: 95 is not between"),
        (("predict", "--window", "20y"), "--window: 7300d is more than the 1700d"),
        (("predict", "--as-published"), "--as-published"),
        (("predict", "-o", "./in.csv"), "would overwrite the input"),
        (("predict", "-o", "absent/out.csv"), "cannot write absent/out.csv"),
        (("evaluate", "--first", "59600", "--count", "20"), "only 10 cutoffs fit"),
        (("evaluate", "--first", "59699"), "nothing to score"),
    ],
)
def test_refuses_bad_options(terracast, pole, arguments, message):
    assert message in terracast.refusal("eop", arguments[0], terracast.write("in.csv", pole), *arguments[1:])
    assert [path.name for path in terracast.folder.iterdir()] == ["in.csv"]


def test_a_failed_write_keeps_the_old_file(terracast):
    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    terracast.write("out.csv", ["old"])
    assert (
        "cannot write out.csv"
        in terracast.run("eop", "convert", "-o", "out.csv", status=1, preexec_fn=small_disk).stderr
    )
    assert [path.read_text() for path in terracast.folder.iterdir()] == ["old\n"]


def test_windows_and_look_ahead_are_named(terracast, pole):
    arguments = "--first", 59500, "--leads", "5d", "--window", "183d,3y", "--as-published"
    scores = terracast.table("eop", "evaluate", terracast.write("in.csv", pole), *arguments)
    assert {row["method"] for row in scores} == {"auto[window=1095d]"} | {
        name.format(f"[window={days}d]")
        for name in ("ls-ar{}", "wd-ls-wnn{}", "wd-ls-wnn{} (look-ahead)")
        for days in (183, 1095)
    }
    assert {row["skill"] for row in scores if row["method"].startswith("ls-ar")} == {"0"}


def test_any_optimiser_finds_the_forgetting_factor(terracast, pole):
    common = "eop", "predict", terracast.write("a.csv", pole), "--method", "pso-ffrls-mar", "--horizon", "5d"
    swarm, leeches = (
        [float(row["x"]) for row in terracast.table(*common, "--optimizer", name)] for name in ("pso", "bslo")
    )
    assert leeches == pytest.approx(swarm, abs=1e-7)

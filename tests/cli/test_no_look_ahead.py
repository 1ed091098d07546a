"""Every method that the command offers, in every workflow, is blind to what it predicts.

Workflows and methods are read from the help, so a new method is tested at once, and a new workflow fails here until it
has a check of its own.
"""

import datetime
import math
import re
import subprocess

import pytest
from built_command import Terracast


def help_text(*words):
    return subprocess.run([Terracast.path, *words, "--help"], capture_output=True, text=True, check=True).stdout


def registered_methods():
    for workflow in re.findall(r"^  (\w+) ", help_text().split("SUBCOMMANDS:")[1], re.M):
        if re.search(r"^  predict ", help_text(workflow), re.M):
            names = re.search(r"^ +--method [^:]*:([^[]*)\[", help_text(workflow, "predict"), re.M).group(1)
            yield from ((workflow, name.strip()) for name in names.split(","))


def predicted(rows, method, **matching):
    chosen = [row for row in rows if row["method"] == method and matching.items() <= row.items()]
    assert chosen
    return [(row["value"], row["lo"], row["hi"]) for row in chosen]


def with_interval(rows, name):
    return [(row[name], row[f"{name}_lo"], row[f"{name}_hi"]) for row in rows]


def numbers(triples):
    return [float(text) for triple in triples for text in triple]


def check_eop(terracast, method, request):
    pole = request.getfixturevalue("pole")
    cutoff = 59500
    del pole[cutoff - 58000 - 1]  # A gap just before the cutoff must be filled without later days.
    changed = [line if line[:5] <= str(cutoff) or line == pole[0] else f"{line[:5]},0.2,0.3" for line in pole]
    common = ("--method", method, "--horizon", "40d")
    plan = ("--first", cutoff - 100, "--every", "100d", "--count", 2)

    rows = terracast.rows("eop", "evaluate", terracast.write("a.csv", pole), *common, *plan, "--threads", 2)
    again = terracast.rows("eop", "evaluate", terracast.write("b.csv", changed), *common, *plan, "--threads", 1)
    assert [row["observed"] for row in rows] != [row["observed"] for row in again]
    assert predicted(rows, method) == predicted(again, method)

    alone = terracast.table("eop", "predict", "b.csv", *common, "--until", cutoff)
    for name in "xy":
        assert predicted(rows, method, variable=name, cutoff="2021-10-13") == with_interval(alone, name)


def check_velocity(terracast, method, request):
    header, *stations = request.getfixturevalue("stations")
    held_out = stations[2::5]
    changed = [",".join([*line.split(",")[:3], "80,-90,0.5,0.5"]) if line in held_out else line for line in stations]
    plan = "--method", method, "--folds", 5

    rows = terracast.rows("velocity", "evaluate", terracast.write("a.csv", [header, *stations]), *plan, "--threads", 2)
    again = terracast.rows("velocity", "evaluate", terracast.write("b.csv", [header, *changed]), *plan, "--threads", 1)
    assert predicted(rows, method, fold="1") != predicted(again, method, fold="1")
    assert predicted(rows, method, fold="2") == predicted(again, method, fold="2")

    fitting = terracast.write("fit.csv", [header, *(line for line in stations if line not in held_out)])
    points = terracast.write("at.csv", [header, *held_out])
    alone = terracast.table("velocity", "predict", fitting, "--at", points, "--method", method)
    for name in "ve", "vn":
        assert predicted(rows, method, variable=name, fold="2") == with_interval(alone, name)


def spoiled(lines, condition, value=2300):
    return [f"{line.rsplit(',', 1)[0]},{value}" if condition(line) else line for line in lines]


def check_ztd_in_space(terracast, method, header, rows):
    def is_held_out(line):
        return int(line[1:3]) % 3 == 1

    plan = "--method", method, "--folds", 3
    first = terracast.rows("ztd", "evaluate", terracast.write("a.csv", [header, *rows]), *plan, "--threads", 2)
    changed = terracast.write("b.csv", [header, *spoiled(rows, is_held_out)])
    again = terracast.rows("ztd", "evaluate", changed, *plan, "--threads", 1)
    assert first != again
    assert predicted(first, method, fold="1") == predicted(again, method, fold="1")

    fitting = terracast.write("fit.csv", [header, *(line for line in rows if not is_held_out(line))])
    points = terracast.write("at.csv", [header, *filter(is_held_out, rows)])
    alone = terracast.table("ztd", "predict", fitting, "--at", points, "--method", method)
    assert numbers(predicted(first, method, fold="1")) == pytest.approx(numbers(with_interval(alone, "ztd")), abs=2e-7)


def check_ztd_ahead(terracast, method, header, rows):
    cutoff = "2020-01-09T05:00:00Z"
    common = "--method", method, "--train", 0.6
    plan = "--leads", "1h,2h,3h"
    first = terracast.rows("ztd", "evaluate", terracast.write("a.csv", [header, *rows]), *common, *plan, "--threads", 2)
    changed = terracast.write("b.csv", [header, *spoiled(rows, lambda line: line.split(",")[1] > cutoff)])
    again = terracast.rows("ztd", "evaluate", changed, *common, *plan, "--threads", 1)
    assert first != again
    assert predicted(first, method, cutoff=cutoff) == predicted(again, method, cutoff=cutoff)

    alone = terracast.table("ztd", "predict", changed, *common, "--horizon", "3h", "--until", cutoff)
    assert predicted(first, method, cutoff=cutoff) == with_interval(alone, "ztd")


def check_ztd(terracast, method, request):
    request.getfixturevalue("flat_gpt3")
    header, *rows = request.getfixturevalue("delays")
    if method != "persistence":
        check_ztd_in_space(terracast, method, header, rows)
    if method != "mgpt3":
        check_ztd_ahead(terracast, method, header, rows)


def check_rolling(terracast, lines, workflow, method, *options):
    cutoff = lines[640].split(",")[0]
    lines[639] = lines[639].split(",")[0] + ",,,,"  # A gap just before the cutoff must be filled without later rows.
    changed = lines[:641] + [line.split(",")[0] + ",0.3,0.1,9,30" for line in lines[641:]]
    common = *options, "--method", method, "--train", 0.7, "--iterations", 5
    plan = "--leads", "1,2,3"
    first = terracast.rows(workflow, "evaluate", terracast.write("a.csv", lines), *common, *plan, "--threads", 2)
    again = terracast.rows(workflow, "evaluate", terracast.write("b.csv", changed), *common, *plan, "--threads", 1)
    assert first != again
    assert predicted(first, method, cutoff=cutoff) == predicted(again, method, cutoff=cutoff)

    alone = terracast.table(workflow, "predict", "b.csv", *common, "--horizon", 3, "--until", cutoff)
    assert predicted(first, method, cutoff=cutoff, variable="sm_5cm") == with_interval(alone, "sm_5cm")


def check_soil(terracast, method, request):
    check_rolling(terracast, request.getfixturevalue("probe"), "soil", method)


def check_series(terracast, method, request):
    check_rolling(terracast, request.getfixturevalue("probe"), "series", method, "--column", "sm_5cm")


def check_ozone(terracast, method, _request):
    """On daily data; test_ozone.py has hourly data, weather and unfinished days."""
    days = [datetime.date(2020, 1, 1) + datetime.timedelta(day) for day in range(150)]
    lines = [
        "time,o3",
        *(f"{day},{100 + 40 * math.sin(i / 5) + 10 * math.sin(i * i):.1f}" for i, day in enumerate(days)),
    ]
    cutoff = str(days[135])
    changed = [lines[0], *spoiled(lines[1:], lambda line: line[:10] > cutoff, 200)]
    common = "--method", method, "--rule", "cn", "--lat", 30, "--tune", 0, "--train", 0.8
    first = terracast.rows("ozone", "evaluate", terracast.write("a.csv", lines), *common, "--threads", 2)
    again = terracast.rows("ozone", "evaluate", terracast.write("b.csv", changed), *common, "--threads", 1)
    assert first != again
    assert predicted(first, method, cutoff=cutoff) == predicted(again, method, cutoff=cutoff)

    alone = terracast.table("ozone", "predict", "b.csv", *common, "--horizon", "1d", "--until", cutoff)
    assert predicted(first, method, cutoff=cutoff) == with_interval(alone, "o3")


CHECKS = {
    "eop": check_eop,
    "velocity": check_velocity,
    "ztd": check_ztd,
    "soil": check_soil,
    "ozone": check_ozone,
    "series": check_series,
}


@pytest.mark.parametrize(("workflow", "method"), list(registered_methods()))
def test_no_look_ahead(terracast, workflow, method, request):
    CHECKS[workflow](terracast, method, request)


def test_the_help_lists_every_workflow_with_a_default():
    assert {workflow for workflow, method in registered_methods() if method == "auto"} == set(CHECKS)

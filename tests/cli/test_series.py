"""The series commands on generated data."""

import math
import random

import pytest


def monthly(count):
    draw = random.Random(1)
    values = [50 + 30 * math.sin(math.tau * i / 12) + draw.gauss(0, 3) for i in range(count)]
    return ["Date,Flow (m3/s)", *(f"{1990 + i // 12}-{1 + i % 12:02}-01,{value:.2f}" for i, value in enumerate(values))]


def test_months_are_steps_and_auto_learns_the_season(terracast):
    common = terracast.write("a.csv", monthly(240)), "--column", "flow"
    rows = terracast.table("series", "predict", *common, "--horizon", "1y")
    assert [row["time"] for row in rows] == [f"2010-{month:02}-01" for month in range(1, 13)]
    assert [float(row["flow"]) for row in rows] == pytest.approx(
        [50 + 30 * math.sin(math.tau * i / 12) for i in range(12)], abs=4
    )
    assert float(terracast.table("series", "evaluate", *common, "--leads", 3)[0]["rmse"]) < 3.8


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_auto_is_safe_on_a_random_walk_at_any_scale(terracast, scale):
    draw, level, lines = random.Random(2), 0, ["mjd,x"]
    for day in range(3000):
        level += draw.gauss(0, 1)
        lines.append(f"{55000 + day},{level * scale}")
    for row in terracast.table(
        "series", "evaluate", terracast.write("a.csv", lines), "--column", "x", "--leads", "1,10"
    ):
        assert float(row["rmse_skill"]) > -0.05
        assert float(row["coverage"]) == pytest.approx(0.95, abs=0.02)
        assert float(row["rmse"]) > 0.9 * scale


def test_auto_follows_a_trend_and_keeps_to_the_range(terracast):
    name = terracast.write("a.csv", ["mjd,x", *(f"{55000 + day},{205 - day}" for day in range(200))])
    rows = terracast.table("series", "predict", name, "--column", "x", "--min", 0)
    assert [float(row["x"]) for row in rows] == pytest.approx([5, 4, 3, 2, 1, 0, 0, 0, 0, 0], abs=0.01)


def test_components_sum_to_the_column_and_gaps_are_counted(terracast):
    lines = monthly(120)
    del lines[40]
    done = terracast.run("series", "decompose", terracast.write("a.csv", lines), "--column", "Flow (m3/s)")
    assert "interpolated 1 missing value" in done.stderr
    rows = terracast.table("series", "decompose", "a.csv", "--column", "flow", "--tune")
    assert len(rows) == 120
    for row in filter(lambda row: row["flow"], rows):
        assert sum(float(value) for name, value in row.items() if name[0] == "c") == pytest.approx(float(row["flow"]))


def test_a_wrong_column_is_named(terracast):
    assert "lacks the column stage" in terracast.refusal(
        "series", "predict", terracast.write("a.csv", monthly(50)), "--column", "stage"
    )

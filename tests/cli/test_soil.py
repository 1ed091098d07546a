"""The soil commands on generated data."""

import datetime as dt

import pytest


def column(rows, name):
    return [float(row[name]) for row in rows]


def last_time(lines):
    return dt.datetime.fromisoformat(lines[-1].split(",")[0])


def rain_after(lines, amounts, step=6):
    start = last_time(lines)
    return [
        "time,precip",
        *(f"{start + dt.timedelta(hours=step * (i + 1)):%FT%TZ},{mm}" for i, mm in enumerate(amounts)),
    ]


def test_predict_gives_every_depth_and_the_storage(terracast, probe):
    rows = terracast.table("soil", "predict", terracast.write("a.csv", probe), "--threshold", 0.2, "--root-depth", 40)
    assert len(rows) == 28
    assert list(rows[0])[:5] == ["time", "sm_5cm", "sm_5cm_lo", "sm_5cm_hi", "sm_5cm_p_below"]
    for row in rows:
        for name in "sm_5cm", "sm_25cm", "storage":
            assert 0 <= float(row[f"{name}_lo"]) <= float(row[name]) <= float(row[f"{name}_hi"])
        assert float(row["storage"]) == pytest.approx(
            150 * float(row["sm_5cm"]) + 250 * float(row["sm_25cm"]), abs=1e-3
        )

    def chance(threshold):
        return float(terracast.table("soil", "predict", "a.csv", "--threshold", threshold)[3]["sm_5cm_p_below"])

    assert chance(rows[3]["sm_5cm_lo"]) == pytest.approx(0.025, abs=0.01)
    assert chance(rows[3]["sm_5cm_hi"]) == pytest.approx(0.975, abs=0.01)


def test_forecast_rain_wets_the_soil_when_it_falls(terracast, probe):
    terracast.write("a.csv", probe)
    dry = terracast.table(
        "soil", "predict", "a.csv", "--weather", terracast.write("w.csv", rain_after(probe, [0] * 28))
    )
    storm = rain_after(probe, [0] * 8 + [15] + [0] * 19)
    wet = terracast.table("soil", "predict", "a.csv", "--weather", terracast.write("w.csv", storm))
    assert column(wet, "sm_5cm")[:8] == column(dry, "sm_5cm")[:8]
    assert column(wet, "sm_5cm")[9] > column(dry, "sm_5cm")[9] + 0.02
    watered = terracast.write("w.csv", ["time,irrigation", *storm[1:]])
    assert terracast.table("soil", "predict", "a.csv", "--weather", watered) == wet


def test_a_daily_forecast_is_spread_over_its_day(terracast, probe):
    probe = probe[:-3]  # Ends at midnight.
    start = last_time(probe)
    daily = ["date,rain", *(f"{start + dt.timedelta(days=i):%F},{mm}" for i, mm in enumerate([0, 20, 0]))]
    common = "soil", "predict", terracast.write("a.csv", probe), "--horizon", "3d", "--weather"
    steps = terracast.write("b.csv", rain_after(probe, [0] * 4 + [5] * 4 + [0] * 4))
    assert terracast.table(*common, terracast.write("w.csv", daily)) == terracast.table(*common, steps)


def test_a_stale_or_short_forecast_is_named(terracast, probe):
    common = "soil", "predict", terracast.write("a.csv", probe), "--weather"
    assert "has no forecast for the time after" in terracast.refusal(
        *common, terracast.write("w.csv", rain_after(probe[:50], [1, 2]))
    )
    assert (
        "covers 4 of the 28 steps"
        in terracast.run(*common, terracast.write("w.csv", rain_after(probe, [1] * 4))).stderr
    )
    assert "no issued column" in terracast.refusal("soil", "evaluate", "a.csv", "--weather", "w.csv")


def test_an_archive_gives_each_cutoff_only_what_was_issued(terracast, probe):
    cells = [line.split(",") for line in probe[1:]]

    def archive(spoil_from):
        lines = ["issued,time,precip"]
        for i in range(400, len(cells) - 8):
            lines += [f"{cells[i][0]},{row[0]},{40 if i >= spoil_from else row[3]}" for row in cells[i + 1 : i + 9]]
        return terracast.write("w.csv", lines)

    common = "soil", "evaluate", terracast.write("a.csv", probe), "--leads", "6h,2d"
    perfect = terracast.rows(*common, "--weather", archive(10**6))
    known = terracast.rows(*common, "--known-weather")
    spoiled = terracast.rows(*common, "--weather", archive(650))

    def early(rows):
        return [row for row in rows if row["cutoff"] < cells[650][0]]

    assert early(perfect) == early(known) == early(spoiled)
    assert perfect != spoiled


def test_known_rain_helps_and_is_called_an_upper_bound(terracast, probe):
    common = "soil", "evaluate", terracast.write("a.csv", probe), "--leads", "1d", "--root-depth", 30
    blind, knowing = terracast.table(*common), terracast.table(*common, "--known-weather")
    assert float(knowing[0]["rmse"]) < 0.4 * float(blind[0]["rmse"])
    assert "upper bound" in terracast.run(*common, "--known-weather").stderr
    assert {(row["variable"], row["unit"]) for row in blind} == {
        ("sm_5cm", "vol%"),
        ("sm_25cm", "vol%"),
        ("storage", "mm"),
    }


def test_scores_follow_their_definitions(terracast, probe):
    common = "soil", "evaluate", terracast.write("a.csv", probe), "--leads", "1d"
    score = terracast.table(*common)[0]
    rows = [row for row in terracast.rows(*common) if (row["method"], row["variable"]) == ("auto", "sm_5cm")]
    pairs = list(zip(column(rows, "observed"), column(rows, "value"), strict=True))
    mean = sum(o for o, _ in pairs) / len(pairs)
    assert float(score["mape"]) == pytest.approx(100 * sum(abs(p / o - 1) for o, p in pairs) / len(pairs), abs=1e-3)
    assert float(score["r2"]) == pytest.approx(
        1 - sum((p - o) ** 2 for o, p in pairs) / sum((o - mean) ** 2 for o, _ in pairs), abs=1e-3
    )


def test_optimisers_stand_side_by_side_with_look_ahead_labelled(terracast, probe):
    lines = [",".join(line.split(",")[:2]) for line in probe]
    settings = "--leads", "6h", "--bandwidth", 0.1, "--order", 26, "--iterations", 10, "--as-published"
    scores = terracast.table("soil", "evaluate", terracast.write("a.csv", lines), "--optimizer", "ao,pso", *settings)
    by_name = {row["method"]: row for row in scores if row["lead"] == "1"}
    names = [f"tvfemd-fln[optimizer={name}]{mark}" for name in ("ao", "pso") for mark in ("", " (look-ahead)")]
    assert list(by_name) == [*names, "persistence"]
    assert all(float(by_name[name]["train_r2"]) > 0.5 for name in names)
    assert float(by_name[names[1]]["rmse_skill"]) > 0.4 > float(by_name[names[0]]["rmse_skill"]) > -0.05


def test_files_are_stations_when_they_disagree_and_one_record_when_not(terracast, probe):
    whole = terracast.table("soil", "predict", terracast.write("north.csv", probe))
    parts = terracast.write("1.csv", probe[:400]), terracast.write("2.csv", [probe[0], *probe[390:]])
    assert terracast.table("soil", "predict", *parts) == whole

    other = terracast.write("south.csv", [line.replace(",0.2", ",0.3") for line in probe])
    broken = terracast.write("east.csv", probe[:6])
    done = terracast.run("soil", "predict", "north.csv", other, broken)
    assert "left out east, sm_5cm: auto needs 10 readings" in done.stderr
    rows = terracast.table("soil", "predict", "north.csv", other, broken, "--threads", 2)
    assert [row.pop("station") for row in rows] == ["north"] * 28 + ["south"] * 28
    assert rows[:28] == whole


def test_a_late_probe_is_forecast_from_its_own_last_reading(terracast, probe):
    def without_deep(line):
        time, shallow, _, *weather = line.split(",")
        return ",".join([time, shallow, "", *weather])

    late = terracast.write("a.csv", [*probe[:-3], *map(without_deep, probe[-3:])])
    common = "--train", "2021-08-01", "--horizon"
    rows = terracast.table("soil", "predict", late, *common, 4)
    earlier = terracast.table("soil", "predict", terracast.write("b.csv", probe[:-3]), *common, 7)
    assert column(rows, "sm_25cm") == column(earlier, "sm_25cm")[3:]
    assert "sm_25cm" not in terracast.table("soil", "predict", late, *common, 2)[0]


def test_the_step_keeps_readings_and_sums_rain(terracast, probe):
    hourly = [probe[0]]
    for line in probe[1:]:
        time, *moisture, rain, temp = line.split(",")
        before = dt.datetime.fromisoformat(time) - dt.timedelta(hours=3)
        hourly += [
            f"{before:%FT%TZ},0.5,0.5,{float(rain) / 2},{temp}",
            f"{time},{','.join(moisture)},{float(rain) / 2},{temp}",
        ]
    assert terracast.table("soil", "predict", terracast.write("a.csv", hourly)) == terracast.table(
        "soil", "predict", terracast.write("b.csv", probe)
    )


def test_screen_finds_frost_a_stuck_probe_and_a_spike(terracast, probe):
    cells = [line.split(",") for line in probe[1:]]
    assert terracast.table("soil", "screen", terracast.write("a.csv", probe)) == []
    for row in cells[100:200]:
        row[1] = "0.222"
    for row in cells[500:560]:
        row[4] = "-12"
    cells[120][3], cells[300][2] = "30", "0.01"
    terracast.write("a.csv", [probe[0], *map(",".join, cells)])
    found = {(row["variable"], row["problem"]): row for row in terracast.table("soil", "screen", "a.csv")}
    assert set(found) == {("soil", "frozen"), ("sm_5cm", "stuck"), ("sm_25cm", "spike")}
    assert (found["sm_5cm", "stuck"]["steps"], found["sm_25cm", "spike"]["from"]) == ("100", cells[300][0])
    assert "sm_5cm: stuck (1 time)" in terracast.run("soil", "predict", "a.csv").stderr


@pytest.mark.parametrize("header", ["Date;VWC 5 cm;swc_0.25m", "time;sm_0-10cm (%);SoilMoisture_250mm [vol%]"])
def test_per_cent_and_other_names_read_the_same(terracast, header):
    name = terracast.write("a.csv", [header, "2021-01-01;25,1;30", "2021-01-02;24,5;-99"])
    assert (
        terracast.run("soil", "convert", name).stdout
        == "time,sm_5cm,sm_25cm\n2021-01-01,0.251,0.3\n2021-01-02,0.245,\n"
    )


def test_a_logger_file_needs_its_depths_named(terracast):
    lines = [
        '"TOA5","P","CR300"',
        '"TIMESTAMP","RECORD","VWC_1_Avg","Rain_mm_Tot"',
        '"TS","RN","m^3/m^3","mm"',
        '"","","Avg","Tot"',
    ]
    name = terracast.write(
        "a.dat",
        [*lines, '"2021-07-01 00:00:00",0,0,0', '"2021-07-01 01:00:00",1,0.2,1', '"2021-07-01 02:00:00",2,"NAN",0'],
    )
    assert "--columns sm_5cm=VWC_1_Avg" in terracast.refusal("soil", "convert", name)
    rows = terracast.table("soil", "convert", name, "--columns", "sm_30cm=VWC_1_Avg")
    assert [(row["sm_30cm"], row["precip"]) for row in rows] == [("", "0"), ("0.2", "1"), ("", "0")]


def test_overlapping_ismn_probes_and_flags(terracast):
    header = "NET NET Hill 1.0 2.0 30.0 0.0 0.1 Some Probe"
    terracast.write(
        "N_N_Hill_sm_0.000000_0.100000_A_1_2.stm",
        [header, "2021/01/01 00:00 0.1 D04,D05 M", "2021/01/01 01:00 0.7 C02 M"],
    )
    terracast.write(
        "N_N_Hill_soil-moisture_0.000000_0.100000_B_1_2.stm",
        [header, "2021/01/01 00:00 0.2 G M", "2021/01/01 01:00 0.3 G M"],
    )
    terracast.write("N_N_Hill_ts_0.000000_0.100000_A_1_2.stm", [header, "2021/01/01 00:00 12 G M"])
    assert [(row["station"], row["sm_5cm"]) for row in terracast.table("soil", "convert", ".")] == [
        ("Hill", "0.1"),
        ("Hill", "0.3"),
    ]


def test_hard_inputs_get_a_finite_answer_or_a_reason(terracast, probe):
    flat = ["time,sm_5cm", *(f"{line.split(',')[0]},0.2" for line in probe[1:])]
    for method in "auto", "tvfemd-fln":
        rows = terracast.table("soil", "predict", terracast.write("a.csv", flat), "--method", method)
        assert column(rows, "sm_5cm") == pytest.approx([0.2] * 28, abs=1e-3)
    assert "too short for intervals" in terracast.refusal("soil", "predict", terracast.write("a.csv", probe[:30]))
    assert "a.csv:802" in terracast.refusal(
        "soil", "predict", terracast.write("a.csv", [*probe, "2121-01-01,0.2,0.2,0,0"])
    )
    assert "whole number of 6h steps" in terracast.refusal(
        "soil", "predict", terracast.write("a.csv", probe), "--horizon", "5h"
    )
    assert "needs past rain" in terracast.refusal("soil", "evaluate", terracast.write("a.csv", flat), "--known-weather")

"""Tropospheric delay on real observations, and against the climatologies' own programs. Errors are in mm."""

import collections
import csv
import gzip
import math
import random

import pytest


@pytest.fixture
def folder(terracast, data):
    terracast.environment["TERRACAST_DATA"] = str(data / "ztd")
    return data / "ztd"


def reference(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def assert_columns_match(rows, expected, columns, tolerance=1e-6):
    assert len(rows) == len(expected) > 0
    for ours, (theirs, factor, offset) in columns.items():
        wanted = [float(row[theirs]) * factor + offset for row in expected]
        assert [float(row[ours]) for row in rows] == pytest.approx(wanted, abs=tolerance), ours


def same(**names):
    return {ours: (theirs, 1, 0) for ours, theirs in names.items()}


@pytest.mark.parametrize("static", ["0", "1"])
def test_gpt3_matches_tu_wiens_program(terracast, folder, static):
    expected = [row for row in reference(folder / "reference/gpt3_5_reference.csv") if row["static"] == static]
    names = "time", "lat", "lon", "height"
    points = terracast.write("at.csv", [",".join(names), *(",".join(row[name] for name in names) for row in expected)])
    rows = terracast.table("ztd", "predict", "--at", points, "--method", "gpt3", *["--static"] * int(static))
    weather = same(
        pressure="p", temp="T", lapse_rate="dT", tm="Tm", vapour_pressure="e", undulation="undu", **{"lambda": "la"}
    )
    gradients = {name.lower(): (name, 1000, 0) for name in ("Gn_h", "Ge_h", "Gn_w", "Ge_w")}
    assert_columns_match(rows, expected, same(zhd="zhd", zwd="zwd") | weather | gradients)
    assert_columns_match(rows, expected, same(ah="ah", aw="aw"), 1e-12)


def test_a_cut_one_degree_grid_is_read(terracast, folder):
    """The 1 degree grid is made from the 5 degree one, so both must agree at a cell's centre."""
    with gzip.open(folder / "gpt3_5.grd.gz", "rt") as file:
        cells = [" ".join(fields[2:24] + fields[34:44]) for fields in map(str.split, file) if len(fields) == 64]
    lines = (f"{89.5 - row} {0.5 + col} {cells[row // 5 * 72 + col // 5]}" for row in range(180) for col in range(360))
    predict = "ztd", "predict", "--at", terracast.write("at.csv", ["time,lat,lon,height", "2020-05-05,47.5,-2.5,300"])
    (fine,) = terracast.table(*predict, "--gpt3-grid", terracast.write("fine.grd", lines))
    assert (fine["ztd"], fine["ah"]) == (terracast.table(*predict)[0]["ztd"], "")


def test_unb3m_and_niell_match_unbs_program(terracast, folder):
    expected = reference(folder / "reference/unb3m_reference.csv")
    lines = (f"{row['time']},{row['lat']},0,{row['orthometric_height']},{row['elevation']}" for row in expected)
    points = terracast.write("at.csv", ["time,lat,lon,height,elevation", *lines])
    rows = terracast.table("ztd", "predict", "--at", points, "--method", "unb3m", "--orthometric")
    columns = same(
        zhd="zhd", zwd="zwd", slant="slant", mfh="mfh", mfw="mfw", pressure="p", vapour_pressure="e", tm="Tm"
    )
    assert_columns_match(rows, expected, columns | {"temp": ("T", 1, -273.15)})


def scores(terracast, *arguments):
    rows = terracast.table("ztd", "evaluate", *arguments)
    return {row["method"]: (float(row["rmse"]), float(row["coverage"])) for row in rows if row.get("lead") != "all"}


@pytest.mark.parametrize(
    ("name", "limit", "gpt3"), [("sirgas_2012_jan_aug", 30.5, 38.4), ("california_2016", 5.9, 43.1)]
)
def test_station_folds(terracast, folder, name, limit, gpt3):
    result = scores(terracast, folder / f"{name}.csv.gz", "--folds", 5, "--step", "2h", "--method", "auto,mgpt3")
    assert result["gpt3"][0] == pytest.approx(gpt3, abs=0.05)
    assert result["auto"][0] <= limit
    assert 0.92 <= result["auto"][1] <= 0.97
    assert result["mgpt3"][0] < result["gpt3"][0]


def test_no_worse_than_gpt3_without_concurrent_data(terracast, folder):
    result = scores(terracast, folder / "sirgas_2012_jan_aug.csv.gz", "--train", "2012-07-01", "--method", "auto,mgpt3")
    assert max(result["auto"][0], result["mgpt3"][0]) <= result["gpt3"][0]


@pytest.mark.parametrize(("name", "train"), [("sirgas_2012_jan_aug", "2012-07-01"), ("p014_2013_2016", "2016-01-01")])
def test_a_day_ahead_beats_persistence(terracast, folder, name, train):
    result = scores(terracast, folder / f"{name}.csv.gz", "--train", train, "--leads", "24h")
    assert result["auto"][0] <= 0.93 * result["persistence"][0]
    assert 0.92 <= result["auto"][1] <= 0.97


def test_water_matches_suominet(terracast, folder):
    path = folder / "formats/P014dy_2015.plt.gz"
    stations = terracast.write("s.csv", ["station,lat,lon,height", "P014,31.972894,-111.098598,1067.954"])
    rows = terracast.table("ztd", "water", path, "--stations", stations)
    published = [float(line.split()[1]) for line in gzip.decompress(path.read_bytes()).splitlines()]
    pairs = zip(rows, published, strict=True)
    errors = [
        float(row["pwv"]) - pwv for row, pwv in pairs if pwv > 0 and row["pwv"] and float(row["pressure"] or 0) > 870
    ]
    assert len(errors) > 10_000
    assert math.sqrt(sum(error**2 for error in errors) / len(errors)) <= 0.25


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("code_v200_2024_014.tro", ("HOFN00ISL", "2024-01-14T00:30:00Z", 2361.3, 82.938)),
        ("epn_combined_v200_2024_014.tro", ("ONSA00SWE", "2024-01-14T00:30:00Z", 2316.5, 45.608)),
        ("gnut_v200_2024_054.tro", ("BGER00BGR", "2024-02-23T13:00:00Z", 2370.6, 201.781)),
        ("ginan_v200_2024_185.tro", ("DARW", "2024-07-03T03:18:42Z", 2443.98, 0)),
        ("bernese_v001_2024_196.tro", ("ALIC", "2024-07-14T00:00:00Z", 2268.3, 0)),
        ("bernese_2021_030.trp", ("0ABI", "2021-01-30T00:00:00Z", 2176.52, 0)),
        ("egvap_2021_032.cost", ("AASC", "2021-02-01T03:00:00Z", 2287.9, 133.61)),
        ("raider_ngl_2020_003.csv", ("7ODM", "2020-01-03", 2160.6, 762.072)),
    ],
)
def test_reads_published_files(terracast, folder, name, first):
    row = terracast.table("ztd", "convert", folder / "formats" / name)[0]
    assert (row["station"], row["time"], float(row["ztd"])) == first[:3]
    assert float(row["height"] or 0) == pytest.approx(first[3], abs=0.2)


def test_refuses_metres_under_a_millimetre_header(terracast, folder):
    assert "look like metres" in terracast.refusal("ztd", "convert", folder / "formats/malformed_units_2024_131.tro")


@pytest.mark.parametrize("name", ["sirgas_2012_jan_aug", "california_2016"])
def test_intervals_hold_for_one_epoch_of_a_small_network(terracast, folder, name):
    header, *lines = gzip.decompress((folder / f"{name}.csv.gz").read_bytes()).decode().splitlines()
    epochs = collections.defaultdict(list)
    for line in lines:
        epochs[line.split(",")[1]].append(line)
    draw, candidates = random.Random(1), [rows for rows in epochs.values() if len(rows) >= 15]
    networks = ([header, *draw.sample(draw.choice(candidates), 15)] for _ in range(60))
    coverages = [scores(terracast, terracast.write("in.csv", rows))["auto"][1] for rows in networks]
    assert 0.9 <= sum(coverages) / len(coverages) <= 0.98

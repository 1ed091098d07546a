"""Soil moisture on real observations."""

import csv
import gzip
import math
import re
import statistics
from collections import defaultdict

import pytest


@pytest.mark.parametrize(("name", "entropy"), [("two_tones", None), ("chirp_burst", 6.23367), ("soil_802", 6.43183)])
def test_tvfemd_matches_its_authors_program(terracast, data, name, entropy):
    reference = list(csv.DictReader((data / f"soil/tvfemd_reference/{name}.csv").read_text().splitlines()))
    terracast.write("a.csv", ["mjd,x", *(f"{50000 + i},{row['x']}" for i, row in enumerate(reference))])
    done = terracast.run("series", "decompose", "a.csv", "--column", "x")
    rows = list(csv.DictReader(done.stdout.splitlines()))
    for component in "c1", "c2", "c3":
        assert [float(row[component]) for row in rows] == pytest.approx(
            [float(row[component]) for row in reference], abs=1e-5
        )
    if entropy:
        assert float(re.search(r"entropy ([\d.]+)", done.stderr).group(1)) == entropy


def by_lead(scores):
    """RMSE over persistence's, as the geometric mean over depths, then stations; and the mean coverage."""
    ratios, coverage = defaultdict(lambda: defaultdict(list)), defaultdict(list)
    baseline = {(row["station"], row["variable"], row["lead"]): row for row in scores if row["method"] == "persistence"}
    for row in scores:
        key = row["station"], row["variable"], row["lead"]
        if row["method"] == "auto" and "all" not in key and int(row["n"]) >= 50 and float(baseline[key]["rmse"]) > 0:
            ratios[row["lead"]][row["station"]].append(float(row["rmse"]) / float(baseline[key]["rmse"]))
            coverage[row["lead"]].append(float(row["coverage"]))
    mean = statistics.geometric_mean
    return [
        (mean(map(mean, ratios[lead].values())), statistics.mean(coverage[lead])) for lead in sorted(ratios, key=int)
    ]


@pytest.mark.parametrize(
    ("files", "options", "limits"),
    [
        ("tidy/*.csv.gz", [], [0.90, 1.00, 1.01, 1.00]),
        ("tidy/*.csv.gz", ["--known-weather"], [0.73, 0.70, 0.71, 0.67]),
        ("uscrn_daily_2020.csv.gz", [], [0.96, 0.98, 0.98]),
        ("uscrn_daily_2020.csv.gz", ["--known-weather"], [0.81, 0.73, 0.69]),
    ],
)
def test_auto_beats_persistence_with_calibrated_intervals(terracast, data, files, options, limits):
    results = by_lead(
        terracast.table("soil", "evaluate", *sorted((data / "soil").glob(files)), "--train", 0.7, *options)
    )
    for (ratio, coverage), limit in zip(results, limits, strict=True):
        assert ratio <= limit
        assert coverage == pytest.approx(0.95, abs=0.03)


def test_only_look_ahead_gives_the_papers_errors(terracast, data):
    lines = gzip.decompress((data / "soil/tidy/kings_creek.csv.gz").read_bytes()).decode().splitlines()
    terracast.write("a.csv", [lines[0], *lines[1 : 802 * 6 : 6]])
    scores = terracast.table(
        "soil", "evaluate", "a.csv", "--leads", "6h", "--as-published", "--bandwidth", 0.1, "--order", 26
    )
    for row in scores:
        if row["method"] == "tvfemd-fln":
            assert abs(float(row["rmse_skill"])) < 0.02
        if row["method"] == "tvfemd-fln (look-ahead)":
            assert float(row["mape"]) < 1
    assert len(scores) == 4 * 3 * 2


@pytest.mark.parametrize(
    ("sample", "tidy", "options"),
    [
        ("ismn_layouts/ceop", "uscrn_tucson", []),
        ("ismn_layouts/ceop_separate", "uscrn_tucson", []),
        ("ismn_layouts/header_values", "uscrn_tucson", []),
        ("toa5/Plot1_Table1.dat", "uscrn_tucson", ["--columns", "sm_5cm=VWC_1_Avg,sm_10cm=VWC_2_Avg"]),
        ("uscrn/CRNH0203-2021-AZ_Tucson_11_W.txt", "uscrn_tucson", []),
        ("uscrn/CRNH0203-2013-CO_Dinosaur_2_E.txt.gz", "uscrn_dinosaur", []),
        ("csv/kings_creek_2022_2023_hourly.csv", "kings_creek", []),
    ],
)
def test_native_files_agree_with_the_tidy_tables(terracast, data, sample, tidy, options):
    lines = gzip.decompress((data / f"soil/tidy/{tidy}.csv.gz").read_bytes()).decode().splitlines()
    expected = {row.pop("time"): row for row in csv.DictReader(lines)}
    compared = 0
    for row in terracast.table("soil", "convert", data / "soil/original" / sample, *options):
        for name, value in expected[row["time"][:16]].items():
            if row.get(name):
                assert math.isclose(float(row[name]), float(value)), (row, name)
                compared += 1
    assert compared >= 240


def test_uscrn_daily_reads_with_and_without_its_header(terracast, data):
    path = data / "soil/original/uscrn/KS_Manhattan_6_SSW.csv"
    bare = terracast.write("CRND0103.txt", [line.replace(",", " ") for line in path.read_text().splitlines()[1:]])
    rows = terracast.table("soil", "convert", path)
    assert rows == terracast.table("soil", "convert", bare)
    assert sum(bool(row["sm_5cm"]) for row in rows) > 1000

"""Velocity fields on real networks. Errors are in mm/yr."""

import csv
import math
import statistics

import numpy as np
import pytest

# Ten-fold RMSE, east and north, of independent NumPy versions of tlsc and klsc; klsc's K.
INDEPENDENT = {
    "tibet360": ((1.48, 2.00), (2.10, 3.11), 5),
    "china": ((1.10, 1.04), (1.67, 1.62), 9),
    "wus": ((1.92, 2.44), (4.06, 4.85), 5),
    "italy": ((2.23, 1.81), (3.38, 4.40), 3),
    "nz": ((2.73, 2.73), (5.79, 3.66), 5),
    "japan": ((4.53, 2.18), (7.90, 3.90), 10),
}
# The better of Verde 1.9 and gpsgridder 6.6, each tuned on these same folds: RMSE and MAE, east and north.
PEERS = {
    "tibet360": ((1.28, 1.69), (0.96, 1.09)),
    "china": ((0.82, 0.82), (0.59, 0.56)),
    "wus": ((1.46, 1.62), (0.73, 0.77)),
    "italy": ((2.10, 1.51), (0.66, 0.62)),
    "nz": ((2.51, 2.14), (1.55, 1.43)),
    "japan": ((4.36, 2.04), (1.66, 0.94)),
}


@pytest.mark.parametrize("name", INDEPENDENT)
def test_cross_validation(terracast, data, name):
    tlsc, klsc, clusters = INDEPENDENT[name]
    rows = terracast.table(
        "velocity", "evaluate", data / f"velocity/tidy/{name}.csv", "--method", "auto,klsc", "-K", clusters
    )
    scores = {(row["method"], row["variable"]): row for row in rows}
    for method, expected in ("tlsc", tlsc), ("klsc", klsc):
        assert [float(scores[method, v]["rmse"]) for v in ("ve", "vn")] == pytest.approx(expected, rel=0.03)
    ours, (rmse, mae) = scores["auto", "horizontal"], PEERS[name]
    assert float(ours["mae"]) < statistics.mean(mae)
    assert float(ours["rmse"]) <= 1.05 * math.hypot(*rmse) / math.sqrt(2)
    assert 0.92 <= float(ours["coverage"]) <= 0.97


def test_three_indices_choose_the_papers_k(terracast, data):
    rows = terracast.table("velocity", "clusters", data / "velocity/tidy/tibet360.csv")
    assert [row["clusters"] for row in rows if row["chosen"] == "yes"] == ["5"]


def frames(lon, lat):
    lon, lat = np.radians(lon), np.radians(lat)
    up = np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], -1)
    east = np.stack([-np.sin(lon), np.cos(lon), 0 * lon], -1)
    return up, east, np.cross(up, east)


def locked_fault(lon, lat):
    """35 mm/yr, locked to 15 km, striking N40W through 120 W, 36 N."""
    up, east, north = frames(lon, lat)
    _, east0, north0 = frames(-120.0, 36.0)
    pole = math.cos(math.radians(40)) * east0 + math.sin(math.radians(40)) * north0
    velocity = (35 / np.pi * np.arctan(6371 * np.arcsin(up @ pole) / 15))[:, None] * np.cross(pole, up)
    return np.stack([(velocity * east).sum(1), (velocity * north).sum(1)])


def fault_strain(lon, lat, step=1e-3):
    km, turning = 2 * np.radians(step) * 6371, np.tan(np.radians(lat)) / 6371
    ve, vn = locked_fault(lon, lat)
    by_east = (locked_fault(lon + step, lat) - locked_fault(lon - step, lat)) / km / np.cos(np.radians(lat))
    by_north = (locked_fault(lon, lat + step) - locked_fault(lon, lat - step)) / km
    return 1e3 * np.stack([by_east[0] - vn * turning, by_north[1], (by_north[0] + by_east[1] + ve * turning) / 2])


def columns(rows, *names):
    return np.array([[float(row[name]) for row in rows] for name in names])


def test_strain_of_a_synthetic_fault(terracast, data):
    lon, lat = columns(list(csv.DictReader((data / "velocity/tidy/wus.csv").read_text().splitlines())), "lon", "lat")
    errors, covered = [], []
    for seed in range(5):
        velocity = locked_fault(lon, lat) + np.random.default_rng(seed).normal(0, 0.5, (len(lon), 2)).T
        terracast.write("in", (f"{x} {y} {ve} {vn} 0.5 0.5" for x, y, ve, vn in zip(lon, lat, *velocity, strict=True)))
        grid = "-R", "-122.9/-115.1/33.1/38.9", "-I", 0.1, "--mask-km", 30
        rows = terracast.table("velocity", "predict", "in", *grid, "--strain")
        misfit = columns(rows, "exx", "eyy", "exy") - fault_strain(*columns(rows, "lon", "lat"))
        errors.append(math.sqrt(np.mean([1, 1, 2] @ misfit**2)))
        covered.append(np.mean(np.abs(misfit) <= 1.96 * columns(rows, "exx_se", "eyy_se", "exy_se")))
    assert statistics.mean(errors) <= 28
    assert statistics.mean(covered) >= 0.9


def test_runaway_stations_do_not_move_their_neighbours(terracast, data):
    stations = terracast.table("velocity", "convert", data / "velocity/tidy/global_midas.csv.gz")
    south = [row for row in stations if float(row["lat"]) < -55]
    slow = [row for row in south if math.hypot(float(row["ve"]), float(row["vn"])) < 300]
    assert len(slow) < len(south)

    def predict(rows):
        source = terracast.write("in.csv", [",".join(rows[0]), *(",".join(row.values()) for row in rows)])
        return terracast.table("velocity", "predict", source, "-R", "0/360/-90/-60", "-I", 10, "--no-mask")

    assert predict(south) == predict(slow)


@pytest.mark.parametrize(
    ("name", "rows", "first"),
    [
        ("wang_shen_2020_S4S5.psvelo", 3273, (105.815, 33.34, 7.3, -1.8, 0.8, 0.7)),
        ("wang_shen_2020_S4S5.qocamap", 3273, (105.815, 33.34, 7.3, -1.8, 0.8, 0.7)),
        ("pbo.final_nam08.vel.gz", 5045, (268.8197383726, 30.4074248279, -0.3, 0.87, 0.42, 0.22)),
        ("serpelloni_2022.vel", 3350, (11.5901, 48.1411, 20.38, 15.776, 0.051, 0.055)),
        ("gsrm_GPS_ITRF08.gmt.gz", 22511, (238.327, 36.914, -38.766, 18.02, 1.149, 1.315)),
        ("midas_igs14_9col.txt.gz", 19871, (-229.1560118921, -12.4666386637, 36.213, 58.799, 0.233, 0.262)),
    ],
)
def test_reads_published_files(terracast, data, name, rows, first):
    table = terracast.table("velocity", "convert", data / "velocity/original" / name)
    assert len(table) == rows
    assert tuple(columns(table[:1], "lon", "lat", "ve", "vn", "se", "sn").ravel()) == first

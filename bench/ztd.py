"""GPT3 in bulk, and five station folds of auto and mgpt3, beside NumPy. The peers' times leave out reading."""

import datetime
import math
import tempfile
from pathlib import Path

from timing import DATA, PROTOTYPES, ROOT, command, python, report, run, self_timed

FOLDER = PROTOTYPES / "ztd"
GRID = DATA / "ztd/gpt3_5.grd.gz"
NETWORK = """
import numpy as np, pandas as pd, kriging, models, mgpt3
d = models.load("{table}", "{grid}")
d = d[d.hod % 2 == 0]
S = d.groupby("station").agg(lat=("lat", "first"), lon=("lon", "first"), h=("height", "first"), mean=("r", "mean"))
si, (ti, epochs) = S.index.get_indexer(d.station), pd.factorize(d.time, sort=True)
R = np.full((len(epochs), len(S)), np.nan)
R[ti, si] = d.r
D, h = kriging.chord(S.lat, S.lon), S.h.to_numpy() / 1000
X = np.c_[d.lat, d.lon, d.height, np.floor(d.doy), d.hod, S["mean"].to_numpy()[si]]
"""
FOLDS = """
for fold in range(5):
    out = np.arange(len(S)) % 5 == fold
    train, test, rows = np.flatnonzero(~out), np.flatnonzero(out), out[si]
    {}
"""
METHODS = {
    "auto": "theta = kriging.fit(R[:, train], D[np.ix_(train, train)], h[train], np.random.default_rng(fold)); "
    "kriging.predict(kriging.kernel(theta, D, h), R, train, test)",
    "mgpt3": "mgpt3.Mgpt3().fit(X[~rows], d.r.to_numpy()[~rows], si[~rows]).predict(X[rows])",
}


def bulk(count: int) -> None:
    setup = f"""
import numpy as np, models
gpt3, draw = models.Gpt3("{GRID}"), np.random.default_rng(1)
points = [draw.uniform(low, high, {count}) for low, high in ((-90, 90), (-180, 180), (0, 3000), (1, 366))]
"""
    ours = self_timed([ROOT / "build/gpt3_bulk", GRID, count])
    report(f"GPT3 at {count} points, C++", ours, {"NumPy": python(setup, "gpt3(*points)", FOLDER)})


def large_network(folder: Path) -> None:
    start = datetime.datetime(2021, 1, 1)
    times = [(start + datetime.timedelta(minutes=5 * i)).isoformat() for i in range(365 * 288)]
    with (folder / "year.csv").open("w") as file:
        file.write("station,time,lat,lon,height,ztd\n")
        for s in range(300):
            place = f"{40 + s // 20 * 0.6:.1f},{s % 20 * 0.9:.1f},{s}"
            for i, time in enumerate(times):
                if (i // 500 + s) % 50:  # Each station is down a fiftieth of the time.
                    ztd = 2400 - 0.3 * s + 40 * math.sin(i / 170 + s % 20 / 9) + 2 * math.sin(i * i + s)
                    file.write(f"S{s},{time},{place},{ztd:.1f}\n")
    for name, *more in ("evaluate", "--folds", 5), ("predict", "--horizon", "24h"):
        cost, _ = run([ROOT / "build/terracast", "ztd", name, folder / "year.csv", *more, "--gpt3-grid", GRID, "-q"])
        report(f"{name}, a year of 5-minute data from 300 stations, command", cost, {})


def main() -> None:
    bulk(10_000)
    bulk(2_000_000)
    for name in "sirgas_2012_jan_aug", "california_2016":
        table = DATA / f"ztd/{name}.csv.gz"
        for method, work in METHODS.items():
            ours = command("ztd", "evaluate", table, "--step", "2h", "--method", method, "--gpt3-grid", GRID)
            peer = python(NETWORK.format(table=table, grid=GRID), FOLDS.format(work), FOLDER)
            report(f"{method}, five folds of {name}, command", ours, {"NumPy": peer})
    with tempfile.TemporaryDirectory() as folder:
        large_network(Path(folder))

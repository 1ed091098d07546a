"""The Python package beside the command, and the cost of a station on a Dask cluster. Run it in .env."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from timing import ROOT, command, python, report

SETUP = f"""
import sys; sys.path.insert(0, {str(ROOT / "build/python")!r})
import pandas as pd, xarray, terracast as tc
xarray.Dataset({{"a": ("x", pd.Series([0.0]).to_numpy())}}, {{"x": [0]}})  # The first one finishes xarray's imports.
"""


def probes(count: int, days: int = 365) -> pd.DataFrame:
    """Six-hourly moisture at three depths, under random storms."""
    draw, steps = np.random.default_rng(1), 4 * days
    rain = draw.exponential(10, (steps, count)).round() * (draw.random((steps, count)) < 0.05)
    moisture, state = np.empty((steps, 3, count)), np.full((3, count), 0.25)
    for step in range(steps):
        state[0] += (0.45 - state[0]) * (1 - np.exp(-rain[step] / 30)) - 0.04 * (state[0] - 0.1)
        state[1:] += 0.02 * (state[:-1] - state[1:])
        moisture[step] = state + draw.normal(0, 5e-4, state.shape)
    return pd.DataFrame(
        {
            "station": np.repeat([f"S{number:04}" for number in range(count)], steps),
            "time": np.tile(pd.date_range("2021-01-01", periods=steps, freq="6h"), count),
            **{f"sm_{depth}cm": moisture[:, i].T.ravel().round(4) for i, depth in enumerate((5, 20, 50))},
            "precip": rain.T.ravel(),
        }
    )


def velocities(count: int) -> pd.DataFrame:
    draw = np.random.default_rng(1)
    lon, lat = draw.uniform(90, 110, count), draw.uniform(25, 40, count)
    ve, vn = 4 * np.arctan(lat - 33) + draw.normal(0, 0.5, count), np.sin(lon) + draw.normal(0, 0.5, count)
    return pd.DataFrame({"lon": lon, "lat": lat, "ve": ve, "vn": vn, "se": 0.5, "sn": 0.5}).round(4)


def overhead(title: str, table: pd.DataFrame, name: str, options: dict[str, str], output: str, folder: Path) -> None:
    table.to_csv(folder / "input.csv", index=False)
    table.to_pickle(folder / "input.pickle")
    flags = [f"--{key}={value}" for key, value in options.items()]
    ours = command(*name.split("."), folder / "input.csv", *flags, "-o", folder / output)
    call = f"tc.{name}(source, threads=1, quiet=True, **{options!r})"
    sources = {"Python, from the file": "'input.csv'", "Python, from a DataFrame": "pd.read_pickle('input.pickle')"}
    report(title, ours, {key: python(f"{SETUP}source = {code}", call, folder) for key, code in sources.items()})


def cluster(count: int) -> None:
    sys.path.insert(0, str(ROOT / "build/python"))
    import terracast
    from distributed import Client

    table = probes(count)
    began = time.process_time()
    alone = terracast.soil.predict(table[: len(table) // 20], threads=1, quiet=True)
    single = 20 * (time.process_time() - began)
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        terracast.soil.predict(probes(4), client=client, quiet=True)
        began, workers = time.process_time(), -sum(client.run(time.process_time).values())
        spread = terracast.soil.predict(table, client=client, quiet=True)
        own, workers = time.process_time() - began, workers + sum(client.run(time.process_time).values())
    assert spread[: len(alone)].equals(alone) and spread["station"].nunique() == count
    print(f"\nsoil predict, {count} stations, {table.memory_usage().sum() / 1e6:.0f} MB: CPU per station")
    for name, seconds in {"one process": single, "Dask workers": workers, "client and scheduler": own}.items():
        print(f"  {name:34}{1000 * seconds / count:9.1f} ms")


if __name__ == "__main__":
    chosen = sys.argv[1:] or ["overhead", "cluster"]
    if "overhead" in chosen:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            overhead("soil predict, 30 stations", probes(30), "soil.predict", {}, "a.csv", folder)
            grid = {"region": "90/110/25/40", "spacing": "0.05"}
            overhead("velocity grid, 1,000 stations", velocities(1000), "velocity.predict", grid, "a.nc", folder)
            overhead("soil convert, 438,000 rows", probes(300), "soil.convert", {}, "a.csv", folder)
    if "cluster" in chosen:
        cluster(1000)

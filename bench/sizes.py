"""Each workflow's default at a small, a usual and ten times the usual size, through each interface, beside a peer.

The command is compared with the peer's whole script; C++ and Python, which leave out start-up, with its work alone.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import inputs
import peers
from timing import COMMAND, OUR_PYTHON, ROOT, command, program, python, self_timed, show, warm_up

OUR_SETUP = """
import pandas as pd, xarray, terracast
xarray.Dataset({"a": ("x", pd.Series([0.0]).to_numpy())}, {"x": [0]})  # The first one finishes xarray's imports.
"""


@dataclass
class Job:
    name: str
    options: dict[str, str | bool]
    lines: Callable[[int], Iterator[str]]
    sizes: tuple[int, int, int]
    noun: str
    peer: str
    script: peers.Script
    file: str = "input.csv"


GRID = {"spacing": "0.1"}
NO_GEOID: dict[str, str | bool] = {"base": "unb3m", "orthometric": True}
DEPTHS = ["sm_5cm", "sm_20cm", "sm_50cm"]
JOBS = [
    Job("eop predict", {}, inputs.pole, (3650, 7300, 73_000), "days", "statsmodels", peers.STATSMODELS),
    Job(
        "velocity predict",
        {"region": "90/110/25/40", **GRID, "no_errors": True, "no_mask": True},
        inputs.velocities,
        (50, 500, 5000),
        "stations",
        "Verde",
        peers.verde((90, 110, 25, 40)),
    ),
    Job(
        "ztd predict",
        {**NO_GEOID, "horizon": "24h"},
        inputs.delays,
        (3, 30, 300),
        "stations",
        "statsforecast",
        peers.statsforecast(["ztd"], 1, 24),
    ),
    Job(
        "ztd predict",
        {**NO_GEOID, "region": "0/20/40/55", **GRID, "height": "0"},
        inputs.delays,
        (10, 30, 300),
        "stations",
        "scikit-learn",
        peers.KRIGING,
    ),
    Job("soil predict", {}, inputs.probes, (1, 2, 20), "stations", "statsforecast", peers.statsforecast(DEPTHS, 4, 28)),
    Job(
        "ozone evaluate",
        {"rule": "cn", "lat": "30", "known_weather": True},
        inputs.air,
        (365, 1100, 11_000),
        "days",
        "NumPy and LightGBM",
        peers.OZONE,
        "input_daily.csv",
    ),
    Job(
        "series predict",
        {"column": "flow"},
        inputs.runoff,
        (365, 3650, 36_500),
        "days",
        "statsforecast",
        peers.statsforecast(["flow"], 7, 10),
    ),
    Job("soil convert", {}, inputs.probes, (6, 60, 600), "stations", "pandas", peers.PANDAS),
]


def flags_of(options: dict[str, str | bool]) -> list[str]:
    return [f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}") for key, value in options.items()]


def compare(job: Job, size: int, folder: Path) -> None:
    path = inputs.saved(job.lines(size), folder / job.file)
    output = folder / ("output.nc" if "region" in job.options else "output.csv")
    # Python's convert returns a DataFrame. Here it writes, as its peer does.
    options = job.options | ({"output": str(output)} if job.name.endswith("convert") else {})
    pairs = [f"{key}={str(value).lower() if value is True else value}" for key, value in options.items()]
    call = f"terracast.{job.name.replace(' ', '.')}({job.file!r}, threads=1, quiet=True, **{options})"

    print(f"\n{' '.join([job.name, *flags_of(job.options)])}: {size} {job.noun}")
    peer = python(*job.script, folder)
    show(job.peer, peer, f"{peer.whole:7.2f} s with its imports")
    whole = command(*job.name.split(), path, *flags_of(job.options), "-o", output)
    show("command", whole, f"{peer.whole / whole.seconds:7.1f} x")
    libraries = {
        "C++": self_timed([ROOT / "build/library_call", *job.name.split(), f"input={path}", "threads=1", *pairs]),
        "Python": python(OUR_SETUP, call, folder, OUR_PYTHON),
    }
    for name, cost in libraries.items():
        show(name, cost, f"{peer.seconds / cost.seconds:7.1f} x")


def start_up() -> None:
    print("\nstart-up")
    show("terracast --version", program(COMMAND, "--version"))
    show("gmt --version", program("gmt", "--version"))
    for name in "terracast", "pandas", "statsmodels.tsa.api", "verde", "lightgbm":
        interpreter = OUR_PYTHON if name == "terracast" else sys.executable
        warm_up(interpreter, f"import {name}", ROOT)
        show(f"import {name}", program(interpreter, "-c", f"import {name}"))


def main() -> None:
    start_up()
    with tempfile.TemporaryDirectory() as folder:
        for job in JOBS:
            for size in job.sizes:
                compare(job, size, Path(folder))

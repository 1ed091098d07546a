"""Runs whole programs, and prints their CPU time, peak memory and ratios.

A child's peak memory starts at its parent's, so the benchmarks themselves import nothing large.
"""

import functools
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = (ROOT / os.environ.get("TERRACAST_TEST_DATA", "../shared/data")).resolve()
PROTOTYPES = DATA.parent / "prototypes"
COMMAND = ROOT / "build/terracast"
OUR_PYTHON = ROOT / ".env/bin/python"
SETTINGS = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "NUMBA_NUM_THREADS": "1",
    "NIXTLA_NUMBA_CACHE": "1",
    "PYTHONPATH": str(ROOT / "build/python"),
    "PYTHONDONTWRITEBYTECODE": "",  # Or the peers would be compiled anew at every import.
    "PYTHONPYCACHEPREFIX": str(ROOT / "build/pycache"),
}


@dataclass
class Cost:
    seconds: float  # Of CPU time.
    megabytes: float
    whole: float = 0  # CPU seconds of the whole process, imports included.
    elapsed: float = 0


def run(words: Sequence[object], folder: Path = ROOT) -> tuple[Cost, str]:
    line = [str(word) for word in words]
    began = time.perf_counter()
    with subprocess.Popen(line, cwd=folder, env=os.environ | SETTINGS, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(line)}")
    seconds = usage.ru_utime + usage.ru_stime
    return Cost(seconds, usage.ru_maxrss / 1024, seconds, time.perf_counter() - began), output


def best(measure: Callable[[], Cost]) -> Cost:
    """The least of three runs, or of fewer if they are long."""
    costs = [measure()]
    while len(costs) < 3 and sum(cost.seconds for cost in costs) < 2:
        costs.append(measure())
    return Cost(*(min(values) for values in zip(*(vars(cost).values() for cost in costs), strict=True)))


def program(*words: object, folder: Path = ROOT) -> Cost:
    """The whole process, from start to the last row."""
    return best(lambda: run(words, folder)[0])


def command(*arguments: object) -> Cost:
    return program(COMMAND, *arguments, "--threads", 1, "--quiet")


def self_timed(words: Sequence[object], folder: Path = ROOT) -> Cost:
    """A program that prints the CPU seconds of its work last, which leaves out its start-up."""

    def measure() -> Cost:
        cost, output = run(words, folder)
        return Cost(float(output.split()[-1]), cost.megabytes, cost.whole)

    return best(measure)


@functools.cache
def warm_up(interpreter: object, setup: str, folder: Path) -> None:
    """Leaves Python's and Numba's compiled code in their caches, as a user would have it."""
    run([interpreter, "-c", setup], folder)


def python(setup: str, work: str, folder: Path, interpreter: object = sys.executable) -> Cost:
    warm_up(interpreter, setup, folder)
    code = f"import time\n{setup}\nbegan = time.process_time()\n{work}\nprint(time.process_time() - began)"
    return self_timed([interpreter, "-c", code], folder)


def show(name: str, cost: Cost, remark: str = "") -> None:
    print(f"  {name:30}{cost.seconds:9.3f} s{cost.megabytes:7.0f} MB  {remark}".rstrip(), flush=True)


def report(title: str, ours: Cost, peers: dict[str, Cost]) -> None:
    print(f"\n{title}")
    show("terracast", ours)
    for name, cost in peers.items():
        show(name, cost, f"{cost.seconds / ours.seconds:7.1f} x")

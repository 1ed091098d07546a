"""Runs whole programs on one thread, and prints their CPU time, peak memory and ratios."""

import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = (ROOT / os.environ.get("TERRACAST_TEST_DATA", "../shared/data")).resolve()
PROTOTYPES = DATA.parent / "prototypes"
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": "1"}


@dataclass
class Cost:
    seconds: float
    megabytes: float


def run(command: Sequence[object], folder: Path = ROOT) -> tuple[Cost, str]:
    words = [str(word) for word in command]
    with subprocess.Popen(words, cwd=folder, env=os.environ | ONE_THREAD, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(words)}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024), output


def best(costs: Sequence[Cost]) -> Cost:
    return min(costs, key=lambda cost: cost.seconds)


def command(*arguments: object) -> Cost:
    """The whole process, from start to the last row."""
    return best([run([ROOT / "build/terracast", *arguments, "--threads", 1, "--quiet"])[0] for _ in range(3)])


def self_timed(program: Sequence[object], folder: Path = ROOT, repeats: int = 3) -> Cost:
    """A program that prints the CPU seconds of its work last, which leaves out its start-up."""
    runs = [run(program, folder) for _ in range(repeats)]
    return best([Cost(float(output.split()[-1]), cost.megabytes) for cost, output in runs])


def python(setup: str, work: str, folder: Path, repeats: int = 3) -> Cost:
    code = f"import time\n{setup}\nbegan = time.process_time()\n{work}\nprint(time.process_time() - began)"
    return self_timed([sys.executable, "-c", code], folder, repeats)


def report(title: str, ours: Cost, peers: dict[str, Cost]) -> None:
    print(f"\n{title}")
    for name, cost in {"terracast": ours, **peers}.items():
        print(
            f"  {name:34}{cost.seconds:9.3f} s{cost.megabytes:7.0f} MB{cost.seconds / ours.seconds:9.1f} x", flush=True
        )

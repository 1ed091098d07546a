"""Elapsed time on one thread and on two, for backtests, folds and grids, at a usual size and at about ten times it.

Two virtual cores may share one real one, so it also gives the machine's limit: the gain from two copies at once.
"""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import inputs
from timing import COMMAND, run

UNB3M = "--base unb3m --orthometric"


def jobs(times: int) -> list[tuple[str, Iterator[str]]]:
    grid = f"-I {1 / round(20 * times**0.5)} -o {{output}}"
    return [
        (f"eop evaluate --first 1990-01-01 --every 5d --count {700 * times}", inputs.pole(11_500 + 3500 * times)),
        ("velocity evaluate --folds 10", inputs.velocities(1000 * times)),
        (f"velocity predict -R 90/110/25/40 {grid}", inputs.velocities(2000)),
        (f"ztd evaluate --folds 5 {UNB3M}", inputs.delays(200, 720 * times)),
        (f"ztd evaluate --train 0.7 --leads 1h,24h {UNB3M}", inputs.delays(100 * times, 2000)),
        (f"ztd predict -R 0/20/40/55 --height 0 {UNB3M} {grid}", inputs.delays(300, 48)),
        ("soil evaluate", inputs.probes(25 * times)),
        ("ozone evaluate --rule cn --lat 30 --leads 1d,2d,3d --known-weather", inputs.air(2000 * times)),
    ]


def elapsed(job: str, path: Path, threads: int, copies: int = 1) -> float:
    def of_copy(copy: int) -> float:
        words = [word.format(output=path.with_name(f"{copy}.nc")) for word in job.split()]
        return run([COMMAND, *words, path, "--threads", threads, "--quiet"])[0].elapsed

    with ThreadPoolExecutor(copies) as pool:
        return max(pool.map(of_copy, range(copies)))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for times in 1, 10:
            print(f"\nelapsed seconds on one thread and on two, at {times} times the usual size")
            for job, lines in jobs(times):
                path = inputs.saved(lines, Path(folder, "input.csv"))
                rounds = [
                    (elapsed(job, path, 1), elapsed(job, path, 2), elapsed(job, path, 1, copies=2))
                    for _ in range(7 if times == 1 else 2)
                ]
                one, two, both = map(min, zip(*rounds, strict=True))
                name = " ".join(job.split()[:4])
                print(f"  {name:42}{one:7.2f}{two:7.2f}{one / two:7.2f} x; limit {2 * one / both:.2f}", flush=True)

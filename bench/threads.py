"""Elapsed time on one thread and on two, for backtests, folds and grids, at a usual size and at about ten times it."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import inputs
from timing import command

UNB3M = "--base unb3m --orthometric"


def jobs(times: int) -> list[tuple[str, Iterator[str]]]:
    grid = f"-I {1 / round(20 * times**0.5)} -o {{folder}}/a.nc"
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


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for times in 1, 10:
            print(f"\nelapsed seconds on one thread and on two, at {times} times the usual size")
            for job, lines in jobs(times):
                path = inputs.saved(lines, Path(folder, "input.csv"))
                words = [word.format(folder=folder) for word in job.split()]
                one, two = (command(*words, path, threads=threads).elapsed for threads in (1, 2))
                print(f"  {' '.join(words[:4]):42}{one:7.2f}{two:7.2f}{one / two:7.2f} x", flush=True)

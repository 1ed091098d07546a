"""Elapsed time on one thread and on two, for backtests, folds and grids."""

import tempfile
from pathlib import Path

import inputs
from timing import command

UNB3M = "--base unb3m --orthometric"
JOBS = [
    ("eop evaluate --first 1990-01-01 --every 5d --count 700", inputs.pole(15_000)),
    ("velocity evaluate --folds 10", inputs.velocities(1000)),
    ("velocity predict -R 90/110/25/40 -I 0.05 -o {folder}/a.nc", inputs.velocities(2000)),
    (f"ztd evaluate --folds 5 {UNB3M}", inputs.delays(200)),
    (f"ztd evaluate --train 0.7 --leads 1h,24h {UNB3M}", inputs.delays(100, 2000)),
    (f"ztd predict -R 0/20/40/55 -I 0.05 --height 0 {UNB3M} -o {{folder}}/a.nc", inputs.delays(300, 48)),
    ("soil evaluate", inputs.probes(25)),
    ("ozone evaluate --rule cn --lat 30 --leads 1d,2d,3d --known-weather", inputs.air(2000)),
]


def main() -> None:
    print("\nelapsed seconds on one thread and on two")
    with tempfile.TemporaryDirectory() as folder:
        for job, lines in JOBS:
            path = inputs.saved(lines, Path(folder, "input.csv"))
            words = [word.format(folder=folder) for word in job.split()]
            one, two = (command(*words, path, threads=threads).elapsed for threads in (1, 2))
            print(f"  {' '.join(words[:4]):42}{one:7.2f}{two:7.2f}{one / two:7.2f} x", flush=True)

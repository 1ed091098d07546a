"""TVF-EMD, the fast learning network and soil's default, beside NumPy and LightGBM versions of them."""

import csv
import gzip
import itertools
import tempfile
from pathlib import Path

from timing import DATA, PROTOTYPES, ROOT, Cost, command, python, report, self_timed

FOLDER = PROTOTYPES / "soil"
STATIONS = sorted((DATA / "soil/tidy").glob("*.csv.gz"))


def readings(count: int) -> list[float]:
    """Hourly moisture at the shallowest probes, end to end; repeated if they are too few."""
    values = []
    for path in STATIONS:
        with gzip.open(path, "rt") as file:
            values += [float(row["sm_5cm"]) for row in csv.DictReader(file) if row["sm_5cm"]]
    return list(itertools.islice(itertools.cycle(values), count))


def part(name: str, count: int, work: str, folder: Path) -> None:
    path = folder / "x.csv"
    path.write_text("i,x\n" + "".join(f"{i},{value}\n" for i, value in enumerate(readings(count))))
    setup = f"from paper_pipeline import *\nx = pd.read_csv('{path}').x.to_numpy()"
    ours = self_timed([ROOT / "build/soil_parts", name, path])
    report(
        f"{name}, {count} samples, C++",
        ours,
        {"NumPy": python(setup, work, FOLDER)},
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for count in 802, 8009, 100_003:
            part("tvfemd", count, "tvfemd(x, K=3)", Path(folder))
        part("fln", 561, "fit_fln(windows(x[:-1], 8), x[8:])", Path(folder))
    blind, knowing = (command("soil", "evaluate", *STATIONS, *more) for more in ([], ["--known-weather"]))
    setup = "import forecast\nforecast.PLAIN = False"
    peer = python(setup, f"[forecast.run(*station) for station in forecast.stations('{DATA}/soil')]", FOLDER)
    ours = Cost(blind.seconds + knowing.seconds, max(blind.megabytes, knowing.megabytes))
    report("auto, four stations, without and with known rain, command", ours, {"NumPy and LightGBM": peer})

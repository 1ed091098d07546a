"""Reading a large CSV, plain and gzipped, beside pandas."""

import datetime
import gzip
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import ROOT, python, report, self_timed


def delays(stations: int, hours: int) -> Iterator[str]:
    """Station by station, so that no row repeats the time of the one before."""
    draw = random.Random(1)
    start = datetime.datetime(2020, 1, 1)
    times = [f"{start + datetime.timedelta(hours=hour):%Y-%m-%d %H:%M:%S}" for hour in range(hours)]
    yield "station,time,lat,lon,height,ztd\n"
    for i in range(stations):
        place = f"{draw.uniform(-60, 70):.4f},{draw.uniform(-180, 180):.4f},{draw.uniform(0, 2000):.1f}"
        yield "".join(f"S{i:03},{time},{place},{draw.gauss(2400, 60):.1f}\n" for time in times)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        plain, packed = Path(folder, "delays.csv"), Path(folder, "delays.csv.gz")
        with plain.open("w") as first, gzip.open(packed, "wt", 6) as second:
            for text in delays(200, 5000):
                first.write(text)
                second.write(text)
        for path in plain, packed:
            peer = python("import pandas", f"pandas.read_csv('{path.name}', parse_dates=['time'])", path.parent)
            ours = self_timed([ROOT / "build/read_table", path])
            report(f"{path.name}, a million rows, C++", ours, {"pandas": peer})

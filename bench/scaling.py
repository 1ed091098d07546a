"""Each workflow's default at a usual size and at ten times that, on generated data."""

import datetime
import math
import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from timing import ROOT, run

draw = random.Random(1)


def stamps(count: int, hours: int) -> list[str]:
    start = datetime.datetime(1962, 1, 1)
    return [f"{start + datetime.timedelta(hours=i * hours):%Y-%m-%dT%H:%M}" for i in range(count)]


def pole(days: int) -> Iterator[str]:
    yield "time,x,y"
    for day, time in enumerate(stamps(days, 24)):
        x, y = (0.2 * wave(math.tau * day / 433) + draw.gauss(0, 1e-4) for wave in (math.sin, math.cos))
        yield f"{time},{x:.6f},{y:.6f}"


def velocities(stations: int) -> Iterator[str]:
    yield "lon,lat,ve,vn,se,sn"
    for _ in range(stations):
        lon, lat = draw.uniform(80, 110), draw.uniform(25, 45)
        yield f"{lon:.4f},{lat:.4f},{5 * math.atan(lat - 35) + draw.gauss(0, 0.5):.2f},{draw.gauss(2, 0.5):.2f},0.5,0.5"


def delays(stations: int) -> Iterator[str]:
    yield "station,time,lat,lon,height,ztd"
    times = stamps(720, 1)
    for station in range(stations):
        lat, lon = draw.uniform(40, 55), draw.uniform(0, 20)
        for hour, time in enumerate(times):
            ztd = 2400 + 30 * math.sin(hour / 9 - lon / 4) + draw.gauss(0, 2)
            yield f"S{station},{time},{lat:.3f},{lon:.3f},0,{ztd:.1f}"


def hourly(days: int) -> Iterator[str]:
    yield "time,sm_5cm,precip,o3"
    moisture = 0.25
    for hour, time in enumerate(stamps(24 * days, 1)):
        rain = 5 if draw.random() < 0.01 else 0
        moisture += 0.02 * rain * (0.45 - moisture) - 0.002 * (moisture - 0.1)
        ozone = 80 + 40 * math.sin(math.tau * hour / 24) + 20 * math.sin(hour / 100) + draw.uniform(-9, 9)
        yield f"{time},{moisture:.4f},{rain},{ozone:.1f}"


JOBS: list[tuple[str, Callable[[int], Iterator[str]], int, str]] = [
    ("eop predict", pole, 7300, "days"),
    ("velocity predict -I 0.5", velocities, 1000, "stations"),
    ("ztd predict --base unb3m --orthometric --horizon 24h", delays, 30, "stations"),
    ("ztd predict --base unb3m --orthometric -R 0/20/40/55 -I 0.5 --height 0", delays, 30, "stations"),
    ("soil predict", hourly, 1095, "days"),
    ("ozone predict --rule eu --lat 50", hourly, 1095, "days"),
    ("series predict --column o3", hourly, 1095, "days"),
]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "in.csv")
        for job, lines, usual, noun in JOBS:
            print(f"\n{job}")
            for size in usual, 10 * usual:
                with path.open("w") as file:
                    file.writelines(f"{line}\n" for line in lines(size))
                cost, _ = run([ROOT / "build/terracast", *job.split(), "--threads", 1, "--quiet", path])
                print(f"  {size:6} {noun:9}{cost.seconds:9.2f} s{cost.megabytes:7.0f} MB", flush=True)

"""Seeded tables of any size, on which nothing was tuned. Each function yields the lines of a CSV file."""

import datetime
import math
import random
from collections.abc import Iterable, Iterator
from pathlib import Path


def saved(lines: Iterable[str], path: Path) -> Path:
    with path.open("w") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def stamps(count: int, hours: int) -> list[str]:
    start = datetime.datetime(1962, 1, 1)
    return [f"{start + datetime.timedelta(hours=i * hours):%Y-%m-%d %H:%M:%S}" for i in range(count)]


def red_noise(draw: random.Random, memory: float) -> Iterator[float]:
    """Of unit variance; the memory is in steps."""
    value, kept = 0.0, math.exp(-1 / memory)
    while True:
        value = kept * value + draw.gauss(0, math.sqrt(1 - kept * kept))
        yield value


def pole(days: int) -> Iterator[str]:
    """A Chandler wobble that noise excites, and an annual one."""
    yield "time,x,y"
    draw, wobble = random.Random(1), 0.15 + 0j
    turn = 0.9999 * complex(math.cos(math.tau / 433), -math.sin(math.tau / 433))
    for day, (time, u, v) in enumerate(zip(stamps(days, 24), red_noise(draw, 4), red_noise(draw, 4), strict=False)):
        wobble = turn * wobble + 4e-4 * complex(u, v)
        year = math.tau * day / 365.25
        yield f"{time},{wobble.real + 0.08 * math.cos(year):.6f},{0.3 + wobble.imag - 0.08 * math.sin(year):.6f}"


def velocities(stations: int) -> Iterator[str]:
    """Across a fault, in 90/110/25/40."""
    yield "lon,lat,ve,vn,se,sn"
    draw = random.Random(1)
    for _ in range(stations):
        lon, lat = draw.uniform(90, 110), draw.uniform(25, 40)
        east, north = 4 * math.atan(lat - 33) + draw.gauss(0, 0.5), math.sin(lon) + draw.gauss(0, 0.5)
        yield f"{lon:.4f},{lat:.4f},{east:.2f},{north:.2f},0.5,0.5"


def delays(stations: int, hours: int = 720) -> Iterator[str]:
    """Weather that drifts east across 0/20/40/55; station by station, so that no row repeats the time before it."""
    yield "station,time,lat,lon,height,ztd"
    draw, times = random.Random(1), stamps(hours, 1)
    for station in range(stations):
        lat, lon = draw.uniform(40, 55), draw.uniform(0, 20)
        for hour, (time, own) in enumerate(zip(times, red_noise(draw, 6), strict=False)):
            ztd = 2400 + 30 * math.sin(hour / 9 - lon / 4) + 20 * math.sin(hour / 23 - lat / 3) + 5 * own
            yield f"S{station:03},{time},{lat:.4f},{lon:.4f},0,{ztd:.1f}"


def probes(stations: int, days: int = 365) -> Iterator[str]:
    """Six-hourly moisture at three depths, under random storms."""
    yield "station,time,sm_5cm,sm_20cm,sm_50cm,precip"
    draw, times = random.Random(1), stamps(4 * days, 6)
    for station in range(stations):
        top = middle = deep = 0.25
        for time in times:
            rain = round(draw.expovariate(0.1)) if draw.random() < 0.05 else 0
            top += (0.45 - top) * -math.expm1(-rain / 30) - 0.04 * (top - 0.1)
            middle += 0.02 * (top - middle)
            deep += 0.02 * (middle - deep)
            readings = ",".join(f"{value + draw.gauss(0, 5e-4):.4f}" for value in (top, middle, deep))
            yield f"S{station:04},{time},{readings},{rain}"


def air(days: int) -> Iterator[str]:
    """Daily ozone that follows the heat and the rain, with other pollutants."""
    yield "time,o3,no2,pm25,co,temp_max,temp_min,precip,weather_code"
    draw = random.Random(1)
    noises = (red_noise(draw, memory) for memory in (4, 2, 3))
    for day, (time, warm, own, haze) in enumerate(zip(stamps(days, 24), *noises, strict=False)):
        heat = 20 - 11 * math.cos(math.tau * day / 365.25) + 3 * warm
        rain = round(draw.expovariate(0.2), 1) if draw.random() < 0.3 else 0
        ozone = (7 + heat / 7 - math.log1p(rain) / 2 + 0.8 * own) ** 2
        others = ",".join(f"{level * math.exp(0.3 * haze + draw.gauss(0, 0.1)):.2f}" for level in (35, 40, 800))
        night = heat - draw.uniform(3, 11)
        yield f"{time[:10]},{ozone:.0f},{others},{heat:.1f},{night:.1f},{rain},{61 if rain else draw.randrange(4)}"


def runoff(days: int) -> Iterator[str]:
    yield "time,flow"
    for day, (time, wet) in enumerate(zip(stamps(days, 24), red_noise(random.Random(1), 10), strict=False)):
        yield f"{time},{50 * math.exp(0.5 * math.sin(math.tau * day / 365.25) + 0.3 * wet):.2f}"

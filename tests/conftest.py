"""The command, the real data sets, and small generated inputs."""

import datetime
import math
import os
import random

import pytest
from built_command import ROOT, Terracast


@pytest.fixture
def terracast(tmp_path):
    return Terracast(tmp_path)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def data():
    folder = (ROOT / os.environ.get("TERRACAST_TEST_DATA", "../shared/data")).resolve()
    if not folder.is_dir():
        pytest.skip("the real data sets are absent; set TERRACAST_TEST_DATA")
    return folder


@pytest.fixture
def pole():
    """A header, then 1,700 generated days from MJD 58000."""
    draw = random.Random(1)
    lines, dx, dy = ["mjd,x,y"], 0, 0
    for day in range(1700):
        dx, dy = dx + draw.gauss(0, 2e-4), dy + draw.gauss(0, 2e-4)
        chandler, annual = math.tau * day / 433, math.tau * day / 365.25
        x = 0.1 + 0.1 * math.cos(chandler) + 0.08 * math.cos(annual) + dx
        y = 0.35 - 0.1 * math.sin(chandler) - 0.07 * math.sin(annual) + dy
        lines.append(f"{58000 + day},{x:.6f},{y:.6f}")
    return lines


@pytest.fixture
def stations():
    """A header, then 150 generated stations across a shear zone at 100 E, 35 N."""
    draw = random.Random(1)
    lines = ["station,lon,lat,ve,vn,se,sn"]
    for number in range(150):
        lon, lat = draw.uniform(96, 104), draw.uniform(32, 38)
        ve, vn = 10 + 4 * math.atan(lat - 35) + draw.gauss(0, 0.5), 0.5 * (lon - 100) + draw.gauss(0, 0.5)
        lines.append(f"S{number:03},{lon:.4f},{lat:.4f},{ve:.2f},{vn:.2f},0.5,0.5")
    return lines


@pytest.fixture
def delays():
    """A header, then ten days of hourly delays at twelve stations in the Alps, as a front passes again and again."""
    draw = random.Random(1)
    lines = ["station,time,lat,lon,height,ztd"]
    for number in range(12):
        lat, lon, height = draw.uniform(45, 48), draw.uniform(7, 12), draw.uniform(0, 800)
        for hour in range(240):
            ztd = 2400 * math.exp(-height / 7500) + 30 * math.sin(hour / 9 - lon / 4) + draw.gauss(0, 2)
            time = f"2020-01-{1 + hour // 24:02}T{hour % 24:02}:00:00Z"
            lines.append(f"S{number:02},{time},{lat:.3f},{lon:.3f},{height:.1f},{ztd:.1f}")
    return lines


@pytest.fixture(scope="session")
def flat_grid():
    """The lines of a 5 degree GPT3 grid with the same air everywhere, and the geoid 40 m up."""

    def seasonal(*means):
        return " ".join(f"{mean} 0 0 0 0" for mean in means)

    cell = f"{seasonal(101325, 285, 6, -6.5)} 40 0 {seasonal(1.2, 0.6, 3, 275, 0, 0, 0, 0)}"
    return ["% lat lon", *(f"{87.5 - 5 * row} {2.5 + 5 * column} {cell}" for row in range(36) for column in range(72))]


@pytest.fixture
def flat_gpt3(terracast, flat_grid):
    terracast.environment["TERRACAST_DATA"] = str(terracast.folder)
    terracast.write("gpt3_5.grd", flat_grid)


@pytest.fixture
def probe():
    """A header, then 200 days of six-hourly moisture at two depths, from a two-layer soil under random storms."""
    draw, shallow, deep = random.Random(1), 0.25, 0.25
    lines = ["time,sm_5cm,sm_25cm,precip,temp"]
    for step in range(800):
        rain = round(draw.expovariate(1 / 10)) if draw.random() < 0.05 else 0
        seepage = 0.1 * max(shallow - 0.22, 0)
        shallow += (0.45 - shallow) * (1 - math.exp(-rain / 30)) - seepage - 0.015 * (shallow - 0.08)
        deep += 0.4 * seepage - 0.005 * (deep - 0.15)
        day = datetime.date(2021, 3, 1) + datetime.timedelta(days=step // 4)
        readings = ",".join(f"{value + draw.gauss(0, 5e-4):.4f}" for value in (shallow, deep))
        lines.append(f"{day}T{step % 4 * 6:02}:00:00Z,{readings},{rain},{15 + step % 4}")
    return lines

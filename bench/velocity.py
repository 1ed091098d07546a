"""A fit plus a 0.1 degree grid of values, beside Verde and GMT's gpsgridder. The peers' settings are given."""

import gzip
import tempfile
from pathlib import Path

import peers
from timing import DATA, command, python, report, run


def compare(name: str, region: tuple[int, int, int, int], folder: Path) -> None:
    header, *stations = (DATA / f"velocity/tidy/{name}.csv").read_text().splitlines()
    (folder / "input.csv").write_text("\n".join([header, *stations, ""]))
    (folder / "stations.txt").write_text("".join(" ".join(line.split(",")[1:5]) + "\n" for line in stations))
    grid = "-R" + "/".join(map(str, region)), "-I0.1"
    ours = command(
        "velocity", "predict", folder / "input.csv", *grid, "--no-errors", "--no-mask", "-o", folder / "a.nc"
    )
    verde = python(*peers.verde(region), folder)
    gmt, _ = run(
        ["gmt", "gpsgridder", "stations.txt", "-fg", "-x1", *grid, "-S0.5", "-Fd8", "-Cn50%", "-Gb.nc"], folder
    )
    report(f"{name}, {len(stations)} stations, command", ours, {"Verde": verde, "gpsgridder": gmt})


def scaling(folder: Path) -> None:
    header, *stations = gzip.decompress((DATA / "velocity/tidy/global_gsrm.csv.gz").read_bytes()).decode().splitlines()
    (folder / "tenth.csv").write_text("\n".join([header, *stations[::10], ""]))
    (folder / "all.csv").write_text("\n".join([header, *stations, ""]))
    tenth, whole = (command("velocity", "predict", folder / name) for name in ("tenth.csv", "all.csv"))
    report("a tenth of global_gsrm, predicted at its stations", tenth, {f"all {len(stations)} stations": whole})


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        compare("tibet360", (74, 106, 26, 40), Path(folder))
        compare("japan", (128, 147, 30, 46), Path(folder))
        compare("china", (73, 135, 18, 54), Path(folder))
        scaling(Path(folder))

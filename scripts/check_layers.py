"""Checks that each folder of the library includes only from itself and from lower rows."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROWS = [
    {"core"},
    {"stats", "optim", "signal", "geo", "io"},
    {"learn", "gp"},
    {"forecast"},
    {"evaluate"},
    {"formats", "report"},
    {"workflows", "data"},
    {"commands"},
    {"cli"},
]
ROW_OF = {folder: row for row, folders in enumerate(ROWS) for folder in folders}


def component(path: Path) -> tuple[str, ...]:
    """The top folder; each workflow counts as a folder of its own."""
    return path.parts[: 2 if path.parts[0] == "workflows" else 1]


def violations(top: Path) -> Iterator[str]:
    for file in sorted(top.rglob("*.[ch]pp")):
        own = component(file.relative_to(top))
        if own[0] not in ROW_OF:
            yield f"{file}: the folder {own[0]} has no row in {Path(__file__).name}"
            continue
        for header in re.findall(r'^#include ["<]((?:terracast|\.\.)/[^">]+)', file.read_text(), re.M):
            other = component(Path(header.removeprefix("terracast/")))
            if other != own and ROW_OF.get(other[0], len(ROWS)) >= ROW_OF[own[0]]:
                yield f"{file}: {header} is not from a lower row"


if __name__ == "__main__":
    sys.exit("\n".join([*violations(Path("include/terracast")), *violations(Path("src"))]) or 0)

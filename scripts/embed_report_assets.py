"""Usage: embed_report_assets.py PLOTLY COASTLINES SCRIPT STYLE OUTPUT. Defines what src/report/assets.hpp declares."""

import sys
from itertools import pairwise
from pathlib import Path

import shapefile  # type: ignore[import-untyped, unused-ignore]


def text(name: str, path: str) -> str:
    content = Path(path).read_text(encoding="utf-8")
    if "</script" in content.lower():
        sys.exit(f"{path} cannot stand inside a script element")
    return f'std::string_view {name}() {{ return R"terracast({content})terracast"; }}\n'


def coastlines(path: str) -> str:
    lines = []
    for shape in shapefile.Reader(path).iterShapes():
        for first, end in pairwise([*shape.parts, len(shape.points)]):
            points = ",".join(f"{round(point[0] * 1e4)},{round(point[1] * 1e4)}" for point in shape.points[first:end])
            lines.append(f"{end - first},{points},\n")
    numbers = f"static const std::int32_t numbers[] = {{{''.join(lines)}}};"
    return f"std::span<const std::int32_t> packed_coastlines() {{ {numbers} return numbers; }}\n"


if __name__ == "__main__":
    plotly, coast, script, style, output = sys.argv[1:]
    body = text("plotly_js", plotly) + text("page_js", script) + text("page_css", style) + coastlines(coast)
    Path(output).write_text(f'#include "assets.hpp"\nnamespace terracast::report {{\n{body}}}\n', encoding="utf-8")

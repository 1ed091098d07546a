"""Usage: tidy.py JOBS FILE... Runs clang-tidy on a configured build, inside the environment.

Most of its time would go on parsing the same library headers for every file, so those are precompiled. The project's
own headers are not, and are checked as usual.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

STANDARD = """algorithm array chrono cmath cstdint deque filesystem functional limits map memory numbers numeric
optional ranges set span stdexcept string string_view utility variant vector fmt/format.h fmt/ranges.h"""
# GCC finds the environment's headers implicitly, and has flags that clang lacks.
FOR_CLANG = [
    f"-isystem{os.environ['CONDA_PREFIX']}/include",
    "-Wno-unknown-warning-option",
    "-Wno-ignored-optimization-argument",
]
FEWEST_FILES = 6  # With the same flags, for their precompiled header to pay.


def flags_by_file() -> dict[Path, tuple[str, ...]]:
    entries = json.loads(Path("build/compile_commands.json").read_text())
    words = {Path(entry["file"]): shlex.split(entry["command"]) for entry in entries}
    return {file: tuple(command[: command.index("-o")]) for file, command in words.items()}


def precompile(flags: tuple[str, ...], is_test: bool, header: Path) -> Path:
    names = [*STANDARD.split(), *(["gmock/gmock.h", "gtest/gtest.h"] if is_test else [])]
    header.write_text("".join(f"#include <{name}>\n" for name in names))
    compiled = header.with_suffix(".pch")
    subprocess.run(
        ["clang++-22", *flags[1:], *FOR_CLANG, "-fpch-instantiate-templates", header, "-o", compiled], check=True
    )
    return compiled


def main(jobs: int, files: list[Path]) -> bool:
    flags = flags_by_file()
    kinds = {file: (flags.get(file, ()), file.name.endswith("_test.cpp")) for file in files}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(jobs) as pool:
        common = [kind for kind, count in Counter(kinds.values()).items() if kind[0] and count >= FEWEST_FILES]
        compiled = {kind: precompile(*kind, Path(folder, f"{i}.hpp")) for i, kind in enumerate(common)}

        def passes(file: Path) -> bool:
            extra = FOR_CLANG + (["-include-pch", str(compiled[kinds[file]])] if kinds[file] in compiled else [])
            command = ["clang-tidy", "-p", "build", "--quiet", *(f"--extra-arg={word}" for word in extra), str(file)]
            return subprocess.run(command).returncode == 0

        return all(list(pool.map(passes, files)))


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]), [Path(name).resolve() for name in sys.argv[2:]]))

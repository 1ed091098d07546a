import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("file", "header", "allowed"),
    [
        ("src/forecast/a.cpp", "terracast/stats/b.hpp", True),
        ("src/workflows/eop/a.cpp", "terracast/workflows/eop/b.hpp", True),
        ("include/terracast/core/a.hpp", "terracast/io/b.hpp", False),
        ("src/stats/a.cpp", "terracast/io/b.hpp", False),
        ("src/stats/a.cpp", "../io/b.hpp", False),
        ("src/workflows/eop/a.cpp", "terracast/workflows/soil/b.hpp", False),
        ("src/unlisted/a.cpp", "terracast/core/b.hpp", False),
    ],
)
def test_a_folder_includes_only_from_lower_rows(root, tmp_path, file, header, allowed):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(f'#include "{header}"\n')
    done = subprocess.run([sys.executable, root / "scripts/check_layers.py"], cwd=tmp_path, capture_output=True)
    assert (done.returncode == 0) == allowed

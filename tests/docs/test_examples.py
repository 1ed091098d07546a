"""Runs the commands and the Python shown in the docs, page by page and in order, and follows the docs' links."""

import os
import re
import shutil
import subprocess
import sys

import example_files
import pytest
from built_command import ROOT, Terracast

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
# tests/scripts/test_install.py and scripts/try-packages run these.
INSTALLERS = ("rattler-build ", "micromamba ", "pip install ", "scripts/in-env .env cmake ")
PYTHON_NAMES = """
import distributed, pandas as pd, terracast as tc
probe = network = pd.read_csv("probe.csv").assign(station="A")
history, latest, air = (pd.read_csv(f"{name}.csv") for name in ("archive", "last_week", "air"))
cities = [(air, 39.9)]
local = distributed.Client(processes=False, n_workers=1, dashboard_address=None)
distributed.Client = lambda address: local
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def pages_with(language):
    return pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, language)], ids=lambda p: p.name)


@pytest.fixture(scope="module")
def originals(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    example_files.write_all(data, folder)
    return folder


@pytest.fixture
def run(originals, tmp_path):
    shutil.copytree(originals, tmp_path, dirs_exist_ok=True)
    (tmp_path / "build").symlink_to(Terracast.path.parent)
    environment = os.environ | {
        "HOME": str(tmp_path),
        "PATH": f"{Terracast.path.parent}:{os.environ['PATH']}",
        "PYTHONPATH": str(ROOT / "build/python"),
        "TERRACAST_DATA": str(tmp_path),
    }

    def run_in(*command, folder=tmp_path):
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{command[-1]}\n{done.stderr}"

    return run_in


@pages_with("sh")
def test_commands_run(page, run):
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("make "):
            run("bash", "-c", line.replace("make", "make --dry-run", 1), folder=ROOT)
        elif not line.startswith(INSTALLERS):
            run("bash", "-c", line.replace("data fetch", "data path"))  # Tests stay offline.


@pages_with("python")
def test_python_runs(page, run):
    run(sys.executable, "-c", PYTHON_NAMES + "".join(blocks(page, "python")))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"

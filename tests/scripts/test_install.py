"""`cmake --install`, and the example project built against the installed copy."""

import re
import subprocess


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_example_builds_against_a_moved_installation(terracast, root, tmp_path, pole, probe):
    run("cmake", "--install", root / "build", "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "installed")
    assert not any(str(root) in file.read_text() for file in prefix.glob("lib/cmake/terracast/*"))
    build = tmp_path / "example"
    run("cmake", "-S", root / "examples/cpp", "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build)

    terracast.path = prefix / "bin/terracast"
    printed = terracast.run("eop", "predict", terracast.write("pole.csv", pole), "--horizon", "10d").stdout
    assert run(build / "next_pole", tmp_path / "pole.csv") == printed
    path = terracast.write("probe.csv", probe[:200])
    assert len(terracast.table("series", "predict", path, "--column", "temp", "--method", "lstm", "--horizon", 1)) == 1


def test_the_recipe_has_the_projects_version(terracast, root):
    version = re.search(r"version: (\S+)", (root / "recipe/recipe.yaml").read_text())[1]
    assert terracast.run("--version").stdout == f"terracast {version}\n"

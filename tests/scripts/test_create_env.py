"""The set-up on a machine without conda, against a local stand-in for micromamba's releases."""

import functools
import hashlib
import http.server
import shutil
import subprocess
import threading

import pytest

STAND_IN = b'#!/bin/sh\nfor prefix; do :; done\nmkdir -p "$prefix" && echo "$0 $*" > "$prefix/call"\n'


@pytest.fixture
def releases(tmp_path):
    folder = tmp_path / "releases"
    folder.mkdir()
    for platform in "linux-64", "linux-aarch64":
        (folder / f"micromamba-{platform}").write_bytes(STAND_IN)
        (folder / f"micromamba-{platform}.sha256").write_text(hashlib.sha256(STAND_IN).hexdigest() + "\n")
    return folder


@pytest.fixture
def create_env(tmp_path, releases, root):
    tools = tmp_path / "bin"
    tools.mkdir()
    for name in "bash", "uname", "curl", "sha256sum", "mkdir", "chmod", "mv", "rm", "touch":
        (tools / name).symlink_to(shutil.which(name))
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=releases)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        environment = {"PATH": str(tools), "MICROMAMBA_RELEASES": f"http://127.0.0.1:{server.server_port}"}
        command = [root / "scripts/create-env", "environment.yml", "env"]
        yield lambda: subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        server.shutdown()


def test_downloads_micromamba(create_env, tmp_path):
    assert create_env().returncode == 0
    assert ".tools/micromamba env create" in (tmp_path / "env/call").read_text()


def test_prefers_a_tool_on_the_path(create_env, tmp_path):
    (tmp_path / "bin/conda").write_bytes(STAND_IN)
    (tmp_path / "bin/conda").chmod(0o755)
    assert create_env().returncode == 0
    assert "bin/conda env create" in (tmp_path / "env/call").read_text()
    assert not (tmp_path / ".tools").exists()


@pytest.mark.parametrize("spoil", [lambda path: path.unlink(), lambda path: path.write_bytes(STAND_IN[:20])])
def test_a_failed_download_says_what_to_install(create_env, releases, tmp_path, spoil):
    for path in releases.glob("*64"):
        spoil(path)
    done = create_env()
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1
    assert "install micromamba, mamba or conda" in done.stderr
    assert not list((tmp_path / ".tools").iterdir())

"""How the package behaves in an interpreter: interrupts, threads, other libraries and type checkers."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def python(root):
    def run(*arguments):
        environment = os.environ | dict.fromkeys(["PYTHONPATH", "MYPYPATH"], str(root / "build/python"))
        done = subprocess.run(
            [sys.executable, *arguments], capture_output=True, text=True, env=environment, timeout=300
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize(
    "hours_of_work",
    [
        "tc.soil.predict('probe.csv', method='tvfemd-fln', agents=1000, iterations=100000, output='out.csv')",
        "tc.FastLearningNetwork(iterations=10**9).fit(np.random.rand(500, 5), np.random.rand(500))",
    ],
)
def test_ctrl_c_from_another_thread_ends_the_work(terracast, python, probe, hours_of_work):
    """The timer fires only if the lock is free, and the interpreter exits only once the work has ended."""
    terracast.write("probe.csv", probe)
    script = f"""
import os, signal, threading, numpy as np, terracast as tc
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    {hours_of_work}
except KeyboardInterrupt:
    print(len(tc.soil.predict('probe.csv', horizon='1d')))
"""
    assert python("-c", script) == "4\n"
    assert [path.name for path in Path().iterdir()] == ["probe.csv"]


@pytest.mark.parametrize("peer", ["lightgbm", "torch"])
def test_it_works_before_and_after_pythons_own(python, peer):
    if importlib.util.find_spec(peer) is None:
        pytest.skip(f"Python's {peer} is not installed; scripts/try-packages tries it")
    script = Path(__file__).with_name("side_by_side.py")
    assert python(script, "terracast", peer, "terracast") == python(script, peer, "terracast", peer)


def test_stubs_give_each_call_its_type(python):
    Path("user.py").write_text("""
from typing import assert_type
import pandas as pd, xarray as xr, terracast as tc
assert_type(tc.eop.predict(horizon="3d", method=["auto"]), pd.DataFrame)
assert_type(tc.eop.evaluate(return_rows=True), tuple[pd.DataFrame, pd.DataFrame])
assert_type(tc.velocity.predict(pd.DataFrame(), region=(1, 2, 3, 4), spacing=0.1), xr.Dataset)
assert_type(tc.soil.fit("probe.csv"), tc.Model)
assert_type(tc.compare("rows.csv"), pd.DataFrame)
tc.velocity.pole("a.vel", unit="km")  # type: ignore[arg-type]
""")
    assert "Success" in python("-m", "mypy", "--strict", "--follow-imports=silent", "user.py")

import io
import os

import pandas as pd
import pytest


@pytest.fixture
def frame():
    """Reads lines of CSV as a user would."""

    def read(lines):
        text = lines if isinstance(lines, str) else "\n".join(lines)
        table = pd.read_csv(io.StringIO(text), float_precision="round_trip")
        for name in {"time", "cutoff"} & set(table):
            table[name] = pd.to_datetime(table[name], utc=True).dt.tz_localize(None).astype("M8[s]")
        return table

    return read


@pytest.fixture(autouse=True)
def same_surroundings(terracast, tmp_path, monkeypatch):
    """For the package and the command. The choice of BLAS kernel changes the last digits."""
    terracast.environment |= {name: value for name, value in os.environ.items() if name.startswith("OPENBLAS_")}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("TERRACAST_DATA", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)

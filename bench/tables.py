"""Reading and writing a large CSV, plain and gzipped, beside pandas."""

import gzip
import shutil
import tempfile
from pathlib import Path

import inputs
from timing import ROOT, python, report, self_timed


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        plain, packed = (
            inputs.saved(inputs.delays(200, 5000), Path(folder, "delays.csv")),
            Path(folder, "delays.csv.gz"),
        )
        with plain.open("rb") as source, gzip.open(packed, "wb", 6) as copy:
            shutil.copyfileobj(source, copy)
        for path in plain, packed:
            peer = python("import pandas", f"pandas.read_csv('{path.name}', parse_dates=['time'])", path.parent)
            ours = self_timed([ROOT / "build/read_table", path])
            report(f"{path.name}, a million rows, C++", ours, {"pandas": peer})
        setup = "import pandas; table = pandas.read_csv('delays.csv', parse_dates=['time'])"
        peer = python(setup, "table.to_csv('copy.csv', index=False)", plain.parent)
        ours = self_timed([ROOT / "build/read_table", plain, plain.with_name("copy.csv")])
        report("writing those rows, C++", ours, {"pandas": peer})

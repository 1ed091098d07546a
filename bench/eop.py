"""A whole prediction beside astropy's loading of its input, and polar-motion backtests beside NumPy and statsmodels.

Only terracast's backtests include intervals.
"""

import gzip
import sys
import tempfile

from timing import DATA, PROTOTYPES, ROOT, Cost, command, program, python, report, self_timed

SERIES = DATA / "eop/paper_series.csv"
FOLDER = PROTOTYPES / "eop"
SETUP = f"import numpy as np, auto, common, paper\ns = common.paper_series('{SERIES.parent}')[['x', 'y']]"


def backtest(origins: str, call: str) -> Cost:
    return python(SETUP, f"for o in {origins}:\n    z = s.loc[:o].values\n    {call}", FOLDER)


def whole_prediction() -> None:
    with tempfile.NamedTemporaryFile() as finals:
        finals.write(gzip.decompress((DATA / "eop/finals2000A.all.gz").read_bytes()))
        finals.flush()
        load = f"from astropy.utils import iers\niers.IERS_A.open('{finals.name}')"
        peers = {"astropy, to import and load": program(sys.executable, "-c", load)}
        report("predict a year of everything", command("eop", "predict", finals.name), peers)
        report("the same, written as finals", command("eop", "predict", finals.name, "--format", "finals"), peers)


def main() -> None:
    whole_prediction()
    ls_ar = "paper.forecast(z[-7300:], False)"
    calls = {
        "pso-ffrls-mar": "paper.forecast(z[-7300:], True, pmax=30, ff=(0.9, 30))",
        "auto": "auto.predict(z, np.arange(1, 91)), paper.forecast(z[-7300:], True, pmax=30)",
    }
    statsmodels = python(
        f"import sys, runpy, statsmodels.tsa.api\nsys.argv = ['', '{SERIES.parent}']",
        "runpy.run_path('speed_baseline.py')",
        FOLDER,
    )
    for first, every, count in (58848, 10, 182), (58848, 10, 18), (54000, 3, 1820):
        origins = f"range({first}, {first + every * count}, {every})"
        plan = "--first", first, "--every", f"{every}d", "--count", count, "--parameters", "pole"
        for method, call in calls.items():
            peers = {"NumPy": backtest(origins, call)}
            if (method, count) == ("pso-ffrls-mar", 182):
                peers["statsmodels"] = statsmodels
            library = self_timed([ROOT / "build/eop_backtest", SERIES, method, first, every, count])
            report(f"{method}, {count} cutoffs, C++", library, peers)
            report(
                f"{method} and ls-ar, {count} cutoffs, command",
                command("eop", "evaluate", SERIES, "--method", method, *plan),
                {"NumPy": backtest(origins, f"{call}, {ls_ar}")},
            )

"""Polar-motion backtests beside NumPy and statsmodels. Only terracast's include intervals."""

from timing import DATA, PROTOTYPES, ROOT, Cost, command, python, report, self_timed

SERIES = DATA / "eop/paper_series.csv"
FOLDER = PROTOTYPES / "eop"
SETUP = f"import numpy as np, auto, common, paper\ns = common.paper_series('{SERIES.parent}')[['x', 'y']]"


def backtest(origins: str, call: str) -> Cost:
    return python(SETUP, f"for o in {origins}:\n    z = s.loc[:o].values\n    {call}", FOLDER)


def main() -> None:
    ls_ar = "paper.forecast(z[-7300:], False)"
    calls = {
        "pso-ffrls-mar": "paper.forecast(z[-7300:], True, pmax=30, ff=(0.9, 30))",
        "auto": "auto.predict(z, np.arange(1, 91)), paper.forecast(z[-7300:], True, pmax=30)",
    }
    statsmodels = python(
        f"import sys, runpy, statsmodels.tsa.api\nsys.argv = ['', '{SERIES.parent}']",
        "runpy.run_path('speed_baseline.py')",
        FOLDER,
        repeats=1,
    )
    for first, every, count in (58848, 10, 182), (58848, 10, 18), (54000, 3, 1820):
        origins = f"range({first}, {first + every * count}, {every})"
        plan = "--first", first, "--every", f"{every}d", "--count", count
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

"""Usage: reproduce.py [WORKFLOW...]. Repeats each paper's experiment on public data.

Each table has the paper's figure, our version of its method, auto and the baseline. Only the polar-motion paper's data
are public, so the other papers' figures are for other stations and years.
"""

import csv
import gzip
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from timing import DATA, ROOT

Row = dict[str, str]


def evaluate(workflow: str, *arguments: object) -> list[Row]:
    words = [str(word) for word in (ROOT / "build/terracast", workflow, "evaluate", *arguments, "--quiet")]
    return list(
        csv.DictReader(subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines())
    )


def show(title: str, columns: Sequence[object], rows: Mapping[str, Sequence[float | str]]) -> None:
    print(f"\n{title}\n  {'':52}{''.join(f'{column!s:>14}' for column in columns)}")
    for name, cells in rows.items():
        print(f"  {name:52}" + "".join(f"{cell:>14}" if isinstance(cell, str) else f"{cell:14.3f}" for cell in cells))


def by_method(rows: Sequence[Row], score: str, key: str, values: Sequence[object]) -> dict[str, list[float]]:
    """A score at each value of a key; the mean, where several rows have it."""
    methods = dict.fromkeys(row["method"] for row in rows)
    return {
        method: [
            statistics.mean(float(r[score]) for r in rows if (r["method"], r[key]) == (method, str(v))) for v in values
        ]
        for method in methods
    }


def scores(rows: Sequence[Row], *names: str) -> dict[str, list[float]]:
    return {row["method"]: [float(row[name]) for name in names] for row in rows if row.get("lead") != "all"}


def eop() -> None:
    series, leads = DATA / "eop/paper_series.csv", (1, 5, 10, 30, 60, 90)
    protocol = series, "--first", "2019-12-31", "--every", "10d", "--count", 182, "--parameters", "pole"
    rows = evaluate("eop", *protocol, "--method", "auto,pso-ffrls-mar,pso-ffrls-ar,ls-mar,wd-ls-wnn", "--as-published")
    published = {
        "pso-ffrls-mar, published": [0.195, 1.378, 2.405, 5.118, 7.831, 10.569],
        "pso-ffrls-ar, published": [0.210, 1.464, 2.638, 6.682, 11.428, 16.341],
        "ls-mar, published": [0.225, 1.625, 2.706, 6.158, 9.490, 11.771],
        "ls-ar, published": [0.206, 1.490, 2.688, 6.740, 11.830, 17.401],
        "wd-ls-wnn, published": [0.009, 0.246, 1.051, 6.009, 13.935, 21.297],
    }
    title = "Polar motion (Yao et al. 2026): MAE in mas over x and y, by lead in days"
    show(title, leads, dict(sorted((published | by_method(rows, "mae", "lead", leads)).items())))
    print("\nIts eight swarm settings. For all it reports a fitness of 34.648 and 23.470, reached in one iteration.")
    sys.stdout.flush()
    subprocess.run([ROOT / "build/swarm_study", series], check=True)


def velocity() -> None:
    protocol = DATA / "velocity/tidy/tibet360.csv", "--folds", 6, "--fold", 0
    table = {"tlsc, published": [4.07, 6.20]} | by_method(
        evaluate("velocity", *protocol), "rmse", "variable", ("ve", "vn")
    )
    for clusters, published in (5, [2.11, 2.11]), (6, [2.17, 3.01]), (9, [2.14, 2.48]):
        rows = evaluate("velocity", *protocol, "--method", "klsc", "-K", clusters, "--as-published")
        table[f"K = {clusters}: klsc, published"] = published
        ours = by_method(rows, "rmse", "variable", ("ve", "vn"))
        table |= {f"K = {clusters}: {name}": cells for name, cells in ours.items() if name != "tlsc"}
    show("Velocity in Tibet, 300 stations to fit and 60 to check: RMSE in mm/yr", ("east", "north"), table)


def ztd() -> None:
    options = "--folds", 5, "--step", "2h", "--method", "auto,mgpt3,unb3m", "--as-published"
    rows = evaluate("ztd", DATA / "ztd/sirgas_2012_jan_aug.csv.gz", *options, "--gpt3-grid", DATA / "ztd/gpt3_5.grd.gz")
    published = {"mgpt3, published for Europe": [18.49, 15.60], "gpt3, implied by its gains": [35.4, 23.1]}
    table = published | scores(rows, "rmse", "mae")
    show("Zenith delay at held-out SIRGAS stations, mm", ("RMSE", "MAE"), table)


def soil() -> None:
    header, *hours = gzip.decompress((DATA / "soil/tidy/kings_creek.csv.gz").read_bytes()).decode().splitlines()
    options = "--leads", "6h", "--method", "auto,tvfemd-fln", "--optimizer", "bslo,ao,ivya,ego,pso", "--as-published"
    depths = "sm_5cm", "sm_20cm", "sm_40cm"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "window.csv"
        path.write_text("\n".join([header, *hours[: 802 * 6 - 5], ""]))
        for name, settings in ("tuned as in the paper", ()), ("not tuned", ("--bandwidth", 0.1, "--order", 26)):
            rows = [row for row in evaluate("soil", path, *options, *settings) if row["lead"] == "1"]
            table: dict[str, Sequence[float | str]] = {"published for Yunnan": ["0.006-0.459"] * 3}
            title = f"Soil moisture (Tian and Cui 2025) at Kings Creek, TVF-EMD {name}: test MAPE in %"
            show(title, depths, table | by_method(rows, "mape", "variable", depths))


def ozone() -> None:
    options = "--rule", "cn", "--lat", 30.27, "--known-weather", "--as-published"
    rows = evaluate(
        "ozone", DATA / "ozone/hangzhou_daily.csv", *options, "--method", "auto,fsop,lightgbm,lstm,informer"
    )
    table = {"fsop, published for 2017-2022": [19.65, 15.50, 0.84]} | scores(rows, "rmse", "mae", "r2")
    show("Next-day ozone in Hangzhou (Dong et al. 2024), with known weather, ug/m3", ("RMSE", "MAE", "R2"), table)


if __name__ == "__main__":
    if not DATA.is_dir():
        sys.exit(f"This needs the data sets in {DATA}.")
    experiments = {run.__name__: run for run in (eop, velocity, ztd, soil, ozone)}
    for workflow in sys.argv[1:] or experiments:
        experiments[workflow]()

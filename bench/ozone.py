"""`ozone daily` beside pandas, and auto and fsop beside LightGBM, SciPy and PyTorch. All times include reading."""

from timing import DATA, PROTOTYPES, Cost, command, python, report

FOLDER = PROTOTYPES / "ozone"
CITIES = {
    "hangzhou": (DATA / "ozone/hangzhou_daily.csv", 30.27),
    "beijing": (DATA / "ozone/beijing_hourly.csv.gz", 39.93),
}
DAILY = """
table = pd.read_csv("{table}", usecols=["time", "station", "o3"], parse_dates=["time"])
table.pivot(index="time", columns="station", values="o3").apply(mda8).round().stack().to_csv()
"""
LOAD = """
s, nine, past, today = data.load("{folder}", "{city}")
(train, test), y = data.split(s), s.to_numpy(float)
"""
SETUP = {
    "auto": "import best, data",
    "fsop": "import data, fsop, torch; torch.optim.AdamW(torch.nn.Linear(1, 1).parameters())",
}
WORK = {
    "auto": "best.forecast(past.join(today), y, train, test, 160)",
    "fsop": """
X, half, most = nine.ffill().fillna(nine.iloc[train].mean()).to_numpy(float), len(train) // 2, 3 * len(train) // 4
for learner in fsop.boost, fsop.network(fsop.Lstm), fsop.network(fsop.Informer):
    for known, unknown in (train[:half], train[half:most]), (train[:most], train[most:]), (train, test):
        learner(X, y, known, unknown)
""",
}


def main() -> None:
    table = CITIES["beijing"][0]
    peer = python("import pandas as pd; from mda8 import mda8", DAILY.format(table=table), FOLDER)
    peers = {"pandas": peer, "pandas, with its imports": Cost(peer.whole, peer.megabytes)}
    report("daily, 12 stations for 4 years, command", command("ozone", "daily", table, "--rule", "cn"), peers)
    for city, (table, lat) in CITIES.items():
        for method, work in WORK.items():
            options = ["--rule", "cn", "--lat", lat, "--method", method, "--tune", 0, "--known-weather"]
            peer = python(SETUP[method], LOAD.format(folder=DATA / "ozone", city=city) + work, FOLDER)
            report(f"{method}, {city}, command", command("ozone", "evaluate", table, *options), {"Python": peer})

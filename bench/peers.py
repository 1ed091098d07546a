"""What users run today, as (imports and warm-up, work). The work reads `input.csv`, or for ozone `input_daily.csv`."""

from timing import PROTOTYPES

type Script = tuple[str, str]

TABLES = "import warnings, numpy as np, pandas as pd\nwarnings.simplefilter('ignore')\n"

STATSMODELS: Script = (
    TABLES + "from statsmodels.tsa.api import VAR",
    """
z = pd.read_csv("input.csv", parse_dates=["time"])[["x", "y"]].to_numpy()[-7300:]
t = np.arange(len(z) + 365)
A = np.column_stack([t**0, t, *(f(2 * np.pi * t / p) for p in (433, 365.25, 182.62) for f in (np.sin, np.cos))])
rest = z - A[: len(z)] @ np.linalg.lstsq(A[: len(z)], z)[0]
VAR(rest).fit(maxlags=30, ic="bic", trend="n").forecast_interval(rest[-30:], 365)
""",
)

VERDE_SETUP = (
    TABLES
    + """
import verde as vd
def fit_and_predict(d, lon, lat):
    scale = 111e3 * np.cos(np.radians(d.lat.mean()))
    model = vd.Chain([("trend", vd.Vector([vd.Trend(1), vd.Trend(1)])),
                      ("spline", vd.Vector([vd.Spline(damping=1e-7), vd.Spline(damping=1e-7)]))])
    model.fit((d.lon.values * scale, d.lat.values * 111e3), (d.ve.values, d.vn.values))
    return model.predict((lon * scale, lat * 111e3))
fit_and_predict(pd.read_csv("input.csv", nrows=20), np.zeros(9), np.zeros(9))
"""
)


def verde(region: tuple[int, int, int, int]) -> Script:
    return VERDE_SETUP, f"fit_and_predict(pd.read_csv('input.csv'), *vd.grid_coordinates({region}, spacing=0.1))"


KRIGING: Script = (
    TABLES + "from sklearn.gaussian_process import GaussianProcessRegressor, kernels as k",
    """
d = pd.read_csv("input.csv", parse_dates=["time"])
d = d[d.time == d.time.max()]
model = GaussianProcessRegressor(k.ConstantKernel() * k.Matern() + k.WhiteKernel(), normalize_y=True)
model.fit(d[["lon", "lat"]].to_numpy(), d.ztd).predict(np.mgrid[0:20:201j, 40:55:151j].reshape(2, -1).T, True)
""",
)


def statsforecast(columns: list[str], season: int, steps: int) -> Script:
    """AutoETS with intervals, for each station and column."""
    setup = f"""
from statsforecast.models import AutoETS
def forecast(y):
    return AutoETS(season_length={season}).forecast(np.array(y), {steps}, level=[95])
forecast(2 + np.random.default_rng(1).random(100))
"""
    work = f"""
d = pd.read_csv("input.csv", parse_dates=["time"])
for _, rows in d.groupby("station") if "station" in d else [("", d)]:
    for column in {columns}:
        forecast(rows[column])
"""
    return TABLES + setup, work


OZONE: Script = (
    f"import sys\nsys.path.append({str(PROTOTYPES / 'ozone')!r})\nimport best, data",
    """
s, _, past, today = data.load(".", "input", (30, 160, None))
best.forecast(past.join(today), s.to_numpy(float), *data.split(s), 160)
""",
)

PANDAS: Script = TABLES, "pd.read_csv('input.csv', parse_dates=['time']).to_csv('peer.csv', index=False)"

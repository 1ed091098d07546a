"""The library's numerical functions, on NumPy arrays."""

import datetime
import functools
import os
from collections.abc import Callable
from typing import Literal, NamedTuple, SupportsFloat

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Floats, check_search, vector, within
from ._errors import InputError
from ._files import StrPath
from ._interrupt import interruptible
from ._run import Call, run

type Optimizer = Literal["pso", "bslo", "ao", "ivya", "ego", "sparrow"]
type Times = ArrayLike | datetime.date


def tvfemd(signal: ArrayLike, *, bandwidth: float = 0.1, order: int = 26, most_components: int = 50) -> Floats:
    """Empirical mode decomposition with a time-varying filter (Li, Li and Mo 2017).

    Returns one column for each component, fastest first; they sum to the signal, which must be evenly spaced and have
    at least 16 samples. Every value depends on the whole signal, so do not train a forecast on them.
    Sifting stops below the relative `bandwidth`, and `order` is that of the filter's B-splines.
    """
    samples = vector(signal, "signal")
    return interruptible(lambda: _core.tvfemd(samples, bandwidth, order, most_components))


class Optimum(NamedTuple):
    """The best point of a search. `history` has the best value after the start and after each iteration."""

    point: Floats
    value: float
    evaluations: int
    history: Floats


def minimize(
    objective: Callable[[Floats], SupportsFloat],
    lower: ArrayLike,
    upper: ArrayLike,
    *,
    optimizer: Optimizer = "pso",
    agents: int = 30,
    iterations: int = 100,
    most_evaluations: int | None = None,
    seed: int = 1,
) -> Optimum:
    """Searches the box from `lower` to `upper` with a population optimiser.

    A value that is not finite counts as infinitely bad, and an exception of the objective ends the search.
    `ivya`, `ego` and `sparrow` are drawn to the origin, and `ivya` assumes a positive objective.
    """
    check_search(agents, iterations, seed)
    box = vector(lower, "lower").tolist(), vector(upper, "upper").tolist()
    return Optimum(*_core.minimize(objective, *box, optimizer, agents, iterations, most_evaluations, seed))


def gpt3(
    *,
    lon: ArrayLike,
    lat: ArrayLike,
    height: ArrayLike,
    time: Times,
    orthometric: bool = False,
    static: bool = False,
    grid: StrPath | None = None,
) -> dict[str, Floats]:
    """Global Pressure and Temperature 3 (Landskron and Boehm 2018), at places and times that broadcast together.

    Angles are degrees, and times UTC unless they have a zone. Heights are metres above the ellipsoid, or with
    `orthometric` above sea level. `static` leaves out the seasons. The grid is by default the finest installed:
    see `terracast.data.fetch`.

    Returns `ztd`, `zhd`, `zwd` (mm), `pressure`, `vapour_pressure` (hPa), `temp` (deg C), `tm` (K), `lapse_rate`
    (K/km), `lambda`, `undulation` (m), the VMF3 coefficients `ah` and `aw`, and the gradients `gn_h`, `ge_h`, `gn_w`
    and `ge_w` (mm).
    """
    path = os.path.abspath(grid or _installed_grid())
    return _air(_gpt3_model(path, os.stat(path).st_mtime_ns, not static), lon, lat, height, time, orthometric)


def unb3m(*, lat: ArrayLike, height: ArrayLike, time: Times) -> dict[str, Floats]:
    """UNB3m (Leandro, Santos and Langley 2006), at places and times that broadcast together.

    Latitudes are degrees, heights metres above sea level, and times UTC unless they have a zone.
    Returns `ztd`, `zhd`, `zwd` (mm), `pressure`, `vapour_pressure` (hPa), `temp` (deg C) and `tm` (K).
    """
    return _air(_core.Unb3m(), 0, lat, height, time, orthometric=True)


def _installed_grid() -> str:
    for name in ("gpt3_1", "gpt3_5"):
        found = run(Call("data", "path", {"name": name}))
        if not found.error:
            return str(found.answer[0])
    raise InputError("no GPT3 grid is installed; give grid, or call terracast.data.fetch('gpt3_5')")


@functools.lru_cache(2)
def _gpt3_model(path: str, _modified: int, seasonal: bool) -> _core.Gpt3:
    return _core.Gpt3(os.fsencode(path), seasonal)


def _seconds(time: Times) -> NDArray[np.int64]:
    given = np.asarray(time)
    if given.dtype.kind in "fiub":
        raise InputError("time takes dates, datetimes or ISO 8601 text, not numbers")
    if given.dtype.kind != "M":
        parsed = pd.to_datetime(given.ravel(), utc=True, format="ISO8601")
        given = parsed.tz_localize(None).to_numpy().reshape(given.shape)
    if np.isnat(given).any():
        raise InputError("time has a missing value")
    return given.astype("M8[s]").astype(np.int64)


def _air(
    model: _core.Climatology, lon: ArrayLike, lat: ArrayLike, height: ArrayLike, time: Times, orthometric: bool
) -> dict[str, Floats]:
    *place, seconds = np.broadcast_arrays(
        within(lon, "lon", -360, 360), within(lat, "lat", -90, 90), within(height, "height", -500, 9000), _seconds(time)
    )
    places = np.stack([coordinate.ravel() for coordinate in place]).T
    columns = interruptible(lambda: model.at(places, np.ascontiguousarray(seconds.ravel()), orthometric))
    return {column["name"]: column["numbers"].reshape(seconds.shape) for column in columns}


class DailyMaxima(NamedTuple):
    """For each day: the maximum in ug/m3 (NaN with no valid window), the valid windows, and whether the day counts."""

    o3: Floats
    windows: NDArray[np.int64]
    valid: NDArray[np.bool_]


def mda8(hours: ArrayLike, rule: Literal["cn", "us", "eu"]) -> DailyMaxima:
    """Each day's maximum 8-hour mean of ozone, under the Chinese, US or EU rule.

    `hours` are consecutive hourly means in ug/m3, from a midnight in local standard time, with NaN for gaps.
    The maxima are unrounded, except that the US rule truncates to whole ppb on the way.
    """
    days = _core.daily_maxima(vector(hours, "hours", gaps=True), rule)
    return DailyMaxima(days[:, 0], days[:, 1].astype(np.int64), days[:, 2] == 1)

"""Spreads a command over a Dask cluster. Dask schedules the tasks, and repeats those of a worker that is lost."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from ._errors import InputError
from ._options import options_of
from ._pooling import pool
from ._run import Call, Outcome, run
from ._stations import READING_OPTIONS, read_stations
from ._tables import Table

if TYPE_CHECKING:
    from distributed import Client

BY_STATION = {("soil", "predict"), ("soil", "evaluate"), ("series", "predict"), ("series", "evaluate")}
BY_TILE = {("velocity", "predict"), ("ztd", "predict")}
BY_ORIGIN = {("eop", "evaluate")}
SPREAD_OVER = (
    dict.fromkeys(BY_STATION, "stations") | dict.fromkeys(BY_TILE, "grid") | dict.fromkeys(BY_ORIGIN, "cutoffs")
)


def spread(call: Call, client: "Client") -> tuple[Outcome, dict[str, str] | None]:
    """The outcome of the whole job, and for stations those that failed, with the reasons."""
    for name in ("output", "report", "filter"):
        if name in call.keywords:
            raise InputError(f"{name} does not go with client, since no process holds the whole job")
    options = options_of(call.workflow, call.name)
    keywords = {"threads": 1} | call.keywords  # Dask runs a task on each core.
    for name, value in keywords.items():
        if options[name].is_file:
            items = [_anywhere(item) for item in options[name].items(value)]
            keywords[name] = items if options[name].is_list else items[0]
    call = replace(call, keywords=keywords, with_rows=call.name == "evaluate")
    if (call.workflow, call.name) in BY_STATION:
        return _by_station(call, client)
    if (call.workflow, call.name) in BY_TILE and "spacing" not in keywords:
        raise InputError("client spreads a grid; give region and spacing, or leave client out")
    return _in_parts(call, client), None


def _anywhere(source: Any) -> Any:
    """Workers have a current folder of their own."""
    return os.path.abspath(source) if isinstance(source, str | os.PathLike) and os.path.exists(source) else source


def _gather(client: "Client", task: Any, calls: Sequence[Call]) -> list[Outcome]:
    """Each call's outcome. One that keeps killing workers, or fails in any other way, has an error."""
    from distributed import wait

    futures = [client.submit(task, _Opaque(call), pure=False) for call in calls]
    try:
        wait(futures)
        done = iter(client.gather([future for future in futures if future.status != "error"]))
        return [Outcome(error=future.exception()) if future.status == "error" else next(done) for future in futures]
    finally:
        client.cancel(futures)


class _Opaque:
    """Keeps Dask from searching a call for tasks, and from rebuilding it."""

    def __init__(self, call: Call) -> None:
        self.call = call


def _whole(given: _Opaque) -> Outcome:
    return run(given.call)


def _band(given: _Opaque) -> Outcome:
    """Returns only the latitudes that this part computed."""
    outcome = run(given.call)
    if not outcome.error:
        index, count = given.call.part
        size = outcome.answer.sizes["lat"]
        outcome.answer = outcome.answer.isel(lat=slice(size * index // count, size * (index + 1) // count))
    return outcome


def _distinct(notices: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(notice for some in notices for notice in some))


def _in_parts(call: Call, client: "Client") -> Outcome:
    """Each part repeats the fit, or the calibration of its first cutoff, so there is only one for each core."""
    count = max(1, sum(client.nthreads().values()) // max(1, call.keywords["threads"]))
    is_grid = (call.workflow, call.name) in BY_TILE
    parts = _gather(client, _band if is_grid else _whole, [replace(call, part=(i, count)) for i in range(count)])
    notices = _distinct(part.notices for part in parts)
    if failure := next((part.error for part in parts if part.error), None):
        return Outcome(notices=notices, error=failure)
    if is_grid:
        import xarray as xr

        return Outcome(xr.concat([part.answer for part in parts], "lat"), notices=notices)
    parts = [part for part in parts if part.rows and len(part.rows.values)]
    if not any(len(part.answer.values) for part in parts):
        raise InputError("there is nothing to score: no prediction has an observation")
    return replace(pool(call.workflow, parts), notices=notices, provenance=parts[0].provenance)


def _by_station(call: Call, client: "Client") -> tuple[Outcome, dict[str, str]]:
    if "input" not in call.keywords:
        raise InputError("client spreads the stations of the input; give input, or leave client out")
    tidy, failed = read_stations(call)
    if tidy.error:
        return tidy, {}
    table: pd.DataFrame = tidy.answer.values
    stations = dict(iter(table.groupby("station", sort=False))) if "station" in table else {"": table}
    keywords = {name: value for name, value in call.keywords.items() if name not in READING_OPTIONS}
    if "unit" in options_of(call.workflow, call.name):
        keywords["unit"] = "m3/m3"
    calls = [replace(call, keywords=keywords | {"input": rows}) for rows in stations.values()]
    outcomes = dict(zip(stations, _gather(client, _whole, calls), strict=True))

    notices = _distinct([tidy.notices, *(outcome.notices for outcome in outcomes.values())])
    done = [outcome for outcome in outcomes.values() if not outcome.error]
    if not done:
        return replace(next(iter(outcomes.values())), notices=notices), {}
    failed |= {str(station): str(outcome.error) for station, outcome in outcomes.items() if outcome.error}
    if call.name == "evaluate":
        return replace(pool(call.workflow, done, by_station=len(stations) > 1), notices=notices), failed
    return Outcome(Table.stacked([outcome.answer for outcome in done]), notices=notices), failed

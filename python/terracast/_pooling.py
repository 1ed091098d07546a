"""Joins the parts of a backtest. The library scores their unrounded rows, as it does in one process."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from . import _core
from ._errors import InputError
from ._run import Outcome
from ._tables import Table, cells_of

# The baseline, and the factor from the rows' unit to the scores'.
_SCORING = {"eop": ("ls-ar", 1000), "soil": ("persistence", 100), "series": ("persistence", 1)}
_UNSCALED = {"soil": {"storage": "mm"}}


def pool(workflow: str, parts: Sequence[Outcome], by_station: bool = False) -> Outcome:
    tables = [part.rows for part in parts if part.rows]
    _check_steps(tables)
    rows = Table.stacked(tables)
    rows.values = _by_trial(rows.values, by_method=workflow != "eop")
    own = Table.stacked([part.answer for part in parts])
    baseline, scale = _SCORING[workflow]
    scores = Table.of(
        _core.score(
            {name: cells_of(rows.values[name]) for name in rows.values.columns if name not in ("cutoff", "time")},
            baseline,
            sorted({int(lead) for lead in own.values["lead"].dropna()}),
            scale,
            _UNSCALED.get(workflow, {}),
            by_station,
            "r2" in own.values,
        )
    ).values
    scores["unit"] = scores["variable"].map(own.values.groupby("variable")["unit"].first())
    if training := [name for name in own.values if name not in scores]:
        keys = ["method", "variable", "lead"]
        if by_station:
            keys.append("station")
            stations = [table.values["station"].iloc[0] for table in tables]
            own.values["station"] = np.repeat(stations, [len(part.answer.values) for part in parts])
        scores = scores.merge(own.values[keys + training], "left", keys)
    return Outcome(Table(scores, own.decimals, own.empty_texts), rows)


def _by_trial(rows: pd.DataFrame, by_method: bool) -> pd.DataFrame:
    """In the order of one process: each method's rows of a variable together."""
    keys = [rows.groupby(["method", "variable"], sort=False).ngroup().to_numpy()]
    if by_method:
        keys.append(pd.factorize(rows["method"])[0])
    return rows.take(np.lexsort(keys)).reset_index(drop=True)


def _check_steps(tables: Sequence[Table]) -> None:
    """Leads count steps, so they pool only if the parts share one. Months differ by less than the margin."""
    firsts = [table.values.iloc[0] for table in tables]
    steps = [(row["time"] - row["cutoff"]) / row["lead"] for row in firsts]
    if max(steps) > 1.15 * min(steps):
        raise InputError(f"the stations have steps from {min(steps)} to {max(steps)}; choose one with step")

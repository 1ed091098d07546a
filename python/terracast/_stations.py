"""Reads a network's inputs into one tidy table, leaving out those that cannot be read."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from ._options import options_of
from ._run import Call, Outcome, run
from ._tables import with_index

# What the tidy table has already taken into account.
READING_OPTIONS = {"input", "columns", "unit"}


def read_stations(call: Call) -> tuple[Outcome, dict[str, str]]:
    """The outcome of `convert`, which joins the inputs as any command does, and the inputs that it refused."""
    options = options_of(call.workflow, "convert")
    keywords = {name: value for name, value in call.keywords.items() if name in options}

    def convert(sources: list[Any]) -> Outcome:
        return run(Call(call.workflow, "convert", keywords | {"input": sources}))

    whole = convert(keywords["input"])
    if not whole.error:
        return whole, {}
    readable, failed = [], {}
    for name, source in _pieces(keywords["input"]):
        if error := convert([source]).error:
            failed[name] = str(error)
        else:
            readable.append(source)
    return (convert(readable), failed) if readable else (whole, {})


def _pieces(sources: list[Any]) -> Iterator[tuple[str, Any]]:
    """Each file, and each station of a DataFrame, with a name for it."""
    for index, source in enumerate(sources):
        if not isinstance(source, pd.DataFrame | pd.Series):
            yield str(source), source
        elif "station" in (table := with_index(source)):
            yield from ((str(name), rows) for name, rows in table.groupby("station", sort=False, dropna=False))
        else:
            yield f"input[{index}]", source

"""The library's tables and grids as pandas and xarray objects, and DataFrames as files for its readers."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _core

if TYPE_CHECKING:
    import xarray as xr

type Columns = Sequence[Mapping[str, Any]]
type Cells = NDArray[np.float64] | tuple[NDArray[np.int64], list[str]]


@dataclass
class Table:
    """Unrounded values, with how the command would write them."""

    values: pd.DataFrame
    decimals: dict[str, int]
    empty_texts: dict[str, str]

    @classmethod
    def of(cls, columns: Columns) -> Self:
        return cls(
            pd.DataFrame({column["name"]: _array(column) for column in columns}, copy=False),
            {column["name"]: column["decimals"] for column in columns if column["decimals"] is not None},
            {column["name"]: column["empty_text"] for column in columns if column["empty_text"]},
        )

    @classmethod
    def stacked(cls, tables: Sequence[Self]) -> Self:
        """The rows of all, with the most decimals that any has."""
        return cls(
            pd.concat([table.values for table in tables], ignore_index=True),
            dict(sorted(pair for table in tables for pair in table.decimals.items())),
            {name: text for table in tables for name, text in table.empty_texts.items()},
        )

    def as_written(self) -> pd.DataFrame:
        """The command's numbers: rounded as in its CSV, with counts as integers."""
        return pd.DataFrame({name: self._written(name) for name in self.values.columns}, copy=False)

    def _written(self, name: str) -> Any:
        column = self.values[name]
        if column.dtype != np.float64:
            return column
        values = np.ascontiguousarray(column)
        if name in self.decimals:
            values = _core.rounded(values, self.decimals[name])
        is_count = name not in self.decimals and name in _COUNTS
        if name in self.empty_texts:
            kind = int if is_count else float
            return pd.Series([self.empty_texts[name] if np.isnan(v) else kind(v) for v in values], dtype=object)
        return values.astype(np.int64) if is_count and (values == np.trunc(values)).all() else values


# The library holds every number as a double.
_COUNTS = {"lead", "n", "row", "fold", "year", "windows", "cluster", "k"}


def _array(column: Mapping[str, Any]) -> Any:
    if "seconds" in column:
        return column["seconds"].view("datetime64[s]")
    if "codes" in column:
        return pd.array(column["levels"], dtype=str).take(column["codes"])
    return column["numbers"]


def to_dataset(fields: Mapping[str, Any], history: str) -> "xr.Dataset":
    """With the names, attributes and unrounded values of the command's NetCDF."""
    import xarray as xr  # Only grids need it, and it is slow to import.

    def axis(name: str, standard: str, units: str, letter: str) -> Any:
        return name, fields[name], {"long_name": standard, "standard_name": standard, "units": units, "axis": letter}

    def layer(column: Mapping[str, Any]) -> Any:
        values = column["numbers"].reshape(len(fields["lat"]), len(fields["lon"]))
        return ("lat", "lon"), values, {"long_name": column["meaning"], "units": column["unit"]}

    return xr.Dataset(
        {column["name"]: layer(column) for column in fields["layers"]},
        {"lon": axis("lon", "longitude", "degrees_east", "X"), "lat": axis("lat", "latitude", "degrees_north", "Y")},
        {"Conventions": "CF-1.7", "title": fields["title"], "history": history},
    )


def with_index(frame: "pd.DataFrame | pd.Series[Any]") -> pd.DataFrame:
    """An index that has a name, or holds times, becomes a column."""
    table = pd.DataFrame(frame)
    if isinstance(table.index, pd.DatetimeIndex) and table.index.name is None and "time" not in table:
        table = table.rename_axis("time")
    levels = [name for name in table.index.names if name is not None and name not in table]
    return table.reset_index(levels) if levels else table


def cells_of(column: "pd.Series[Any]") -> Cells:
    """Numbers, or each row's position in a list of texts."""
    if column.dtype.kind in "iu" or str(column.dtype).lower() == "float64":
        return np.ascontiguousarray(column.to_numpy(np.float64, na_value=np.nan))
    codes, values = pd.factorize(column)
    if isinstance(values, pd.DatetimeIndex):
        texts = _time_texts(values)
    else:  # Through NumPy, a float32 keeps its short spelling.
        texts = [str(value) for value in np.asarray(values)]
    return np.where(codes < 0, len(texts), codes), [*texts, ""]


def _time_texts(times: pd.DatetimeIndex) -> list[str]:
    """Times without a zone stay so, which lets ozone take them as local."""
    wall = times.tz_localize(None).to_numpy()
    units = ("D", "s") if times.tz is None else ("s",)
    shortest = next((coarse for unit in units if ((coarse := wall.astype(f"M8[{unit}]")) == wall).all()), wall)
    texts: list[str] = np.datetime_as_string(shortest).tolist()
    if times.tz is None:
        return texts
    offsets = ((wall - times.tz_convert(None).to_numpy()) // np.timedelta64(1, "m")).tolist()
    zones = {m: f"{'-' if m < 0 else '+'}{abs(m) // 60:02}:{abs(m) % 60:02}" if m else "Z" for m in set(offsets)}
    return [text + zones[offset] for text, offset in zip(texts, offsets, strict=True)]


def _quoted(text: str) -> str:
    is_plain = not text.startswith("#") and not any(mark in text for mark in ',;|\t"\r\n')
    return text if is_plain else '"' + text.replace('"', '""') + '"'


def write_frame(frame: "pd.DataFrame | pd.Series[Any]", path: Path) -> None:
    """Writes CSV with every digit, so that a DataFrame meets the same names, units and checks as a file."""
    table = with_index(frame)
    columns: list[Cells] = []
    for _, column in table.items():
        cells = cells_of(column)
        if isinstance(cells, tuple) and column.dtype.kind != "M":
            cells = cells[0], [_quoted(text) for text in cells[1]]
        columns.append(cells)
    _core.write_cells(os.fsencode(path), ",".join(_quoted(str(name)) for name in table), columns)

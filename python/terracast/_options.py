"""The commands' options, as the library declares them, and Python values in their spelling."""

import datetime
import functools
import keyword
import os
import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from . import _core
from ._files import Model
from ._tables import write_frame


@dataclass(frozen=True)
class Option:
    name: str
    help: str
    placeholder: str  # Empty for a switch.
    flags: list[str]
    defaults: list[str]
    choices: list[str]
    range: tuple[float, float] | None
    is_list: bool
    is_positional: bool
    is_required: bool
    is_file: bool

    @property
    def keyword(self) -> str:
        return f"{self.name}_" if keyword.iskeyword(self.name) else self.name

    def items(self, value: Any) -> list[Any]:
        """The values of a list option, or the one value of another."""
        if not self.is_list or isinstance(value, str | bytes | pd.DataFrame) or not isinstance(value, Iterable):
            return [value]
        if isinstance(value, Mapping) and not self.is_file:
            return [f"{ours}={theirs}" for ours, theirs in value.items()]
        is_table = isinstance(value, pd.Series) and self.is_file and value.dtype.kind in "fiu"
        return [value] if is_table or isinstance(value, Mapping) else list(value)


@functools.cache
def options_of(workflow: str, name: str) -> dict[str, Option]:
    """By keyword."""
    options = [Option(**fields) for fields in _core.options(workflow, name)]
    return {option.keyword: option for option in options}


def spell(value: Any) -> str:
    """The value as it would be typed in a shell."""
    match value:
        case bool() | np.bool_():
            return str(value).lower()
        case datetime.timedelta() | np.timedelta64():
            return f"{pd.Timedelta(value).total_seconds():.15g}s"
        case datetime.date():
            return value.isoformat()
        case np.datetime64():
            return str(value.astype("M8[s]") if np.datetime_data(value.dtype)[0].endswith("s") else value)
        case str() | int() | float() | np.number() | datetime.tzinfo():
            return str(value)
        case tuple() | list() | np.ndarray():
            return "/".join(map(spell, value))
        case os.PathLike():
            return os.fsdecode(value)
    raise TypeError(f"a {type(value).__name__} is no value for it")


class Arguments:
    """A call's keywords in the library's spelling. Inputs held in memory become files in a folder."""

    def __init__(self, options: Mapping[str, Option], keywords: Mapping[str, Any], folder: Path) -> None:
        self._folder = folder
        self._encoding = keywords.get("encoding")
        self._keywords = {flag: option.keyword for option in options.values() for flag in option.flags}
        self.settings: dict[str, list[bytes]] = {}
        for name, value in keywords.items():
            option, items = options[name], options[name].items(value)
            names = [f"{name}[{i}]" for i in range(len(items))] if len(items) > 1 else [name]
            if not items:  # Such as a glob that matched nothing, which must not bring in the default.
                raise _core.InputError(f"{name} is empty")
            try:
                texts = [
                    self._path(*pair) if option.is_file else spell(pair[0]) for pair in zip(items, names, strict=True)
                ]
            except TypeError as error:
                raise TypeError(f"{name}: {error}") from None
            self.settings[option.name] = [os.fsencode(text) for text in texts]

    def _path(self, value: Any, name: str) -> str:
        path = self._folder / name
        if isinstance(value, pd.DataFrame | pd.Series):
            write_frame(value, path)
            if self._encoding:  # It is meant for the files beside this one, but applies to all.
                path.write_text(path.read_text("utf-8"), self._encoding)
        elif isinstance(value, Model):
            path.write_bytes(value.data)
        elif (xarray := sys.modules.get("xarray")) and isinstance(value, xarray.DataArray | xarray.Dataset):
            value.to_netcdf(path)
        elif isinstance(value, tuple | list):
            raise TypeError("it takes one file")
        else:
            return os.path.expanduser(spell(value))
        return str(path)

    def reword(self, message: str) -> str:
        """A message of the command, with keywords for its flags and positions in a DataFrame for lines."""
        line = re.escape(str(self._folder)) + r"/((?!model\b)[\w\[\]]+):(\d+)"
        message = re.sub(line, lambda m: f"{m[1]}, row {int(m[2]) - 2}" if m[2] != "1" else m[1], message)
        flag = r"(?<![\w/.'-])(--?[A-Za-z][a-z\d-]*|[A-Z]{3,}(?= is required))(?![\w/])"
        return re.sub(flag, lambda m: self._keywords.get(m[0], m[0]), message.replace(f"{self._folder}/", ""))

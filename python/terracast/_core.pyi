"""The extension module. A column is a dict: see `to_columns` in the bindings."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, SupportsFloat

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats
from ._tables import Cells, Columns

type _Scales = tuple[list[float], float, float]

class InputError(ValueError): ...

class Stop:
    def request(self) -> None: ...
    def watch[T](self, work: Callable[[], T], /) -> T: ...

def version() -> str: ...
def catalogue() -> list[tuple[str, str, list[tuple[str, str, str]]]]: ...
def options(workflow: str, name: str) -> list[dict[str, Any]]: ...
def run(
    workflow: str,
    name: str,
    settings: Mapping[str, Sequence[bytes]],
    folder: bytes,
    write: bool,
    with_rows: bool,
    part: tuple[int, int],
    notices: list[str],
) -> dict[str, Any]: ...
def write_cells(path: bytes, header: str, columns: Sequence[Cells]) -> None: ...
def score(
    rows: Mapping[str, Cells],
    baseline: str,
    leads: Sequence[int],
    scale: float,
    unscaled: Mapping[str, str],
    by_station: bool,
    with_fit: bool,
) -> Columns: ...
def rounded(values: Floats, decimals: int) -> Floats: ...
def tvfemd(signal: Floats, bandwidth: float, order: int, most_components: int, /) -> Floats: ...
def minimize(
    objective: Callable[[Floats], SupportsFloat],
    lower: Sequence[float],
    upper: Sequence[float],
    optimizer: str,
    agents: int,
    iterations: int,
    most_evaluations: int | None,
    seed: int,
) -> tuple[Floats, float, int, Floats]: ...
def fit_network(
    inputs: Floats, targets: Floats, penalty: float, optimizer: str, agents: int, iterations: int, seed: int, /
) -> tuple[Floats, Floats, Floats]: ...
def run_network(hidden: Floats, output: Floats, inputs: Floats, /) -> Floats: ...
def daily_maxima(hours: Floats, rule: str, /) -> Floats: ...

class Climatology:
    def at(self, places: Floats, seconds: NDArray[np.int64], orthometric: bool) -> Columns: ...

class Unb3m(Climatology): ...

class Gpt3(Climatology):
    def __init__(self, path: bytes, seasonal: bool, /) -> None: ...

class Regression:
    def __init__(self, shape: str, inputs: Floats, targets: Floats, scales: _Scales, /) -> None: ...
    @staticmethod
    def fit_scales(shape: str, inputs: Floats, targets: Floats, /) -> _Scales: ...
    def predict(self, points: Floats, with_deviation: bool, /) -> tuple[Floats, Floats]: ...

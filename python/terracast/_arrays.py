"""Checks and lays out the arrays that go to the library."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError

type Floats = NDArray[np.float64]


def floats(values: ArrayLike, name: str, gaps: bool = False) -> Floats:
    """Masked values count as gaps."""
    array: Floats = np.ma.filled(np.ma.asarray(values, np.float64), np.nan)
    if (np.isinf(array) if gaps else ~np.isfinite(array)).any():
        raise InputError(f"{name} has a value that is {'infinite' if gaps else 'missing or infinite'}")
    return array


def vector(values: ArrayLike, name: str, gaps: bool = False) -> Floats:
    array = floats(values, name, gaps)
    if array.ndim != 1:
        raise InputError(f"{name} must have one dimension, not the shape {array.shape}")
    return np.ascontiguousarray(array)


def matrix(values: ArrayLike, name: str) -> Floats:
    """One row for each case. A vector is one column."""
    array = floats(values, name)
    if array.ndim not in (1, 2):
        raise InputError(f"{name} must have one or two dimensions, not the shape {array.shape}")
    return np.asfortranarray(array[:, None] if array.ndim == 1 else array)


def within(values: ArrayLike, name: str, low: float, high: float) -> Floats:
    array = floats(values, name)
    if (outside := array[(array < low) | (array > high)]).size:
        raise InputError(f"{name}: {outside[0]:g} is not from {low:g} to {high:g}")
    return array


def check_search(agents: int, iterations: int, seed: int) -> None:
    within(agents, "agents", 1, 1e6)
    within(iterations, "iterations", 0, 1e9)
    within(seed, "seed", 0, 2**63)

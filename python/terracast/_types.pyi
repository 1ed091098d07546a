"""The kinds of value that options take, for the stubs."""

import datetime
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ._files import StrPath

type Source = StrPath | pd.DataFrame | pd.Series[Any]
type Time = str | float | datetime.date | np.datetime64
type Duration = str | datetime.timedelta | np.timedelta64
type Slashed = str | float | Sequence[Time]  # (74, 106, 26, 40) is 74/106/26/40.

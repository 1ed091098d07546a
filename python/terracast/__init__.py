"""Predictions of the Earth from real observations, with calibrated intervals.

Every command is a function with the same options as keywords: `terracast eop predict --horizon 90d` is
`terracast.eop.predict(horizon="90d")`. Inputs are paths or DataFrames. Tables come back as DataFrames, and grids as
xarray Datasets.
"""

from . import _core
from ._commands import *  # noqa: F403
from ._errors import InputError as InputError
from ._errors import Notice as Notice
from ._errors import StationFailed as StationFailed
from ._files import Model as Model
from ._files import Report as Report
from ._learners import FastLearningNetwork as FastLearningNetwork
from ._learners import GaussianProcess as GaussianProcess
from ._parts import DailyMaxima as DailyMaxima
from ._parts import Optimum as Optimum
from ._parts import gpt3 as gpt3
from ._parts import mda8 as mda8
from ._parts import minimize as minimize
from ._parts import tvfemd as tvfemd
from ._parts import unb3m as unb3m

__version__ = _core.version()

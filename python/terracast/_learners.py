"""The library's regressors, in scikit-learn's manner: `fit` returns the object, and what it learns ends in `_`."""

import functools
from dataclasses import dataclass
from typing import Any, Literal, Self, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, check_search, matrix, vector, within
from ._errors import InputError
from ._interrupt import interruptible
from ._parts import Optimizer


@dataclass(eq=False)
class GaussianProcess:
    """Gaussian-process regression about the targets' mean, for up to 20,000 rows.

    With r the distance in units of `lengths`, one for each input, the `kernel` is `amplitude` squared times
    exp(-r^2), (1 + r) exp(-r) or exp(-r). `noise` is an observation's standard deviation. Give all three scales, or
    none to take the most probable. They are then `lengths_`, `amplitude_` and `noise_`.
    """

    kernel: Literal["gaussian", "matern32", "exponential"] = "matern32"
    lengths: ArrayLike | None = None
    amplitude: float | None = None
    noise: float | None = None

    def fit(self, x: ArrayLike, y: ArrayLike) -> Self:
        """`x` has one row for each target in `y`."""
        data = self.kernel, matrix(x, "x").copy("F"), vector(y, "y").copy()
        if self.lengths is None and self.amplitude is None and self.noise is None:
            scales = interruptible(lambda: _core.Regression.fit_scales(*data))
        elif self.lengths is None or self.amplitude is None or self.noise is None:
            raise InputError("give lengths, amplitude and noise together, or none of them")
        else:
            lengths = np.broadcast_to(np.asarray(self.lengths, float), data[1].shape[1])
            scales = lengths.tolist(), self.amplitude, self.noise
        self._posterior = interruptible(lambda: _core.Regression(*data, scales))
        self._data = data
        self.lengths_, self.amplitude_, self.noise_ = np.array(scales[0]), scales[1], scales[2]
        return self

    @overload
    def predict(self, x: ArrayLike, return_std: Literal[False] = False) -> Floats: ...
    @overload
    def predict(self, x: ArrayLike, return_std: Literal[True]) -> tuple[Floats, Floats]: ...
    def predict(self, x: ArrayLike, return_std: bool = False) -> Floats | tuple[Floats, Floats]:
        """The mean, and on request the function's standard deviation; a new observation adds `noise_` to that."""
        _check_fitted(self, "_data")
        points = matrix(x, "x")
        mean, deviation = interruptible(lambda: self._posterior.predict(points, return_std))
        return (mean, deviation) if return_std else mean

    @functools.cached_property
    def _posterior(self) -> _core.Regression:
        """A pickle holds the data and the scales, not the factor, which is far larger."""
        return _core.Regression(*self._data, (self.lengths_.tolist(), self.amplitude_, self.noise_))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_posterior"}


@dataclass(eq=False)
class FastLearningNetwork:
    """The fast learning network (Li, Niu, Duan and Zhang 2014): y = u x + v sigmoid(W x + b).

    It has as many hidden units as inputs, which should be about 0 to 1. The `optimizer` searches W and b, and least
    squares gives u and v, with a ridge `penalty` on v. The paper has none, which can explode on new data.
    `hidden_` has W and b by column, `output_` has u then v, and `history_` the search's least error by iteration.
    """

    optimizer: Optimizer = "ivya"
    agents: int = 30
    iterations: int = 300
    penalty: float = 1e-4
    seed: int = 1

    def fit(self, x: ArrayLike, y: ArrayLike) -> Self:
        """`x` has one row for each target in `y`, and at least twice as many rows as columns."""
        check_search(self.agents, self.iterations, self.seed)
        within(self.penalty, "penalty", 0, np.inf)
        inputs, targets = matrix(x, "x"), vector(y, "y")
        search = self.penalty, self.optimizer, self.agents, self.iterations, self.seed
        fitted: tuple[Floats, Floats, Floats] = interruptible(lambda: _core.fit_network(inputs, targets, *search))
        self.hidden_, self.output_, self.history_ = fitted
        return self

    def predict(self, x: ArrayLike) -> Floats:
        """One value for each row."""
        _check_fitted(self, "output_")
        return _core.run_network(self.hidden_, self.output_, matrix(x, "x"))[:, 0]


def _check_fitted(learner: object, attribute: str) -> None:
    if not hasattr(learner, attribute):
        raise InputError("call fit before predict")

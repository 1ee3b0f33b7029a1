"""The Laplace slab."""

import sys
from dataclasses import dataclass
from numbers import Real
from typing import Literal

import numpy as np

from ebmt.slabs.base import Slab


@dataclass(frozen=True, init=False)
class Laplace(Slab):
    """The Laplace slab, γ(x) = (a/2) exp(−a ``|x|``).

    Parameters
    ----------
    a : float or "estimate"
        The rate, positive and finite. The paper uses 1/2. Beyond [1e-300, 1e5], where float64
        cannot resolve the slab, only :mod:`ebmt.reference` takes it. With "estimate",
        :func:`fit` finds the rate together with the weight, and ``fit.slab.a`` is the estimate.

    Examples
    --------
    >>> import ebmt
    >>> ebmt.Laplace(a=2).gamma_0
    1.0
    """

    _rate: float | None
    folder = "laplace"

    def __init__(self, a: float | Literal["estimate"] = 0.5) -> None:
        if isinstance(a, str) and a == "estimate":
            rate = None
        elif isinstance(a, Real) and not isinstance(a, bool) and 0 < a <= sys.float_info.max:
            rate = float(a)
        else:
            raise ValueError(f'a must be a number in (0, inf), or "estimate"; got {a!r:.60}')
        object.__setattr__(self, "_rate", rate)

    @property
    def is_open(self) -> bool:
        """Whether the rate is still to be estimated."""
        return self._rate is None

    @property
    def a(self) -> float:
        """The rate."""
        if self._rate is None:
            raise ValueError(
                'Laplace("estimate") has no rate until it is fitted: '
                "pass it to ebmt.fit, and then use fit.slab"
            )
        return self._rate

    @property
    def kappa(self) -> int:
        return 1

    @property
    def Lambda(self) -> float:
        return self.a

    @property
    def gamma_0(self) -> float:
        return self.a / 2

    def draw(self, random: np.random.Generator, size: int) -> np.ndarray:
        return random.laplace(scale=1 / self.a, size=size)

    def __repr__(self) -> str:
        return f"Laplace(a={self._rate or 'estimate'!r})"

    def __str__(self) -> str:
        return 'Laplace("estimate")' if self.is_open else f"Laplace({self.a:g})"

"""The quasi-Cauchy slab."""

import math
from dataclasses import dataclass

import numpy as np

from ebmt.slabs.base import Slab


@dataclass(frozen=True)
class QuasiCauchy(Slab):
    """The quasi-Cauchy slab of Johnstone and Silverman, with tails like 1/x².

    Its density is γ(x) = φ(0)(1 − ``|x|`` Φ̄(``|x|``)/φ(x)). It is the default everywhere.

    Examples
    --------
    >>> import ebmt
    >>> ebmt.QuasiCauchy().kappa
    2
    """

    folder = "quasi_cauchy"

    @property
    def kappa(self) -> int:
        return 2

    @property
    def Lambda(self) -> float:
        return math.sqrt(math.pi / 2)

    @property
    def gamma_0(self) -> float:
        return 1 / math.sqrt(2 * math.pi)

    def draw(self, random: np.random.Generator, size: int) -> np.ndarray:
        # The law is N(0, 1/U² − 1) with U uniform.
        return random.normal(size=size) * np.sqrt((1 - random.random(size)) ** -2 - 1)

    def __str__(self) -> str:
        return "quasi-Cauchy"

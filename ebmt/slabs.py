"""The slabs: the prior's law for a non-zero mean, with the constants the paper attaches to it."""

import math
from dataclasses import dataclass
from numbers import Real


@dataclass(frozen=True)
class QuasiCauchy:
    """The quasi-Cauchy slab of Johnstone and Silverman, with tails like 1/x².

    Its density is γ(x) = φ(0)(1 − ``|x|`` Φ̄(``|x|``)/φ(x)). It is the default everywhere.

    Examples
    --------
    >>> import ebmt
    >>> ebmt.QuasiCauchy().kappa
    2
    """

    @property
    def kappa(self) -> int:
        """The tail index κ, such that Ḡ(y) is of the order of g(y)·y^(κ−1)."""
        return 2

    @property
    def Lambda(self) -> float:
        """The Lipschitz constant Λ of log γ, which also bounds the slope of log g."""
        return math.sqrt(math.pi / 2)

    @property
    def gamma_0(self) -> float:
        """The height γ(0) of the slab."""
        return 1 / math.sqrt(2 * math.pi)

    def __str__(self) -> str:
        return "quasi-Cauchy"


@dataclass(frozen=True)
class Laplace:
    """The Laplace slab, γ(x) = (a/2) exp(−a ``|x|``).

    Parameters
    ----------
    a : float
        The rate, positive and finite. The paper uses 1/2. Beyond [1e-300, 1e12], where
        float64 cannot resolve the slab, only :mod:`ebmt.reference` takes it.

    Examples
    --------
    >>> import ebmt
    >>> ebmt.Laplace(a=2).gamma_0
    1.0
    """

    a: float = 0.5

    def __post_init__(self) -> None:
        if isinstance(self.a, bool) or not isinstance(self.a, Real) or not 0 < self.a < math.inf:
            raise ValueError(f"a must be a number in (0, inf); got {self.a!r}")
        object.__setattr__(self, "a", float(self.a))

    @property
    def kappa(self) -> int:
        """The tail index κ, such that Ḡ(y) is of the order of g(y)·y^(κ−1)."""
        return 1

    @property
    def Lambda(self) -> float:
        """The Lipschitz constant Λ of log γ, which also bounds the slope of log g."""
        return self.a

    @property
    def gamma_0(self) -> float:
        """The height γ(0) of the slab."""
        return self.a / 2

    def __str__(self) -> str:
        return f"Laplace({self.a:g})"


Slab = QuasiCauchy | Laplace

CAUCHY = QuasiCauchy()
LAPLACE = Laplace()
PAPER_SLABS: tuple[Slab, ...] = (CAUCHY, LAPLACE)


def require_slab(slab: object) -> Slab:
    """Return `slab`, or say what a slab is."""
    if not isinstance(slab, Slab):
        raise ValueError(f"slab must be ebmt.QuasiCauchy() or ebmt.Laplace(a); got {slab!r}")
    return slab

"""The normal density and tail, as expansions."""

from flint import fmpq

from ebmt.asymptotic.coefficients import Coefficient, pi
from ebmt.asymptotic.expansions import Expansion
from ebmt.asymptotic.intervals import ZERO_TO_ONE


def phi_0() -> Coefficient:
    return pi().scaled(2) ** fmpq(-1, 2)


def log_phi(x: Expansion) -> Expansion:
    return x.tail.constant(phi_0().log()) - x * x / 2


def phi(x: Expansion) -> Expansion:
    return log_phi(x).exp()


def mills(x: Expansion) -> Expansion:
    """Return Φ̄(x)/φ(x) for x > 0, by its alternating series (fact 20)."""
    x.require_positive("the argument of Mills' ratio")
    total, step = x.tail.within(ZERO_TO_ONE), x**-2
    for k in reversed(range(x.tail.depth // 2 + 1)):
        total = 1 - (2 * k + 1) * step * total
    return total / x

"""The Laplace slab far out, where g is close to K·exp(−ax). The forms are those of fact 21."""

from flint import fmpq

from ebmt.asymptotic.coefficients import Coefficient
from ebmt.asymptotic.densities import Densities
from ebmt.asymptotic.expansions import Expansion
from ebmt.asymptotic.normal import mills, phi
from ebmt.slabs import Laplace


class _Laplace(Densities):
    p = fmpq(0)

    def __init__(self, a: float) -> None:
        self.a = fmpq(*a.as_integer_ratio())

    def K(self) -> Coefficient:
        return self.gamma_0() * Coefficient.of(self.a**2 / 2).exp()

    def Lambda(self) -> Coefficient:
        return Coefficient.of(self.a)

    def gamma_0(self) -> Coefficient:
        return Coefficient.of(self.a / 2)

    def gamma(self, x: Expansion) -> Expansion:
        return (-x * self.a).exp() * (self.a / 2)

    def half_ratio(self, x: Expansion) -> Expansion:
        return mills(x + self.a) * (self.a / 2)

    def log_g_slope(self, x: Expansion) -> Expansion:
        wrong_share = phi(x - self.a) * mills(x + self.a) / (1 + self.excess(x))  # g₋/g
        return (2 * wrong_share - 1) * self.a

    def excess(self, x: Expansion) -> Expansion:
        return phi(x - self.a) * (mills(x + self.a) - mills(x - self.a))

    def tail_excess(self, x: Expansion) -> Expansion:
        return phi(x - self.a) * (2 * mills(x) - mills(x + self.a) - mills(x - self.a))

    def pure_mills(self, x: Expansion) -> Expansion:
        return x.lift(1 / self.a)


def densities(slab: Laplace) -> Densities:
    return _Laplace(slab.a)

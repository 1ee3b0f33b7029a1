"""The quasi-Cauchy slab far out, where g is close to φ(0)/x². The forms are those of fact 21."""

from flint import fmpq

from ebmt.asymptotic.coefficients import Coefficient, pi
from ebmt.asymptotic.densities import Densities
from ebmt.asymptotic.expansions import Expansion
from ebmt.asymptotic.normal import mills, phi_0
from ebmt.slabs import Slab


class _QuasiCauchy(Densities):
    a, p = fmpq(0), fmpq(2)

    def K(self) -> Coefficient:
        return phi_0()

    def Lambda(self) -> Coefficient:
        return pi().scaled(fmpq(1, 2)) ** fmpq(1, 2)

    def gamma_0(self) -> Coefficient:
        return phi_0()

    def gamma(self, x: Expansion) -> Expansion:
        return x.tail.constant(phi_0()) * (1 - x * mills(x))

    def half_ratio(self, x: Expansion) -> Expansion:
        return (x.tail.constant(phi_0()) * (mills(x) + x) - 0.5) / (x * x)

    def log_g_slope(self, x: Expansion) -> Expansion:
        excess = self.excess(x)
        return -2 / x - x * excess / (1 + excess)

    def excess(self, x: Expansion) -> Expansion:
        return -(-x * x / 2).exp()

    def tail_excess(self, x: Expansion) -> Expansion:
        return self.excess(x) * (1 - x * mills(x))

    def pure_mills(self, x: Expansion) -> Expansion:
        return x


def densities(slab: Slab) -> Densities:
    return _QuasiCauchy()

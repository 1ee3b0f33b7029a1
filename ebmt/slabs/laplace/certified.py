"""The Laplace slab's curves in Arb."""

from flint import acb, arb

from ebmt.certified.curves import Tangent, monotone_slopes
from ebmt.certified.densities import Densities, log_mills_tangent, mills, phi
from ebmt.certified.jets import ZERO, Interval, hull
from ebmt.slabs.laplace import Laplace


class Curves(Densities):
    def __init__(self, slab: Laplace) -> None:
        super().__init__(slab)
        self.a = arb(slab.a)

    def Lambda(self) -> arb:
        return self.a

    def g(self, z: acb) -> acb:
        a, root = self.a, arb(2).sqrt()
        plus = (a * (a / 2 - z)).exp() * ((a - z) / root).erfc()
        minus = (a * (a / 2 + z)).exp() * ((a + z) / root).erfc()
        return (plus + minus) * (a / 4)

    def _log_gamma(self, x: arb) -> Tangent:
        return (self.a / 2).log() - self.a * x, -self.a

    def _log_half_ratio(self, x: arb) -> Tangent:
        value, slope = log_mills_tangent(self.a + x)
        return value + (self.a / 2).log(), slope

    def _halves(self, x: arb) -> tuple[arb, arb]:
        """Return g₊/φ and g₋/φ."""
        return self.a / 2 * mills(self.a - x), self.a / 2 * mills(self.a + x)

    def _log_ratio(self, x: arb) -> Tangent:
        plus, minus = self._halves(x)
        slope = ZERO if x.is_zero() else x - self.a * (plus - minus) / (plus + minus)
        return (plus + minus).log(), slope

    def _log_G_bar(self, x: arb) -> Tangent:
        plus, minus = self._halves(x)
        tail = (plus - minus) / self.a + mills(x)
        return (tail * phi(x)).log(), -(plus + minus) / tail

    def _log_gamma_slopes(self, low: arb, high: arb) -> Interval:
        return hull(-self.a)

    def _log_g_slopes(self, low: arb, high: arb) -> Interval:
        return monotone_slopes(self.log_g.tangent, low, high)  # concave, by fact 2

    def _log_g_bends(self, low: arb, high: arb) -> Interval:
        # Fact 3: the bend is a²(1 − φ/g) − slope², and both parts rise on x ≥ 0.
        first, last = (-(self.a**2) * (-self.log_ratio.tangent(x)[0]).expm1() for x in (low, high))
        gentle, steep = (self.log_g.tangent(x)[1] for x in (low, high))
        least, most = hull(first - steep * steep, last - gentle * gentle)
        return least, min(most, ZERO)

    def _log_G_bar_slopes(self, low: arb, high: arb) -> Interval:
        return monotone_slopes(self.log_G_bar.tangent, low, high)  # concave, by fact 2

"""The quasi-Cauchy slab's curves in Arb."""

from flint import acb, arb, ctx

from ebmt.certified.curves import Tangent, monotone_slopes
from ebmt.certified.densities import Densities, Phi_bar, mills, phi
from ebmt.certified.jets import ZERO, Interval, hull, product


def _mean_exp(h: arb) -> Tangent:
    """Return the logarithm of (eʰ − 1)/h = ∫₀¹ exp(hs) ds, which is convex in h."""
    if abs(h) < 1:
        mean = h.hypgeom_1f1(1, 2)
        return mean.log(), h.hypgeom_1f1(2, 3) / (2 * mean)
    return (h.expm1() / h).log(), -1 / (-h).expm1() - 1 / h


class Curves(Densities):
    def Lambda(self) -> arb:
        return (arb.pi() / 2).sqrt()

    def g(self, z: acb) -> acb:
        h = -z * z / 2
        # A mean of exp(hs) lies in any rectangle that holds them all.
        mean = (h * arb(0.5, 0.5)).exp() if h.contains(0) else h.expm1() / h
        return mean * (8 * arb.pi()).rsqrt()

    def _log_gamma(self, x: arb) -> Tangent:
        ratio = mills(x)
        return (phi(ZERO) * (1 - x * ratio)).log(), x - ratio / (1 - x * ratio)

    def _log_ratio(self, x: arb) -> Tangent:
        value, slope = _mean_exp(x * x / 2)
        return value - arb.const_log2(), x * slope

    def _log_half_ratio(self, x: arb) -> Tangent:
        if abs(x) * 2 ** (ctx.prec // 2) < 1:
            # Taylor's formula: the second derivative is between 0 and 1 here.
            slope = arb(0, x.abs_upper()) - phi(ZERO) / 3
            value = x * slope + 0.25
            return value.log(), slope / value
        with ctx.workprec(ctx.prec * (3 if abs(x) < 0.125 else 1)):
            ratio, top = mills(x), phi(ZERO)
            value = (top * (ratio + x) - 0.5) / (x * x)
            return value.log(), (top * ratio / value - 2) / x

    def _log_G_bar(self, x: arb) -> Tangent:
        g = self.log_g.tangent(abs(x))[0].exp()
        tail = Phi_bar(x) + x * g
        return tail.log(), -g / tail

    def _log_gamma_slopes(self, low: arb, high: arb) -> Interval:
        return monotone_slopes(self._log_gamma, low, high)  # convex, by fact 1

    def _log_g_slopes(self, low: arb, high: arb) -> Interval:
        # Fact 1: log g is _mean_exp(−x²/2) and a constant.
        inner = hull(-_mean_exp(-low * low / 2)[1], -_mean_exp(-high * high / 2)[1])
        return product((low, high), inner)

    def _log_g_bends(self, low: arb, high: arb) -> Interval:
        # Fact 3: the bend is x²·variance − mean, of s under the density ∝ exp(−hs) on [0, 1].
        first, last = low * low / 2, high * high / 2
        least, most = ZERO, arb(0.25)
        if first > 0:
            least = least.max(last**-2 - (2 * (first / 2).sinh()) ** -2)
            most = most.min(first**-2 - (2 * (last / 2).sinh()) ** -2)
        highest, lowest = _mean_exp(-first)[1], _mean_exp(-last)[1]
        return hull(2 * first * least - highest, 2 * last * most - lowest)

    def _log_G_bar_slopes(self, low: arb, high: arb) -> Interval:
        # Fact 3: the slope is −g/Ḡ, where Ḡ falls with x and g with |x|.
        nearest, farthest = max(low, -high, ZERO), max(-low, high)
        g, G_bar = self.log_g.tangent, self.log_G_bar.tangent
        return hull(
            -(g(nearest)[0] - G_bar(high)[0]).exp(), -(g(farthest)[0] - G_bar(low)[0]).exp()
        )

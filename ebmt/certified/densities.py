"""The logarithms of the densities and tails, as curves.

A `Curve` made without `slopes` is convex, as the logarithm of a Laplace transform, or concave, as
the logarithm of a convolution or tail of log-concave densities.
"""

from abc import ABC, abstractmethod
from functools import cache

from flint import acb, arb, ctx

from ebmt.certified.curves import Curve, Inverse, Tangent, remembered
from ebmt.certified.jets import ZERO, Interval, hull, product
from ebmt.slabs import Laplace, Slab


def phi(x: arb) -> arb:
    return (-x * x / 2).exp() * (2 * arb.pi()).rsqrt()


def Phi_bar(x: arb) -> arb:
    return (x / arb(2).sqrt()).erfc() / 2


def _mills(x: arb) -> arb:
    """Return Mills' ratio Φ̄/φ, whose derivative is x·Φ̄/φ − 1."""
    return Phi_bar(x) / phi(x)


def _log_mills(x: arb) -> Tangent:
    ratio = _mills(x)
    return ratio.log(), x - 1 / ratio


def _log_Phi_bar(x: arb) -> Tangent:
    if x < 0:
        beyond = Phi_bar(-x)
        return (-beyond).log1p(), phi(x) / (beyond - 1)
    tail = Phi_bar(x)
    return tail.log(), -phi(x) / tail


def _quantile(log_y: arb) -> Tangent:
    y = log_y.exp()
    x = (2 * y).erfcinv() * arb(2).sqrt()
    return x, -y / phi(x)


log_phi = Curve(lambda x: (-x * x / 2 - (2 * arb.pi()).log() / 2, -x))
log_mills = Curve(remembered(_log_mills))
log_Phi_bar = Curve(remembered(_log_Phi_bar))
quantile = Curve(remembered(_quantile))  # Φ̄⁻¹ as a function of log y: the inverse of the last


class Densities(ABC):
    """One slab's curves. `log_gamma`, `log_g`, `log_ratio` and `log_tail_ratio` are for x ≥ 0."""

    def __init__(self) -> None:
        self.log_gamma = Curve(self._log_gamma)
        self.log_ratio = Curve(remembered(self._log_ratio))  # log(g/φ)
        self.log_half_ratio = Curve(remembered(self._log_half_ratio))  # log(g₋/φ)
        self.log_g = Curve(remembered(self._log_g), self._log_g_slopes)
        self.log_G_bar = Curve(remembered(self._log_G_bar), self._log_G_bar_slopes)
        self.log_tail_ratio = Curve(self._log_tail_ratio, self._log_tail_ratio_slopes)
        self.at_ratio = Inverse(self.log_ratio, "ξ or ζ")
        self.at_tail_ratio = Inverse(self.log_tail_ratio, "χ")

    @abstractmethod
    def Lambda(self) -> arb: ...
    @abstractmethod
    def g(self, z: acb) -> acb:
        """g as an entire function, for the integrator."""

    @abstractmethod
    def _log_gamma(self, x: arb) -> Tangent: ...
    @abstractmethod
    def _log_ratio(self, x: arb) -> Tangent: ...
    @abstractmethod
    def _log_half_ratio(self, x: arb) -> Tangent: ...
    @abstractmethod
    def _log_G_bar(self, x: arb) -> Tangent: ...
    @abstractmethod
    def _log_g_slopes(self, low: arb, high: arb) -> Interval: ...
    @abstractmethod
    def _log_G_bar_slopes(self, low: arb, high: arb) -> Interval: ...

    def _log_g(self, x: arb) -> Tangent:
        (ratio, rise), (noise, fall) = self.log_ratio.tangent(x), log_phi.tangent(x)
        return ratio + noise, rise + fall

    def _log_tail_ratio(self, x: arb) -> Tangent:
        (slab, slow), (noise, fast) = self.log_G_bar.tangent(x), log_Phi_bar.tangent(x)
        return (ZERO if x.is_zero() else slab - noise), slow - fast

    def _log_tail_ratio_slopes(self, low: arb, high: arb) -> Interval:
        slab, noise = self.log_G_bar.slopes(low, high), log_Phi_bar.slopes(low, high)
        return hull(slab[0] - noise[1], slab[1] - noise[0])


def _mean_exp(h: arb) -> Tangent:
    """Return the logarithm of (eʰ − 1)/h = ∫₀¹ exp(hs) ds, which is convex in h."""
    if abs(h) < 1:
        mean = h.hypgeom_1f1(1, 2)
        return mean.log(), h.hypgeom_1f1(2, 3) / (2 * mean)
    return (h.expm1() / h).log(), -1 / (-h).expm1() - 1 / h


class _Cauchy(Densities):
    def Lambda(self) -> arb:
        return (arb.pi() / 2).sqrt()

    def g(self, z: acb) -> acb:
        h = -z * z / 2
        # A mean of exp(hs) lies in any rectangle that holds them all.
        mean = (h * arb(0.5, 0.5)).exp() if h.contains(0) else h.expm1() / h
        return mean * (8 * arb.pi()).rsqrt()

    def _log_gamma(self, x: arb) -> Tangent:
        ratio = _mills(x)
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
            ratio, top = _mills(x), phi(ZERO)
            value = (top * (ratio + x) - 0.5) / (x * x)
            return value.log(), (top * ratio / value - 2) / x

    def _log_G_bar(self, x: arb) -> Tangent:
        g = self.log_g.tangent(abs(x))[0].exp()
        tail = Phi_bar(x) + x * g
        return tail.log(), -g / tail

    def _log_g_slopes(self, low: arb, high: arb) -> Interval:
        # log g is _mean_exp(−x²/2) and a constant.
        inner = hull(-_mean_exp(-low * low / 2)[1], -_mean_exp(-high * high / 2)[1])
        return product((low, high), inner)

    def _log_G_bar_slopes(self, low: arb, high: arb) -> Interval:
        # The slope is −g/Ḡ, where Ḡ falls with x and g with |x|.
        nearest, farthest = max(low, -high, ZERO), max(-low, high)
        g, G_bar = self.log_g.tangent, self.log_G_bar.tangent
        return hull(
            -(g(nearest)[0] - G_bar(high)[0]).exp(), -(g(farthest)[0] - G_bar(low)[0]).exp()
        )


class _Laplace(Densities):
    def __init__(self, a: float) -> None:
        super().__init__()
        self.a = arb(a)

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
        value, slope = _log_mills(self.a + x)
        return value + (self.a / 2).log(), slope

    def _halves(self, x: arb) -> tuple[arb, arb]:
        """Return g₊/φ and g₋/φ."""
        return self.a / 2 * _mills(self.a - x), self.a / 2 * _mills(self.a + x)

    def _log_ratio(self, x: arb) -> Tangent:
        plus, minus = self._halves(x)
        slope = ZERO if x.is_zero() else x - self.a * (plus - minus) / (plus + minus)
        return (plus + minus).log(), slope

    def _log_G_bar(self, x: arb) -> Tangent:
        plus, minus = self._halves(x)
        tail = (plus - minus) / self.a + _mills(x)
        return (tail * phi(x)).log(), -(plus + minus) / tail

    def _log_g_slopes(self, low: arb, high: arb) -> Interval:
        return Curve(self.log_g.tangent).slopes(low, high)

    def _log_G_bar_slopes(self, low: arb, high: arb) -> Interval:
        return Curve(self.log_G_bar.tangent).slopes(low, high)


@cache
def densities(slab: Slab) -> Densities:
    return _Laplace(slab.a) if isinstance(slab, Laplace) else _Cauchy()

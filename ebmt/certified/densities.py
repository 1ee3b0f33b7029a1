"""The logarithms of the densities and tails, as curves."""

from abc import ABC, abstractmethod
from functools import cache

from flint import acb, arb

from ebmt.certified.curves import Concave, Convex, Curve, Inverse, Tangent, remembered
from ebmt.certified.jets import ANYTHING, ZERO, Interval, hull
from ebmt.slabs import Slab


def phi(x: arb) -> arb:
    return (-x * x / 2).exp() * (2 * arb.pi()).rsqrt()


def Phi_bar(x: arb) -> arb:
    return (x / arb(2).sqrt()).erfc() / 2


def mills(x: arb) -> arb:
    """Return Mills' ratio Φ̄/φ, whose derivative is x·Φ̄/φ − 1."""
    return Phi_bar(x) / phi(x)


def log_mills_tangent(x: arb) -> Tangent:
    ratio = mills(x)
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


log_phi = Concave(lambda x: (-x * x / 2 - (2 * arb.pi()).log() / 2, -x))
log_mills = Convex(remembered(log_mills_tangent))  # fact 1
log_Phi_bar = Concave(remembered(_log_Phi_bar))  # fact 2
quantile = Concave(remembered(_quantile))  # Φ̄⁻¹ as a function of log y; fact 2


class Densities(ABC):
    """One slab's curves. All but `log_half_ratio` and `log_G_bar` are for x ≥ 0."""

    def __init__(self, slab: Slab) -> None:
        self.slab = slab
        self.log_gamma = Curve(self._log_gamma, self._log_gamma_slopes)
        # Fact 1: these two are convex under every slab. Any other shape is the slab's to prove.
        self.log_ratio = Convex(remembered(self._log_ratio))  # log(g/φ)
        self.log_half_ratio = Convex(remembered(self._log_half_ratio))  # log(g₋/φ)
        self.log_g = Curve(remembered(self._log_g), self._log_g_slopes)
        self.log_g_slope = Curve(self._log_g_slope, self._log_g_bends)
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
    def _log_gamma_slopes(self, low: arb, high: arb) -> Interval: ...
    @abstractmethod
    def _log_g_slopes(self, low: arb, high: arb) -> Interval: ...
    @abstractmethod
    def _log_g_bends(self, low: arb, high: arb) -> Interval:
        """The range of (log g)″ between two points of x ≥ 0."""

    @abstractmethod
    def _log_G_bar_slopes(self, low: arb, high: arb) -> Interval: ...

    def _log_g(self, x: arb) -> Tangent:
        (ratio, rise), (noise, fall) = self.log_ratio.tangent(x), log_phi.tangent(x)
        return ratio + noise, rise + fall

    def _log_g_slope(self, x: arb) -> Tangent:
        return self.log_g.tangent(x)[1], ANYTHING  # a curve with its own `slopes` needs no more

    def _log_tail_ratio(self, x: arb) -> Tangent:
        (slab, slow), (noise, fast) = self.log_G_bar.tangent(x), log_Phi_bar.tangent(x)
        return (ZERO if x.is_zero() else slab - noise), slow - fast

    def _log_tail_ratio_slopes(self, low: arb, high: arb) -> Interval:
        slab, noise = self.log_G_bar.slopes(low, high), log_Phi_bar.slopes(low, high)
        return hull(slab[0] - noise[1], slab[1] - noise[0])


@cache
def densities(slab: Slab) -> Densities:
    return slab.formulas("certified").Curves(slab)

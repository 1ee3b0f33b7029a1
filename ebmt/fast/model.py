"""The fast back end of the claims: `Model` on arrays, with weights far below 1e-308."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from ebmt.fast import densities, moments, normal, thresholds, values, weights
from ebmt.fast.arrays import Kernel, apply
from ebmt.fast.table import table
from ebmt.fast.wide import Wide
from ebmt.slabs import Slab

T = TypeVar("T")
Value = Wide | str | float | np.ndarray

# The tanh-sinh rule on (0, 1), whose nodes crowd at both ends.
_STEP = 1 / 48
_T = np.arange(-168, 169) * _STEP
_NODES = 1 / (1 + np.exp(-np.pi * np.sinh(_T)))
_WEIGHTS = _STEP * np.pi * np.cosh(_T) * _NODES * _NODES[::-1]

_TINY = -60  # below this binary exponent, log1p and expm1 are the identity


def _plain(x: Value) -> np.ndarray:
    return np.asarray(Wide.of(x))


def _log(x: Value) -> np.ndarray:
    return Wide.of(x).log()


def _log_weight(w: Value) -> np.ndarray:
    log_w = _log(w)
    return np.where(log_w <= 0, log_w, np.nan)


def _log_odds(w: Value) -> np.ndarray:
    return _log(w) - np.log1p(-_plain(w))


def _quiet(cls: type[T]) -> type[T]:
    """Silence NumPy in every method: log 0, overflow and NaN are all meant."""
    for name, method in list(vars(cls).items()):
        if callable(method):
            setattr(cls, name, np.errstate(all="ignore")(method))
    return cls


@_quiet
class FastModel:
    """See `ebmt.model.Model`. An argument may also be a float, an array or a decimal string."""

    def __init__(self, slab: Slab) -> None:
        self.slab = slab
        self.pi = Wide(np.pi)
        self.Lambda = Wide(slab.Lambda)
        self._p = table(slab)

    def _from_log(self, kernel: Kernel, *arguments: Any) -> Wide:
        return Wide.exp(apply(kernel, self._p, *arguments))

    def num(self, value: Value) -> Wide:
        return Wide.of(value)

    def exp(self, x: Value) -> Wide:
        return Wide.exp(_plain(x))

    def expm1(self, x: Value) -> Wide:
        x = Wide.of(x)
        plain = _plain(x)
        usual = Wide.where(plain > 40, Wide.exp(plain), Wide(np.expm1(np.minimum(plain, 40))))
        return Wide.where(x.exponent < _TINY, x, usual)

    def log(self, x: Value) -> Wide:
        return Wide(_log(x))

    def log1p(self, x: Value) -> Wide:
        x = Wide.of(x)
        usual = np.where(x.exponent > -_TINY, x.log(), np.log1p(_plain(x)))
        return Wide.where(x.exponent < _TINY, x, Wide(usual))

    def sqrt(self, x: Value) -> Wide:
        return Wide.of(x) ** 0.5

    def minimum(self, x: Value, y: Value) -> Wide:
        return -self.maximum(-Wide.of(x), -Wide.of(y))

    def maximum(self, x: Value, y: Value) -> Wide:
        x, y = Wide.of(x), Wide.of(y)
        return Wide.where(((x - y).mantissa >= 0) | np.isnan(x.mantissa), x, y)

    def integral(self, f: Callable[[Wide], Wide], *knots: Value) -> Wide:
        ends = [_plain(knot) for knot in knots]
        column = (-1,) + (1,) * np.broadcast(f(Wide(ends[0])).mantissa, *ends).ndim
        total = Wide(0.0)
        for a, b in pairwise(ends):
            heights = f(Wide(a + (b - a) * _NODES.reshape(column)))
            total += (heights * ((b - a) * _WEIGHTS.reshape(column))).sum()
        return total

    def phi(self, x: Value) -> Wide:
        return self._from_log(normal.log_phi, _plain(x))

    def Phi_bar(self, x: Value) -> Wide:
        return self._from_log(normal.log_Phi_bar, _plain(x))

    def Phi_bar_inv(self, y: Value) -> Wide:
        return Wide(apply(normal.Phi_bar_inv, self._p, _log(y)))

    def gamma(self, x: Value) -> Wide:
        return self._from_log(densities.log_gamma, _plain(x))

    def g(self, x: Value) -> Wide:
        return self._from_log(densities.log_g, _plain(x))

    def G_bar(self, x: Value) -> Wide:
        return self._from_log(densities.log_G_bar, _plain(x))

    def g_minus(self, x: Value) -> Wide:
        return self._from_log(densities.log_g_minus, _plain(x))

    def log_g_slope(self, x: Value) -> Wide:
        return Wide(apply(densities.slope, self._p, _plain(x)) - _plain(x))

    def beta(self, x: Value) -> Wide:
        return self.expm1(apply(densities.log_ratio, self._p, _plain(x)))

    def beta_w(self, x: Value, w: Value) -> Wide:
        beta = self.beta(x)
        return beta / (1 + beta * Wide.of(w))

    def l_value(self, x: Value, w: Value) -> Wide:
        return self._from_log(values.log_l_value, _plain(x), _log_odds(w))

    def q_value(self, x: Value, w: Value) -> Wide:
        return self._from_log(values.log_q_value, _plain(x), _log_odds(w))

    def m_value(self, x: Value, w: Value) -> Wide:
        return self._from_log(values.log_m_value, _plain(x), _log_odds(w))

    def r(self, w: Value, t: Value) -> Wide:
        w, t = Wide.of(w), Wide.of(t)
        return w * t / ((1 - w) * (1 - t))

    def xi(self, u: Value) -> Wide:
        return Wide(apply(thresholds.xi_from_log, self._p, _log(u)))

    def zeta(self, w: Value) -> Wide:
        return Wide(apply(thresholds.zeta_from_log, self._p, _log(w)))

    def chi(self, u: Value) -> Wide:
        return Wide(apply(thresholds.chi_from_log, self._p, _log(u)))

    def zeta_minus_xi(self, w: Value) -> Wide:
        # From ξ to ζ, log(g/φ) rises by log(1 + w): over a short step, at its slope half way.
        xi, zeta = self.xi(w), self.zeta(w)
        slope = apply(densities.slope, self._p, _plain((xi + zeta) / 2))
        return Wide.where(_plain(w) < 1e-4, self.log1p(w) / slope, zeta - xi)

    def m_tilde(self, w: Value) -> Wide:
        return weights.moment(moments.m_tilde, self._p, _log_weight(w))

    def m1(self, mu: Value, w: Value) -> Wide:
        return weights.moment(moments.m1, self._p, _plain(mu), _log_weight(w))

    def m2(self, mu: Value, w: Value) -> Wide:
        return weights.moment(moments.m2, self._p, _plain(mu), _log_weight(w))

    def f_n(self, u: Value, w: Value) -> Wide:
        return weights.f_n(self._p, _plain(u), _log_weight(w))

    def w0(self, n: Value, M: Value) -> Wide:
        return Wide.exp(weights.log_w0(self._p, _log(Wide.of(M) / Wide.of(n))))

    def _balance(self, n: Value, signals: Sequence[tuple[Value, Value]], factor: Wide) -> Wide:
        counts = [Wide.of(count) for count, _ in signals]
        nulls = factor * (Wide.of(n) - sum(counts, Wide(0.0)))
        means = [_plain(mean) for _, mean in signals]
        return Wide.exp(weights.log_balance(self._p, [count / nulls for count in counts], means))

    def w1(self, n: Value, signals: Sequence[tuple[Value, Value]], nu: Value) -> Wide:
        return self._balance(n, signals, 1 - Wide.of(nu))

    def w2(self, n: Value, signals: Sequence[tuple[Value, Value]], nu: Value) -> Wide:
        return self._balance(n, signals, 1 + Wide.of(nu))

    def w_star(self, n: Value, s: Value) -> Wide:
        return self.w0(Wide.of(n) - Wide.of(s), s)

    def u_star(self, t: Value, w: Value) -> Wide:
        return Wide(weights.u_star(self._p, _plain(t), _log_weight(w)))

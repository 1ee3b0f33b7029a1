"""The reference back end of the claims: `Model` on mpmath scalars, at the working precision."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from mpmath import mp

from ebmt.reference import densities, moments, thresholds, weights
from ebmt.reference.elementary import Elementary
from ebmt.reference.formulas import formulas
from ebmt.reference.numerics import Real, integrate, ladder
from ebmt.slabs import Slab


class ReferenceModel(Elementary):
    """See `ebmt.model.Model`."""

    def __init__(self, slab: Slab) -> None:
        super().__init__()
        self.slab = slab
        self.Phi_bar_inv, self.r = thresholds.Phi_bar_inv, thresholds.r
        self.gamma = partial(densities.gamma, slab=slab)
        self.g = partial(densities.g, slab=slab)
        self.G_bar = partial(densities.G_bar, slab=slab)
        self.g_minus = partial(densities.g_minus, slab=slab)
        self.beta = partial(densities.beta, slab=slab)
        self.l_value = partial(densities.l_value, slab=slab)
        self.q_value = partial(densities.q_value, slab=slab)
        self.m_value = partial(densities.m_value, slab=slab)
        self.xi = partial(thresholds.xi, slab=slab)
        self.zeta = partial(thresholds.zeta, slab=slab)
        self.chi = partial(thresholds.chi, slab=slab)
        self.m_tilde = partial(moments.m_tilde, slab=slab)
        self.m1 = partial(moments.m1, slab=slab)
        self.m2 = partial(moments.m2, slab=slab)
        self.f_n = partial(moments.f_n, slab=slab)
        self.w0 = partial(weights.w0, slab=slab)
        self.w_star = partial(weights.w_star, slab=slab)
        self.u_star = partial(weights.u_star, slab=slab)

    @property
    def Lambda(self) -> Real:
        return formulas(self.slab).Lambda()

    def integral(self, f: Callable[[Real], Real], *knots: Real) -> Real:
        total = mp.zero
        for a, b in pairwise(map(mp.mpf, knots)):
            low, high = sorted((a, b))
            middle, width = (low + high) / 2, 4 / max(abs(low), abs(high), 1)
            graded = ladder(low, width, low, middle) + ladder(high, width, middle, high)
            total += mp.sign(b - a) * integrate(f, graded)
        return total

    def log_g_slope(self, x: Real) -> Real:
        return mp.diff(lambda y: mp.log(self.g(y)), x)

    def beta_w(self, x: Real, w: Real) -> Real:
        beta = self.beta(x)
        return beta / (1 + w * beta)

    def zeta_minus_xi(self, w: Real) -> Real:
        if w > mp.eps:
            with mp.extraprec(10 - mp.mag(w)):
                return self.zeta(w) - self.xi(w)
        # From ξ to ζ, log(g/φ) rises by log(1 + w), and its slope changes by a share below w.
        xi = self.xi(w)
        return mp.log1p(w) / (xi + self.log_g_slope(xi))

    def w1(self, n: Real, signals: Sequence[tuple[Real, Real]], nu: Real) -> Real:
        return weights.balance(n, signals, 1 - nu, self.slab)

    def w2(self, n: Real, signals: Sequence[tuple[Real, Real]], nu: Real) -> Real:
        return weights.balance(n, signals, 1 + nu, self.slab)

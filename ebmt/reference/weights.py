"""w₀, w₁, w₂, w* and u*, each the root of its defining equation."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from mpmath import mp

from ebmt.reference.moments import f_n, m1, m_tilde
from ebmt.reference.numerics import Real, exclusive, root, solve, within
from ebmt.slabs import CAUCHY, Slab

_DEEPEST = 1e7  # in log(1/w)


def _weight(f: Callable[[Real], Real], guess: Real) -> Real:
    """Return the root in (0, 1) of a function that falls with w, sought in log(1/w)."""

    @cache
    def at(depth: Real, precision: int) -> Real:
        return f(mp.exp(-depth))

    # The integrals are costly, so the root is first found roughly.
    with mp.workprec(30):
        rough = root(lambda depth: at(depth, mp.prec), max(-mp.log(guess), 0.1))
    slack = 1e-6 * max(rough, 1)
    return mp.exp(-solve(lambda d: at(d, mp.prec), max(rough - slack, rough / 2), rough + slack))


@exclusive
def w0(n: Real, M: Real, slab: Slab = CAUCHY) -> Real:
    """The root of n·w·m̃(w) = M, equation (66)."""
    n, M = within("n", n, "(0, inf)"), within("M", M, "(0, inf)")
    top = m_tilde(1, slab)
    if n * top < M:
        raise ValueError(f"M must be in (0, n·m̃(1)], where m̃(1) = {mp.nstr(top, 6)}")
    if n * top == M:
        return mp.one
    return _weight(lambda w: mp.log(M / (n * w * m_tilde(w, slab))), M / (n * top))


@exclusive
def w_star(n: Real, s: Real, slab: Slab = CAUCHY) -> Real:
    """The root of s = (n − s)·w·m̃(w)."""
    n, s = within("n", n, "(0, inf)"), within("s", s, "(0, inf)")
    top = m_tilde(1, slab)
    if s > (n - s) * top:
        raise ValueError(f"s must be in (0, {mp.nstr(top / (1 + top), 6)}·n]")
    return w0(n - s, s, slab)


def balance(n: Real, signals: Sequence[tuple[Real, Real]], factor: Real, slab: Slab) -> Real:
    """The root of Σ count·m₁(mean, w) = factor·(n − σ₀)·m̃(w); 0 or 1 if it lies beyond that end."""
    nulls = n - sum(count for count, _ in signals)

    def excess(w: Real) -> Real:
        left = sum(count * m1(mean, w, slab) for count, mean in signals)
        return mp.asinh(left / (factor * nulls * m_tilde(w, slab)) - 1)

    with mp.workprec(30):
        if excess(mp.one) >= 0:
            return mp.one
        guess = min(1 - nulls / n, 0.5) or 1 / n
        if excess(guess**4) < 0 and excess(mp.exp(-_DEEPEST)) < 0:
            return mp.zero
    return _weight(excess, guess)


def _balance(n: Real, theta: Iterable[Real], nu: Real, sign: int, slab: Slab) -> Real:
    counts = Counter(abs(within("theta", mean)) for mean in theta if mean != 0)
    if not counts:
        raise ValueError("theta must hold at least one non-zero mean")
    n = within("n", n, f"({counts.total()}, inf)")
    signals = [(count, mean) for mean, count in counts.items()]
    return balance(n, signals, 1 + sign * within("nu", nu, "(0, 1)"), slab)


@exclusive
def w1(n: Real, M: Real, theta: Iterable[Real], nu: Real, slab: Slab = CAUCHY) -> Real:
    """The root in [w₀, 1) of equation (73)."""
    w = _balance(n, theta, nu, -1, slab)
    if not w0(n, M, slab) <= w < 1:
        raise ValueError("theta gives (73) no root in [w₀, 1): it is too weak or too dense")
    return w


@exclusive
def w2(n: Real, theta: Iterable[Real], nu: Real, slab: Slab = CAUCHY) -> Real:
    """The root in [0, 1) of equation (74)."""
    w = _balance(n, theta, nu, 1, slab)
    if w == 1:
        raise ValueError("theta gives (74) no root in [0, 1)")
    return w


@exclusive
def u_star(t: Real, w: Real, slab: Slab = CAUCHY) -> Real:
    """The root of u·f_n(u) = t, Heuristic 1."""
    t = within("t", t, "(0, 1)")
    if f_n(1, w, slab) < t:
        raise ValueError("t must be in (0, f_n(1)] for this w")
    return _weight(lambda u: mp.log(t / (u * f_n(u, w, slab))), t)

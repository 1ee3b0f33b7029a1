"""Domains, guard digits, roots and integrals in mpmath."""

import threading
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import wraps
from itertools import pairwise
from typing import Any, TypeVar, cast

from mpmath import mp

# An mpf. As an argument, also an int, a float or a decimal string such as "1e-100000".
Real = Any
F = TypeVar("F", bound=Callable[..., Any])

_PRECISION = threading.RLock()


def exclusive(function: F) -> F:
    """Let one thread in at a time: mpmath has a single precision, which these functions change."""

    @wraps(function)
    def locked(*arguments: Any, **options: Any) -> Any:
        with _PRECISION:
            return function(*arguments, **options)

    return cast(F, locked)


def within(name: str, value: Real, domain: str = "[-inf, inf]") -> Real:
    """Return `value` as an mpf, if it lies in a domain written like "(0, 1]"."""
    try:
        x = mp.convert(value)
    except (TypeError, ValueError):
        x = None
    if not isinstance(x, mp.mpf) or isinstance(value, bool):
        raise ValueError(f"{name} must be a real number in {domain}; got {value!r:.60}")
    low, high = (mp.mpf(end.strip()) for end in domain[1:-1].split(","))
    if not (low < x < high or (x, domain[0]) == (low, "[") or (x, domain[-1]) == (high, "]")):
        raise ValueError(f"{name} must be in {domain}; got {mp.nstr(x, 17)}")
    return x


def guard(*sizes: Real) -> AbstractContextManager[Any]:
    """Add the bits that a formula loses to cancellation when these are very small or large."""
    return mp.extraprec(64 + sum(4 * abs(mp.mag(x)) for x in sizes if x and mp.isfinite(x)))


def solve(f: Callable[[Real], Real], low: Real, high: Real) -> Real:
    """Return the root of f between two positive ends at which it differs in sign."""
    scale, goal = abs(f(high)) or 1, mp.eps / 1024
    with mp.extraprec(20):
        # findroot's tolerance is absolute, so both axes are scaled.
        share = mp.findroot(
            lambda s: f(s * high) / scale,
            (low / high, 1),
            solver="anderson",
            tol=goal,
            maxsteps=200,
            verify=False,
        )
    return share * high


def root(f: Callable[[Real], Real], guess: Real) -> Real:
    """Return the positive root of an increasing f."""
    low = high = mp.mpf(guess)
    step = mp.mpf(1.125)
    if f(low) > 0:
        while f(low := low / step) > 0:
            high, step = low, step * step
    else:
        while f(high := high * step) < 0:
            low, step = high, step * step
    # A bracket that is wide, or over which f is far from straight, would stall the secant.
    while high > 1.2 * low or not 0.01 < abs(f(low) / (f(high) or 1)) < 100:
        middle = mp.sqrt(low * high)
        if high - low < 16 * mp.eps * high:
            return middle
        low, high = (low, middle) if f(middle) > 0 else (middle, high)
    return solve(f, low, high)


def ladder(centre: Real, width: Real, start: Real, end: Real) -> list[Real]:
    """Return knots in [start, end], its ends included, whose steps grow away from a centre."""
    knots = [start, centre, end]
    while centre - width > start or centre + width < end:
        knots += [centre - width, centre + width]
        width *= 3
    return [knot for knot in knots if start <= knot <= end]


def integrate(f: Callable[[Real], Real], knots: Iterable[Real]) -> Real:
    """Integrate an analytic f over the span of the knots, to the working precision."""
    pieces = list(pairwise(sorted(set(knots))))
    # quad's tolerance is absolute, so the integrand is scaled by its largest piece.
    sizes = [(b - a) * abs(f(a + s * (b - a))) for a, b in pieces for s in (0.001, 0.5, 0.999)]
    scale = max(sizes, default=0) or 1
    total = mp.zero
    while pieces:
        a, b = pieces.pop()
        value, error = mp.quad(
            lambda x: f(x) / scale, [a, b], method="gauss-legendre", error=True, maxdegree=_degree()
        )
        if error > 1024 * mp.eps * max(1, abs(value)) and b - a > mp.sqrt(mp.eps) * (1 + abs(a)):
            pieces += [(a, (a + b) / 2), ((a + b) / 2, b)]
        else:
            total += value
    return total * scale


def _degree() -> int:
    """Return mpmath's index of a rule with about a node for every two bits."""
    return max(4, int(mp.prec).bit_length() - 2)

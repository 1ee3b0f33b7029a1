"""A slab as kernels see it: one record of constants, worked out in 80 digits and then rounded.

For any symmetric slab, g₊(x)/φ(x) = Σ b_k x^k with b_k = ∫₀^∞ u^k exp(−u²/2) γ(u) du / k! > 0.
Its even part gives g/φ and its odd part (g₊ − g₋)/φ, with no cancellation near 0.
"""

import math
from collections.abc import Mapping
from decimal import Context, Decimal, localcontext
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ebmt.slabs import Slab, require_slab

# One record of type LAYOUT. numba passes it by pointer, without reference counting.
Table = Any

KINDS = ("quasi_cauchy", "laplace", "custom")  # the slabs' folders, in the order of `switch`
BULK = 3.0  # the series serve for |x| ≤ BULK
TERMS = 32  # which needs this many terms in x²
ROOT_WINDOW = 1 / 32  # β is expanded about its zero this far from it
ROOT_TERMS = 20
MOST_PANELS, CURVE_TERMS = 1024, 16  # of a slab with no closed forms; a corner takes 40 panels

LAYOUT = np.dtype(
    [
        ("kind", np.int64),  # the slab's place in KINDS
        ("a", np.float64),  # the tail falls like exp(−a|x|); 0 if more slowly than any such
        ("bend", np.float64),  # beyond here log g is nearly straight
        ("uneven", np.float64),  # up to here it may bend anywhere
        ("is_tabulated", np.int64),  # its functions are good to 1e-10, and not to rounding error
        ("ratio_0", np.float64),  # (g/φ)(0)
        ("beta_0", np.float64),
        ("log_ratio_0", np.float64),
        ("top", np.float64, 2),  # (φ/g)(0) as a sum of two floats
        ("root", np.float64, 2),  # the zero of β, likewise
        ("even", np.float64, TERMS),  # g/φ = ratio_0 + x² Σ even[k] x^2k
        ("slope", np.float64, TERMS),  # (g/φ)′ = x Σ slope[k] x^2k
        ("odd", np.float64, TERMS),  # (g₊ − g₋)/φ = x Σ odd[k] x^2k
        ("excess", np.float64, TERMS),  # (Ḡ − Φ̄)/φ = x Σ excess[k] x^2k
        ("near_root", np.float64, ROOT_TERMS),  # β(root + d) = d Σ near_root[k] d^k
        ("first_panel", np.int64, 5),  # these three are the curves of `slabs.custom`
        ("spans", np.float64, (MOST_PANELS, 2)),
        ("powers", np.float64, (MOST_PANELS, CURVE_TERMS)),
    ]
)


class Series(NamedTuple):
    """What a slab's `series` module gives for its record."""

    twice_b: list[Decimal]  # 2b_k, for k < terms_needed(root_guess)
    excess: list[Decimal]  # as in LAYOUT
    beta_0: Decimal  # 2b₀ − 1, free of cancellation
    root_guess: float  # near the zero of β
    fields: Mapping[str, Any]  # other entries of the record, where they are not 0


def terms_needed(root_guess: float) -> int:
    """Return how many b_k serve both the bulk and the expansion of β about its zero."""
    return 2 * TERMS + 2 * int(root_guess * (root_guess + 6))


def _derivative(c: list[Decimal]) -> list[Decimal]:
    return [k * c[k] for k in range(1, len(c))]


def _divide(c: list[Decimal], x: Decimal) -> tuple[Decimal, list[Decimal]]:
    """Return a polynomial's value at x and its quotient by (· − x)."""
    partial = [c[-1]]
    for coefficient in c[-2::-1]:
        partial.append(partial[-1] * x + coefficient)
    return partial[-1], partial[-2::-1]


def _about_root(beta: list[Decimal], x: Decimal) -> tuple[Decimal, list[Decimal]]:
    """Return the zero of the series `beta`, sought from x, and its Taylor coefficients there."""
    step = x
    while abs(step) > Decimal("1e-20"):
        value, quotient = _divide(beta, x)
        # Newton on log(1 + β), which is convex and nearly quadratic.
        step = (1 + value).ln() * (1 + value) / _divide(quotient, x)[0]
        x -= step
    taylor = []
    for _ in range(ROOT_TERMS + 1):
        value, beta = _divide(beta, x)
        taylor.append(value)
    return x, taylor[1:]


def _two_floats(value: Decimal) -> tuple[float, float]:
    return float(value), float(value - Decimal(float(value)))


def _build(slab: Slab) -> Table:
    p = np.zeros(1, np.dtype((np.record, LAYOUT)))[0]  # np.record has attributes without numba too
    twice_b, excess, beta_0, guess, fields = slab.formulas("series").series(slab)
    p["kind"] = KINDS.index(slab.folder)
    for name, value in fields.items():
        p[name] = value
    beta = [beta_0, *(b * (1 - k % 2) for k, b in enumerate(twice_b) if k > 0)]
    root, p["near_root"] = _about_root(beta, Decimal(guess))
    p["root"], p["top"] = _two_floats(root), _two_floats(1 / twice_b[0])
    p["ratio_0"], p["beta_0"] = twice_b[0], beta_0
    p["log_ratio_0"] = math.log1p(beta_0) if beta_0 > -0.5 else twice_b[0].ln()
    p["even"], p["slope"] = twice_b[2::2][:TERMS], _derivative(twice_b)[1::2][:TERMS]
    p["odd"], p["excess"] = twice_b[1::2][:TERMS], excess[:TERMS]
    return p


@lru_cache(maxsize=64)
def _kept(slab: Slab) -> Table:
    with localcontext(Context(prec=80)):
        return _build(slab)


def table(slab: Slab) -> Table:
    """Return the record that kernels take as their first argument."""
    return _kept(require_slab(slab))

"""A custom slab's record: its series about 0 by quadrature, and its curves beyond."""

import math
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.polynomial.chebyshev import cheb2poly

from ebmt.fast.table import CURVE_TERMS, MOST_PANELS, TERMS, Series, terms_needed
from ebmt.slabs.custom import CustomSlab, shape
from ebmt.slabs.custom.convolution import Curves, curves
from ebmt.slabs.custom.curves import TOO_ROUGH, Curve
from ebmt.slabs.custom.quadrature import log_integrals

_KNOTS = np.log1p([0, 0.1, 1, 2, 4, 8, 16, 32, 64, 128])  # u^k exp(−u²/2) peaks at √k < 40


def _twice_b(log_gamma: Curve, count: int) -> list[Decimal]:
    def integrand(k: np.ndarray, s: np.ndarray) -> np.ndarray:
        u = np.expm1(s)
        return np.where(k > 0, k * np.log(u), 0) - u * u / 2 + log_gamma(s) + s

    knots = np.union1d(_KNOTS, np.log1p(log_gamma.details))
    logs = log_integrals(integrand, np.tile(knots, (count, 1)))
    return [2 * Decimal(log).exp() / math.factorial(k) for k, log in enumerate(logs)]


def _panels(all_curves: Curves) -> dict[str, Any]:
    """Return the entries of the record that hold the curves."""
    first = np.cumsum([0, *(len(curve.coefficients) for curve in all_curves)])
    if first[-1] > MOST_PANELS:
        raise ValueError(TOO_ROUGH)
    spans, powers = np.zeros((MOST_PANELS, 2)), np.zeros((MOST_PANELS, CURVE_TERMS))
    spans[: first[-1]] = np.vstack([np.c_[c.edges[:-1], c.edges[1:]] for c in all_curves])
    rows = (row for curve in all_curves for row in curve.coefficients)
    for out, row in zip(powers, map(cheb2poly, rows), strict=False):
        out[: len(row)] = row
    return {"is_tabulated": True, "first_panel": first, "spans": spans, "powers": powers}


def series(slab: CustomSlab) -> Series:
    found = curves(slab)
    x = np.geomspace(0.5, 100, 500)
    guess = float(x[np.argmax(found.log_g(np.log1p(x)) + (x * x + math.log(2 * math.pi)) / 2 > 0)])
    twice_b = _twice_b(found.log_gamma, terms_needed(guess))
    # E = (Ḡ − Φ̄)/φ solves E′ = xE − β.
    excess = [1 - twice_b[0]]
    for k in range(1, TERMS):
        excess.append((excess[-1] - twice_b[2 * k]) / (2 * k + 1))
    fields = {"a": shape.decay(found.log_gamma), "uneven": shape.uneven(found.log_g)}
    return Series(twice_b, excess, twice_b[0] - 1, guess, fields | _panels(found))

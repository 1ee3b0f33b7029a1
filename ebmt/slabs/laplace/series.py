"""The Laplace slab's series about 0."""

import math
from decimal import Decimal

from ebmt.fast.half_moments import half_moments
from ebmt.fast.table import Series, terms_needed
from ebmt.slabs.laplace import Laplace

# A steeper slab has its thresholds near a, where floats are too far apart to integrate a Gaussian.
LEAST_RATE, GREATEST_RATE = 1e-300, 1e5


def series(slab: Laplace) -> Series:
    if not LEAST_RATE <= slab.a <= GREATEST_RATE:
        raise ValueError(
            f"a must be in [1e-300, 1e5] for float64 to resolve the slab; got {slab.a:g}. "
            "ebmt.reference takes any a."
        )
    a, guess = Decimal(slab.a), math.sqrt(2 + 2 * max(0.0, -math.log(slab.a)))
    c = half_moments(a, terms_needed(guess))
    return Series([a * ck for ck in c], c[1::2], -c[1], guess, {"a": slab.a, "bend": slab.a})

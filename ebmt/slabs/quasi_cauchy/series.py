"""The quasi-Cauchy slab's series about 0."""

from decimal import Decimal

from ebmt.fast.half_moments import MILLS_0, half_moments
from ebmt.fast.table import TERMS, Series
from ebmt.slabs.quasi_cauchy import QuasiCauchy

_ROOT = 1.6  # g = φ where exp(x²/2) = 1 + x²


def series(slab: QuasiCauchy) -> Series:
    c = half_moments(Decimal(0), 2 * TERMS + 2)
    twice_b = [ck / (MILLS_0 * (k + 2)) for k, ck in enumerate(c)]
    return Series(twice_b, twice_b[::2], Decimal("-0.5"), _ROOT, {})

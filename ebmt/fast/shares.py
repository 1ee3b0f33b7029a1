"""The ℓ- and q-values themselves, not their logarithms: the bulk needs no exponential."""

import math

from ebmt.fast import values
from ebmt.fast.densities import bulk_excess, bulk_growth, log_ratio, log_tail_ratio
from ebmt.fast.jit import inlined, kernel
from ebmt.fast.normal import mills_fraction
from ebmt.fast.table import BULK, Table


@inlined
def log_odds(w: float) -> float:
    """Return log(w/(1 − w))."""
    return math.log(w) - math.log1p(-w)


@inlined
def _bulk_l(p: Table, x: float, w: float) -> float:
    return (1 - w) / ((1 - w) + w * (p.ratio_0 + bulk_growth(p, x)))


@inlined
def _bulk_q(p: Table, x: float, w: float) -> float:
    _, top, bottom = mills_fraction(x)
    return (1 - w) * (top / (top + w * bulk_excess(p, x) * bottom))


@kernel
def _null_share(w: float, log_evidence: float) -> float:
    if log_evidence < 700:
        return (1 - w) / ((1 - w) + w * math.exp(log_evidence))
    return 1.0 if w == 0 else 1 / (1 + math.exp(log_odds(w) + log_evidence))


@kernel
def l_value(p: Table, x: float, w: float) -> float:
    """Return ℓ(x; w)."""
    return _bulk_l(p, x, w) if abs(x) <= BULK else _null_share(w, log_ratio(p, x))


@kernel
def q_value(p: Table, x: float, w: float) -> float:
    """Return q(x; w)."""
    return _bulk_q(p, abs(x), w) if abs(x) <= BULK else _null_share(w, log_tail_ratio(p, x))


@kernel
def m_value(p: Table, x: float, w: float) -> float:
    """Return m(x; w)."""
    return math.exp(values.log_m_value(p, x, log_odds(w)))

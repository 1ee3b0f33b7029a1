"""The ℓ-, q- and m-values themselves, not their logarithms: the bulk needs no exponential."""

import math
from collections.abc import Callable

import numpy as np

from ebmt.fast import values
from ebmt.fast.densities import (
    bulk_excess,
    bulk_growth,
    log_ratio,
    log_tail_ratio,
    minus_ratio,
    slope,
)
from ebmt.fast.jit import inlined, kernel
from ebmt.fast.normal import mills_fraction, softplus
from ebmt.fast.picking import positions
from ebmt.fast.table import BULK, Table
from ebmt.fast.threads import by_block


@inlined
def log_odds(w: float) -> float:
    """Return log(w/(1 − w))."""
    return math.log(w) - math.log1p(-w)


@inlined
def _bulk_l(p: Table, x: float, w: float) -> float:
    return (1 - w) / ((1 - w) + w * (p.ratio_0 + bulk_growth(p, x)))


@inlined
def _drop_bits(x: float, bits: int) -> float:
    return np.int64(np.float64(x).view(np.int64) & -(1 << bits)).view(np.float64)


@inlined
def _coarse(x: float) -> float:
    """Drop the last six bits, so that a step in x outweighs the rounding errors of a value.

    Otherwise the larger of two neighbouring |x| could get the larger value, and no cut-off on |x|
    would match the values. Below 8 it costs a relative error of up to 5e-13. Further out the values
    of closed forms fall steeply enough without it.
    """
    return _drop_bits(x, 6)


@inlined
def _steady(p: Table, x: float) -> float:
    if not p.is_tabulated:
        return _coarse(x) if abs(x) < 8 else x
    # A table's rounding is larger, so twelve bits go wherever that costs less than 5e-11.
    coarser = _drop_bits(x, 12)
    return coarser if coarser * slope(p, coarser) < 50 else _coarse(x)


@inlined
def _bulk_q(p: Table, x: float, w: float) -> float:
    x = _coarse(x)
    _, top, bottom = mills_fraction(x)
    return (1 - w) / (1 + w * (bulk_excess(p, x) * bottom / top))


@inlined
def _bulk_m(p: Table, x: float, w: float) -> float:
    x = _coarse(x)
    return ((1 - w) + w * minus_ratio(p, x)) / ((1 - w) + w * (p.ratio_0 + bulk_growth(p, x)))


@kernel
def _null_share(w: float, log_evidence: float) -> float:
    if log_evidence > 700:
        return 1.0 if w == 0 else math.exp(-softplus(log_odds(w) + log_evidence))
    return (1 - w) / ((1 - w) + w * math.exp(log_evidence))


@kernel
def l_value(p: Table, x: float, w: float) -> float:
    """Return ℓ(x; w)."""
    if abs(x) > BULK:
        x = _steady(p, x)
    return _bulk_l(p, x, w) if abs(x) <= BULK else _null_share(w, log_ratio(p, x))


@kernel
def q_value(p: Table, x: float, w: float) -> float:
    """Return q(x; w)."""
    x = _steady(p, x)
    return _bulk_q(p, abs(x), w) if abs(x) <= BULK else _null_share(w, log_tail_ratio(p, x))


@kernel
def m_value(p: Table, x: float, w: float) -> float:
    """Return m(x; w)."""
    if abs(_coarse(x)) <= BULK:
        return _bulk_m(p, x, w)
    return math.exp(values.log_m_value(p, _steady(p, x), log_odds(w)))


@kernel
def fill_l_values(p: Table, x: np.ndarray, w: float, out: np.ndarray) -> None:
    """Write the ℓ-values: all as if in the bulk, which vectorises, and then the rest again."""
    for i in range(len(x)):
        out[i] = _bulk_l(p, x[i], w)
    for i in positions(x, BULK, math.inf):
        out[i] = l_value(p, x[i], w)


@kernel
def fill_q_values(p: Table, x: np.ndarray, w: float, out: np.ndarray) -> None:
    """Write the q-values, as `fill_l_values` does."""
    for i in range(len(x)):
        out[i] = _bulk_q(p, abs(x[i]), w)
    for i in positions(x, BULK, math.inf):
        out[i] = q_value(p, x[i], w)


@kernel
def fill_m_values(p: Table, x: np.ndarray, w: float, out: np.ndarray) -> None:
    """Write the m-values, as `fill_l_values` does."""
    for i in range(len(x)):
        out[i] = _bulk_m(p, x[i], w)
    for i in positions(x, BULK, math.inf):
        out[i] = m_value(p, x[i], w)


def at_one_weight(fill: Callable[..., None], p: Table, x: np.ndarray, w: float) -> np.ndarray:
    """Return what `fill` writes for each x, in x's shape. NaN gives NaN."""
    flat, out = x.reshape(-1), np.empty(x.size)

    def task(block: slice) -> None:
        # One type of array, so one compilation.
        fill(p, np.require(flat[block], np.float64, ["C", "A", "W"]), w, out[block])

    by_block(task, x.size)
    return out.reshape(x.shape)

"""For each value, the least level at which a procedure rejects it; 1 if no level does.

These are the needs of `rules`, to the bit. A step-up rule also rejects a value when it rejects
a later one, so there a value takes the least need from its own rank on.
"""

import math
from typing import NamedTuple

import numpy as np

from ebmt.fast import shares
from ebmt.fast.arrays import apply
from ebmt.fast.jit import kernel
from ebmt.fast.normal import log_Phi_bar
from ebmt.fast.table import Table
from ebmt.fast.threads import by_block
from ebmt.fast.values import log_q_value
from ebmt.fitting.decisions import rule_for
from ebmt.fitting.priors import OwnSlabs
from ebmt.fitting.procedures import Procedure, StepUp, Test
from ebmt.fitting.rules import omega_given, omega_point, p_value, rank_need
from ebmt.fitting.scan import Scan, z_of_p

# A q-value below this may have lost digits to underflow, in itself or in its p-value.
_TINY = 1e-280


class Ranking(NamedTuple):
    """Some of the values, from the largest |z| down."""

    places: np.ndarray
    sizes: np.ndarray


@kernel
def _keys(z: np.ndarray, cut: float, bits: int) -> np.ndarray:
    """Return, where |z| ≥ cut, integers that fall with |z| and hold its place in their low bits."""
    keys, k = np.empty(len(z), np.int64), 0
    for i in range(len(z)):
        size = np.float64(abs(z[i]))
        keys[k] = (~np.float64(size).view(np.int64) >> bits << bits) | i
        k += int(size >= cut)
    return keys[:k]


@kernel
def _unpack(z: np.ndarray, keys: np.ndarray, bits: int) -> tuple[np.ndarray, np.ndarray]:
    """Turn sorted keys into places. Return |z|, and where the keys were too short to order it."""
    sizes, close = np.empty(len(keys)), np.zeros(len(keys), np.bool_)
    for j in range(1, len(keys)):
        if keys[j] >> bits == keys[j - 1] >> bits:
            close[j - 1] = close[j] = True
    for j in range(len(keys)):
        keys[j] &= (1 << bits) - 1
        sizes[j] = abs(z[keys[j]])
    return sizes, close


def ranking(z: np.ndarray, cut: float) -> Ranking:
    """Rank the values with |z| ≥ cut. Sorting integers is several times faster than `argsort`."""
    bits = len(z).bit_length()
    places = _keys(z, cut, bits)
    places.sort()
    sizes, close = _unpack(z, places, bits)
    doubtful = np.flatnonzero(close)
    mended = doubtful[np.argsort(-sizes[doubtful])]
    places[doubtful], sizes[doubtful] = places[mended], sizes[mended]
    return Ranking(places, sizes)


@kernel
def _fill_p_values(sizes: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(sizes)):
        out[i] = p_value(sizes[i])


def _p_values(sizes: np.ndarray) -> np.ndarray:
    out = np.empty(len(sizes))
    by_block(lambda block: _fill_p_values(sizes[block], out[block]), len(sizes))
    return out


@kernel
def _step_up(step_up: int, nulls: float, p: np.ndarray, needs: np.ndarray) -> None:
    """Replace the values' own needs by their adjusted values. The p-values increase."""
    best = 1.0
    for j in range(len(p) - 1, -1, -1):
        best = min(best, max(needs[j], rank_need(step_up, nulls, p[j], j + 1.0)))
        needs[j] = best


@kernel
def _step_up_guard(n: int, p: np.ndarray, needs: np.ndarray) -> None:
    """The same for the guard, whose count of nulls depends on the level. p has all up to 1/2.

    From the level p[i − 1] on, at most n − i of the p-values are above λ. So that level serves if
    it also meets the need that this count gives. The best level only falls, and so does i.
    """
    best, i = 1.0, len(p)
    for j in range(len(p) - 1, -1, -1):
        while needs[j] < best:
            need = max(needs[j], rank_need(StepUp.GUARD.value, n - i + 1.0, p[j], j + 1.0))
            best = min(best, max(need, p[i - 1]))
            if need >= p[i - 1]:
                break
            i -= 1
        needs[j] = best


@kernel
def _running_mean(keys: np.ndarray, values: np.ndarray) -> None:
    """Replace increasing ℓ-values by the levels that SC needs. Equal keys are ties."""
    total = need = 0.0
    for j in range(len(values)):
        total += values[j]
        values[j] = need = max(need, total / (j + 1.0))
    for j in range(len(values) - 2, -1, -1):
        if keys[j] == keys[j + 1]:
            values[j] = values[j + 1]


def _scattered(data: Scan, places: np.ndarray, values: np.ndarray) -> np.ndarray:
    out = _constant(data, 1.0)
    out[places] = values
    return out


def _constant(data: Scan, value: float) -> np.ndarray:
    if data.n == len(data.z):
        return np.full(data.n, value)
    return np.where(np.isnan(data.z), np.nan, value)


def _strict(m_values: np.ndarray) -> np.ndarray:
    """Return the least levels above these. Every level is above 0, so 0 stays."""
    return np.nextafter(m_values, 1.0, out=m_values.copy(), where=m_values > 0)


FILLS = {"l": shares.fill_l_values, "q": shares.fill_q_values, "m": shares.fill_m_values}
_KINDS = {Test.L: "l", Test.MEAN_L: "l", Test.Q: "q", Test.M: "m"}


def _without_prior(data: Scan, test: Test) -> np.ndarray:
    """Return the adjusted values of Bonferroni's rule, or of the rule that rejects nothing."""
    if test == Test.NEVER:
        return _constant(data, 1.0)
    return np.minimum(data.n * _p_values(np.abs(data.z, dtype=float)), 1.0)


def adjust(p: Table, data: Scan, w: float, procedure: Procedure) -> np.ndarray:
    """Return a procedure's adjusted values, flat, with NaN where z is missing."""
    rule = rule_for(p, data, w, procedure, 0.5)  # only the guard's depends on the level
    test = Test(rule.test)
    if test in (Test.NEVER, Test.BONFERRONI):
        return _without_prior(data, test)
    if procedure.is_thresholding:
        values = shares.at_one_weight(FILLS[_KINDS[test]], p, data.z, w)
        return _strict(values) if test == Test.M else values
    places, sizes = ranking(data.z, z_of_p(procedure.largest_p(0.5)))
    if test == Test.ALWAYS:
        needs = np.zeros(len(sizes))
    else:
        needs = shares.at_one_weight(FILLS[_KINDS[test]], p, sizes, w)
    if test == Test.MEAN_L:
        _running_mean(sizes, needs)
    elif procedure.step_up == StepUp.GUARD:
        _step_up_guard(data.n, _p_values(sizes), needs)
    else:
        _step_up(rule.step_up, rule.nulls, _p_values(sizes), needs)
    return _scattered(data, places, needs)


def adjust_own(slabs: OwnSlabs, data: Scan, procedure: Procedure) -> np.ndarray:
    """The same for a procedure of the paper, where each value has a slab of its own."""
    n, fallback = float(data.n), procedure.fallback
    if fallback is not None and slabs.w <= omega_given(n, slabs.mean_G_bar(omega_point(n))):
        return _without_prior(data, fallback)
    values = slabs.values(_KINDS[procedure.test])
    if procedure.is_thresholding:
        return _strict(values) if procedure.test == Test.M else values
    places = np.argsort(values)[: data.n]  # NaN comes last
    needs = values[places]
    _running_mean(needs.copy(), needs)
    return _scattered(data, places, needs)


def log_guarded(p: Table, data: Scan, w: float, q_values: np.ndarray) -> np.ndarray:
    """Return the logarithms of the default's q-values, also where those underflow."""
    with np.errstate(divide="ignore"):
        out = np.log(q_values)
        log_odds = np.log(w) - np.log1p(-w)
    if not (tiny := q_values < _TINY).any():
        return out
    # `_step_up_guard` in logarithms. At such levels 1 − λ is 1.
    places, sizes = ranking(data.z, z_of_p(_TINY))
    ranks = np.arange(1, len(sizes) + 1)
    log_p = math.log(2) + apply(log_Phi_bar, p, sizes)
    log_nulls = np.log(data.n + 1 - ranks)  # from the level log_p on
    per_null = log_p - np.log(ranks)
    i = np.maximum(np.searchsorted(log_p - log_nulls, per_null, "right"), ranks)
    needs = np.minimum(per_null + log_nulls[i - 1], np.append(log_p, math.inf)[i])
    needs = np.max([needs, log_p, apply(log_q_value, p, sizes, log_odds)], axis=0)
    kept = tiny[places]
    out[places[kept]] = np.minimum.accumulate(needs[::-1])[::-1][kept]
    return out

"""Inputs that are valid numbers and yet something other than test statistics."""

import math
import re

import numpy as np

from ebmt.fast.picking import positions
from ebmt.fast.table import BULK
from ebmt.fast.threads import by_block
from ebmt.fitting.inputs import Scores
from ebmt.fitting.layout import Layout
from ebmt.fitting.scan import Scan

RARE = math.log(1000)  # sound data raise a warning about once in so many times
ROUNDING = 1e-6  # a p-value may exceed 1 by this much, which is a few steps of float32

_NINES = re.compile(r"99+(\.9+)?")
_BEYOND_ANY_TEST = 100  # standard errors; a p-value underflows from 38.5
_NOT_STATISTICS = re.compile(
    r"se|lfcse|std.?err(or)?|standard.error|df|(adj.)?p.?val(ues?)?|padj", re.IGNORECASE
)


def smallest(values: np.ndarray) -> float:
    """Return the smallest absolute value that is not 0."""
    above = np.min(values, where=values > 0, initial=math.inf)
    return float(min(above, -np.max(values, where=values < 0, initial=-math.inf)))


def has_one_sign(data: Scan) -> bool:
    """Whether no two values differ in sign, but for rounding error."""
    negative, signed = data.central_negative, data.central - data.zeros
    if 0.3 * signed < negative < 0.7 * signed:
        return False
    low, high = float(np.nanmin(data.z)), float(np.nanmax(data.z))
    return min(-low, high) <= ROUNDING * min(max(-low, high), 1)


def _whole_table(layout: Layout) -> str | None:
    if len(layout.axes) != 2 or layout.shape[1] < 2 or layout.axes[1].dtype.kind in "iufM":
        return None
    names = layout.axes[1].tolist()
    odd = [name for name in names if isinstance(name, str) and _NOT_STATISTICS.fullmatch(name)]
    if not odd or len(names) > 20:  # among many names, "SE" is a label like any other
        return None
    return (
        f"x is a table with the column {odd[0]!r}, and every cell of it was fitted as a test. "
        "Pass one column as x, and the standard errors and degrees of freedom as se= and df=."
    )


def _outliers(data: Scan, scores: Scores) -> np.ndarray:
    """Return the finite |x| of the values outside the bulk, in decreasing order."""
    if scores.x is None and data.floor <= BULK:
        sizes = data.top
    else:
        x, low = (data.z, 9.0) if scores.x is None else (scores.x, BULK)
        parts = by_block(lambda b: x[b][positions(data.z[b], low, math.inf)], len(x))
        sizes = np.sort(abs(np.concatenate(parts, dtype=float)))[::-1]
    return sizes[np.isfinite(sizes)] if len(sizes) and sizes[0] == math.inf else sizes


def _fill_value(data: Scan, scores: Scores) -> str | None:
    sizes = _outliers(data, scores)
    if not len(sizes) or (scores.x is None and sizes[0] < 99):
        return None
    size = sizes[0]
    count = int(np.count_nonzero(sizes == size))
    nines = _NINES.fullmatch(f"{size:.7g}") and (count > 1 or size >= 999)
    if not nines and (count < 2 or (count < len(sizes) and sizes[count] > size / 2)):
        return None
    x = data.z if scores.x is None else scores.x
    i = int((((x == size) | (x == -size)) & ~np.isnan(data.z)).argmax())
    if not nines and size <= _BEYOND_ANY_TEST * np.broadcast_to(scores.se, x.shape)[i]:
        return None
    return (
        f"x holds {x[i]:.7g} {'once' if count == 1 else f'{count} times, first'} at "
        f"{scores.layout.place(i)}. That looks like a fill value for missing data, and it counts "
        'as a strong signal. If so, mask it, or set it to NaN and pass nan_policy="omit".'
    )


def _p_values(data: Scan) -> str | None:
    if data.central_negative or data.central < data.n or data.n < 7 or data.zeros == data.n:
        return None
    if np.nanmax(data.z) > 1 + ROUNDING:
        return None
    # Without their signs, 70% of sound values lie in [0, 1]. So a short list needs a tiny one too.
    if data.n * math.log(0.7) + math.log(min(1.2 * data.n * smallest(data.z), 1)) > -RARE:
        return None
    return (
        "every value lies in [0, 1], so these look like p-values, not z-scores. Pass them to "
        "ebmt.fit_p_values."
    )


def _ratios(data: Scan, scores: Scores) -> str | None:
    """Look for positive estimates near 1, whose logarithms suit their standard errors."""
    if scores.x is None or data.central_negative or data.n < 6 or 2 * data.central > data.n:
        return None
    used = ~np.isnan(data.z)
    x, se = scores.x[used].astype(float), np.broadcast_to(scores.se, used.shape)[used]
    if x.min() <= 0 or not 0.8 < np.median(x) < 1.25 or np.median(abs(np.log(x)) / se) > 2:
        return None
    return (
        "every estimate is positive and their median is near 1, so these look like odds ratios, "
        "hazard ratios or fold changes, and all would be tested against 0. Pass numpy.log(x), "
        "with the standard error of the logarithm."
    )


def diagnose(data: Scan, scores: Scores) -> str | None:
    """Return what the input to `fit` seems to be, if it is not what `fit` takes."""
    return (
        _whole_table(scores.layout)
        or _fill_value(data, scores)
        or _p_values(data)
        or _ratios(data, scores)
    )

"""Inputs that are valid numbers and yet something other than test statistics."""

import math
import re

import numpy as np

from ebmt.fast.picking import positions
from ebmt.fast.table import BULK
from ebmt.fast.threads import by_block
from ebmt.fitting.inputs import Scores
from ebmt.fitting.scan import Scan
from ebmt.forms.layout import Layout

RARE = math.log(1000)  # sound data raise a warning about once in so many times
ROUNDING = 1e-6  # a p-value may exceed 1 by this much, which is a few steps of float32

# Rows of nines, the fills of CMIP and netCDF, and the ends of int32, float32 and float64.
_FILLS = re.compile(
    r"99+(\.9+)?|1e\+20|9\.96921e\+36|2\.147484e\+09|3\.402823e\+38|1\.797693e\+308"
)
_LEAST_FILL = 9.0
_MOST_SUSPECTS = 20  # repeated values, from the largest down
_BEYOND_ANY_TEST = 100  # standard errors; a p-value underflows from 38.5
_NOT_STATISTICS = re.compile(
    r"se|lfcse|std.?err(or)?|standard.error|df|p|(adj.)?p.?val(ues?)?|padj"
    r"|(\w+_)?id|index|unnamed: 0|pos|bp",
    re.IGNORECASE,
)


def smallest(values: np.ndarray) -> float:
    """Return the smallest absolute value that is not 0."""
    above = np.min(values, where=values > 0, initial=math.inf)
    return float(min(above, -np.max(values, where=values < 0, initial=-math.inf)))


def _whole_table(layout: Layout) -> str | None:
    if len(layout.axes) != 2 or layout.shape[1] < 2 or layout.axes[1].dtype.kind in "iufM":
        return None
    names = layout.axes[1].tolist()
    odd = [name for name in names if isinstance(name, str) and _NOT_STATISTICS.fullmatch(name)]
    if not odd or len(names) > 15:  # among many names, "SE" is a label like any other
        return None
    return (
        f"x is a table with the column {odd[0]!r}, and every cell of it was fitted as a test. "
        "Pass one column as x, and the standard errors and degrees of freedom as se= and df=."
    )


def _outliers(data: Scan, scores: Scores) -> np.ndarray:
    """Return the finite |x| of the values that a fill value would be among, in decreasing order."""
    if scores.x is None and data.floor <= _LEAST_FILL:
        if not len(data.top) or data.top[0] < _LEAST_FILL:
            return data.top[:0]
        sizes = data.top[data.top > _LEAST_FILL / 2]
    else:
        x, low = (data.z, _LEAST_FILL / 2) if scores.x is None else (scores.x, BULK)
        parts = by_block(lambda b: x[b][positions(data.z[b], low, math.inf)], len(x))
        sizes = np.sort(abs(np.concatenate(parts, dtype=float)))[::-1]
    return sizes[np.isfinite(sizes)] if len(sizes) and sizes[0] == math.inf else sizes


def _is_usual_fill(size: float) -> bool:
    return bool(_FILLS.fullmatch(f"{size:.7g}"))


def _about_fill(name: str, values: np.ndarray, found: np.ndarray, layout: Layout) -> str:
    i, count = int(found.argmax()), np.count_nonzero(found)
    return (
        f"{name} holds {values[i]:.7g} {'once' if count == 1 else f'{count} times, first'} at "
        f"{layout.place(i)}. That looks like a fill value for missing data, but it was fitted as "
        'a number. If so, mask it, or set it to NaN and pass nan_policy="omit".'
    )


def _fill_value(name: str, data: Scan, scores: Scores) -> str | None:
    """Look for a usual fill value, or for a repeated value far beyond the rest."""
    if not len(sizes := _outliers(data, scores)):
        return None
    ties = sizes[1:][sizes[1:] == sizes[:-1]]
    repeated = np.unique(ties[ties >= _LEAST_FILL])[::-1] if len(ties) else ties
    for size in (sizes[0], *repeated[:_MOST_SUSPECTS]):
        count = np.count_nonzero(sizes == size) if size in repeated else 1
        usual = _is_usual_fill(size) and (count > 1 or size >= 999)
        apart = count > 1 and not ((size / 2 < sizes) & (sizes != size)).any()
        # −9 is a common fill, but among whole numbers it is a number like any other.
        nine = size == 9 and count > 2 and np.count_nonzero(sizes == sizes.round()) < 1.5 * count
        if not (usual or apart or nine):
            continue
        x = data.z if scores.x is None else scores.x
        found = ((x == -size) | ((x == size) & (size != 9))) & ~np.isnan(data.z)
        i = int(found.argmax())
        se = np.broadcast_to(scores.se, x.shape)[i]
        if found[i] and (usual or nine or size > _BEYOND_ANY_TEST * se):
            return _about_fill(name, x, found & (x == x[i]), scores.layout)
    return None


def fill_in_logs(data: Scan, scores: Scores) -> str | None:
    """Look for a usual fill value among logarithms of p-values. Other ties are common there."""
    return None if scores.x is None else _fill_value("p", data, scores._replace(se=math.inf))


def _cut_tail(data: Scan) -> str | None:
    """Look for infinite values that stand in for the tail, as the scores of rounded p-values do."""
    if not len(data.top) or data.top[0] < math.inf:
        return None
    largest = float(np.max(abs(data.z), where=np.isfinite(data.z), initial=0))
    if data.n * math.erfc(largest / math.sqrt(2)) <= RARE:  # the nulls may well end there
        return None
    return (
        f"{np.count_nonzero(np.isinf(data.z))} of the values are infinite, and the next |z| is "
        f"only {largest:.3g}. They were taken as certain discoveries. If they come from p-values "
        "that were rounded to 0, pass the p-values to ebmt.fit_p_values."
    )


def _fill_error(data: Scan, scores: Scores) -> str | None:
    if not isinstance(se := scores.se, np.ndarray):
        return None
    largest = np.fmax.reduce(se)
    if largest < 999 or not _is_usual_fill(largest) or largest < 100 * np.nanmedian(se):
        return None
    found = (se == largest) & ~np.isnan(data.z)
    return _about_fill("se", se, found, scores.layout) if found.any() else None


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
        or _fill_value("x", data, scores)
        or _cut_tail(data)
        or _fill_error(data, scores)
        or _p_values(data)
        or _ratios(data, scores)
    )

"""From p-values, as tables hold them, to z-scores."""

import math
from functools import cache
from typing import Any

import numpy as np

from ebmt.fast.jit import kernel
from ebmt.fast.threads import by_block
from ebmt.fitting.inputs import OMIT, Scores, read_beside, read_first
from ebmt.fitting.mistakes import RARE, ROUNDING
from ebmt.forms.layout import Layout

_TO_LOG = {"log": 1.0, "log10": math.log(10), "-log10": -math.log(10)}
SCALES = ("p", *_TO_LOG)

_LOG_SMALLEST = math.log(math.ulp(0.0))
_CANCELLED = 1e-12  # 1 − cdf can fall this far below 0
_ENOUGH = 1000  # distinct values, to show a grid

# z/(1 − p) is a polynomial in p to rounding error on each 32nd of a binary octave, and the leading
# bits of p name the piece. That is several times faster than SciPy's ndtri.
_OCTAVES, _BITS, _TERMS = 32, 5, 8
_SHIFT = 52 - _BITS
_FIRST = (1023 - _OCTAVES) << _BITS  # the leading bits of 2^−32
# So that a p-value exactly on a rule's boundary still passes it on its way back from z.
_UPWARD = 1 + 1e-14


@cache
def _pieces() -> np.ndarray:
    """Return each piece's polynomial, in a variable that runs from −1/2 to 1/2."""
    from scipy.special import ndtri

    # Nodes of few bits, so that the p-values at them are exact.
    nodes = np.round(np.cos(np.pi * (np.arange(_TERMS) + 0.5) / _TERMS) * 2048) / 4096
    ends = ((_FIRST + np.arange((_OCTAVES << _BITS) + 1)) << _SHIFT).view(float)
    p = ends[:-1] + np.diff(ends) * (nodes[:, None] + 0.5)
    values = -ndtri(p / 2) / (1 - p) * _UPWARD
    return np.linalg.solve(np.vander(nodes, increasing=True), values).T.copy()


@kernel
def _interpolate(pieces: np.ndarray, p: np.ndarray, out: np.ndarray) -> int:
    """Write |z|. Where p is not in [2^−32, 1), write −1; return how often."""
    bits, left = p.view(np.int64), 0
    for i in range(len(p)):
        j = np.uint64((bits[i] >> _SHIFT) - _FIRST)
        if j < np.uint64(len(pieces)):
            t = (bits[i] & ((1 << _SHIFT) - 1)) / (1 << _SHIFT) - 0.5
            total = 0.0
            for k in range(_TERMS):
                total = total * t + pieces[j, _TERMS - 1 - k]
            out[i] = total * (1 - p[i])
        else:
            out[i], left = -1.0, left + 1
    return left


def _size_from_log(log_p: np.ndarray) -> np.ndarray:
    """Return |z| from the logarithm of a two-sided p-value."""
    from scipy.special import ndtri_exp

    return abs(ndtri_exp(np.minimum(log_p, 0) - math.log(2))) * _UPWARD


def _log(p: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(p, math.ulp(0.0), dtype=float))


def _size(p: np.ndarray) -> np.ndarray:
    """Return |z| from two-sided p-values."""
    z, pieces = np.empty(len(p)), _pieces()

    def convert(block: slice) -> None:
        some, out = np.ascontiguousarray(p[block], float), z[block]
        if _interpolate(pieces, some, out):
            rest = np.flatnonzero(out < 0)
            out[rest] = _size_from_log(_log(some[rest]))

    by_block(convert, len(p))
    return z


def one_sided(z: np.ndarray) -> np.ndarray:
    """Return the |z| whose two-sided p-values are the upper tail probabilities of z."""
    from scipy.special import log_ndtr

    # Far out, where the logarithm may overflow, halving a p-value no longer moves z.
    return np.where(z > 1e9, z, _size_from_log(log_ndtr(-z, dtype=float)))


def _refuse(p: np.ndarray, bad: np.ndarray, scale: str, layout: Layout) -> None:
    """Say which value is no p-value on this scale, and what the column may be."""
    i, odd = int(bad.argmax()), p[bad]
    signed = np.nanmin(p) < 0 < np.nanmax(p)
    if odd.min() == odd.max() and len(odd) < np.count_nonzero(~np.isnan(p)):
        hint = f"If it stands for a missing value, set it to NaN. {OMIT}"
    elif signed:
        hint = "Pass z-scores and estimates to ebmt.fit"
    elif odd.max() < 0:
        hint = 'For logarithms, pass scale="log" or scale="log10"'
    else:
        hint = 'For -log10(p), pass scale="-log10"' if scale == "p" else "Check the scale"
    domain = "[0, 1]" if scale == "p" else "[-inf, 0]" if _TO_LOG[scale] > 0 else "[0, inf]"
    raise ValueError(
        f'with scale="{scale}", p must lie in {domain}, but {len(odd)} of {len(p)} values do not; '
        f"the first is {p[i]} at {layout.place(i)}. {hint}"
    )


def _on_grid(values: np.ndarray, step: float) -> bool:
    multiples = values / step
    return bool((abs(multiples - multiples.round()) <= np.minimum(2e-7 * multiples, 0.05)).all())


def _without_censored_zeros(p: np.ndarray, least: float) -> tuple[np.ndarray, str | None]:
    """Tell zeros that underflowed from those that replace the small values, or missing ones."""
    zeros, n = np.count_nonzero(p <= 0), np.count_nonzero(~np.isnan(p))
    seen = f"{zeros} of the p-values are 0, and the next is {least:.3g}"
    if n * least > RARE:  # the nulls alone would have put a value in the gap
        return np.maximum(p, least), (
            f"{seen}, so the small ones seem to have been cut off. A zero is then no certainty, "
            f"and was taken as {least:.3g}. The exact p-values may give more discoveries."
        )
    if zeros >= max(10, 0.01 * n) and least > 1e-14:  # 1 − cdf gives 0 from 1e-16
        return p, (
            f"{seen}. They were taken as underflows, the strongest evidence. If they stand for "
            f"missing values, set them to NaN. {OMIT}."
        )
    return p, None


def _without_false_zeros(p: np.ndarray) -> tuple[np.ndarray, str | None]:
    """If zeros come from a grid that all values lie on, return valid p-values and a warning."""
    distinct = np.unique(p[p > 0]).astype(float)
    if not len(distinct):
        return p, None
    low, high = distinct[:_ENOUGH], distinct[-_ENOUGH:]
    zeros = f"{np.count_nonzero(p <= 0)} of the p-values are 0, and all are"
    # The large values choose the step. With significant digits, the small ones are off that grid.
    places = next((d for d in range(10) if _on_grid(high, 10.0**-d)), None)
    step = 0.0 if places is None else 10.0**-places
    if len(low) >= 10 and (gap := np.diff(low, prepend=0).min()) > max(1.5 * step, 1e-7):
        # Not decimals, so the share of so many resamples that went beyond the statistic.
        draws = round(float(np.round(low[-1] / gap) / low[-1]))
        if draws and (abs(low * draws - (low * draws).round()) < 0.01).all():
            return (p.astype(float) * draws + 1) / (draws + 1), (
                f"{zeros} multiples of 1/{draws}, as from so many resamples. A zero is no "
                f"certainty, so k/{draws} was taken as (k + 1)/{draws + 1}. More resamples may "
                "give more discoveries."
            )
    if not step or not _on_grid(low, step):
        return _without_censored_zeros(p, low[0])
    return np.minimum(p.astype(float).round(places or 0) + step / 2, 1), (
        f"{zeros} multiples of {step:g}. A rounded zero is no certainty, so {step / 2:g} was "
        "added to each. Unrounded p-values may give more discoveries. For k of B resamples, pass "
        "(k + 1)/(B + 1)."
    )


def _with_signs(z: np.ndarray, sign: np.ndarray, layout: Layout, omit: bool) -> str | None:
    """Give z its signs, and warn if they are all one."""
    signs = np.broadcast_to(sign, z.shape)
    missing = np.isnan(signs) & ~np.isnan(z)
    unmasked = missing if layout.mask is None else missing & ~layout.mask
    if not omit and unmasked.any():
        raise ValueError(f"sign is missing at {layout.place(int(unmasked.argmax()))}. {OMIT}")
    np.copysign(z, signs, out=z)
    z[missing] = math.nan
    if sign.ndim and not (z < 0).any() and np.count_nonzero(z > 0) >= 20:
        return (
            "no sign is negative, so every effect was taken as positive. For odds ratios or fold "
            "changes, pass their logarithms as sign."
        )
    return None


def scores(p: Any, sign: Any, scale: str, side: str, omit: bool) -> tuple[Scores, str | None]:
    """Check the input, and return its z-scores with any warning."""
    if sign is not None and side != "two-sided":
        raise ValueError(
            "one-sided p-values take no sign. If these are two-sided, ask the one-sided question "
            f'with fit_p_values(p, sign).one_sided("{side}")'
        )
    values, _, layout = read_first("p", p)
    note = None
    if scale == "p":
        least, most = np.fmin.reduce(values), np.fmax.reduce(values)
        if float(least) < -_CANCELLED or float(most) > 1 + ROUNDING:
            _refuse(values, (values < -_CANCELLED) | (values > 1 + ROUNDING), scale, layout)
        if least <= 0:
            values, note = _without_false_zeros(values)
    else:
        with np.errstate(over="ignore"):
            logs = np.multiply(values, _TO_LOG[scale], dtype=float)
        if (bad := logs > ROUNDING).any():
            _refuse(values, bad, scale, layout)
        logs[logs == -math.inf] = np.min(logs, where=np.isfinite(logs), initial=_LOG_SMALLEST)
    if side == "two-sided":
        z = _size(values) if scale == "p" else _size_from_log(logs)
    else:
        from scipy.special import ndtri_exp

        # A p-value of 1 is no certainty of the opposite effect.
        z = ndtri_exp(np.minimum(_log(values) if scale == "p" else logs, -math.ulp(0.5)))
        z *= -_UPWARD if side == "greater" else _UPWARD
    if sign is not None:
        note = _with_signs(z, read_beside("p", "sign", sign, layout), layout, omit) or note
    return Scores(z, True, layout), note

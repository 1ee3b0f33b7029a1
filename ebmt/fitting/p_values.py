"""From p-values, as tables hold them, to z-scores."""

import math
from functools import cache
from typing import Any

import numpy as np

from ebmt.fast.densities import series
from ebmt.fast.jit import kernel
from ebmt.fast.panels import NODES, TERMS, TO_POWERS
from ebmt.fast.threads import by_block
from ebmt.fitting.inputs import OMIT, Scores, read_beside, read_first
from ebmt.fitting.mistakes import ROUNDING
from ebmt.fitting.zeros import without_false_zeros
from ebmt.forms.layout import Layout

_TO_LOG = {"log": 1.0, "log10": math.log(10), "-log10": -math.log(10)}
SCALES = ("p", *_TO_LOG)

_LOG_SMALLEST = math.log(math.ulp(0.0))
_CANCELLED = 1e-12  # 1 − cdf can fall this far below 0
_TINY = 1e-300  # below this, a p-value is taken from its logarithm

# z/(1 − p) is a polynomial in p to rounding error on each 32nd of a binary octave, and the leading
# bits of p name the piece. That is several times faster than SciPy's ndtri.
_OCTAVES, _BITS = 32, 5
_SHIFT = 52 - _BITS
_FIRST = (1023 - _OCTAVES) << _BITS  # the leading bits of 2^−32
# So that a p-value exactly on a rule's boundary still passes it on its way back from z.
_UPWARD = 1 + 1e-14


@cache
def _pieces() -> np.ndarray:
    """Return each piece's polynomial, in a variable that runs from −1/2 to 1/2."""
    from scipy.special import ndtri

    ends = ((_FIRST + np.arange((_OCTAVES << _BITS) + 1)) << _SHIFT).view(float)
    p = ends[:-1, None] + np.diff(ends)[:, None] * (NODES + 0.5)
    values = -ndtri(p / 2) / (1 - p) * _UPWARD
    pieces = (values - values[:, :1]) @ TO_POWERS.T  # differences lose fewer digits
    pieces[:, 0] += values[:, 0]
    return pieces


@kernel
def _interpolate(pieces: np.ndarray, p: np.ndarray, out: np.ndarray) -> int:
    """Write |z|. Where p is not in [2^−32, 1), write −1; return how often."""
    bits, left = p.view(np.int64), 0
    for i in range(len(p)):
        j = np.uint64((bits[i] >> _SHIFT) - _FIRST)
        if j < np.uint64(len(pieces)):
            t = (bits[i] & ((1 << _SHIFT) - 1)) / (1 << _SHIFT) - 0.5
            out[i] = series(pieces[j], t, TERMS) * (1 - p[i])
        else:
            out[i], left = -1.0, left + 1
    return left


def _by_scipy(log_p: np.ndarray) -> np.ndarray:
    """Return |z| from the logarithm of a two-sided p-value, however small."""
    from scipy.special import ndtri_exp

    return abs(ndtri_exp(np.minimum(log_p, 0) - math.log(2))) * _UPWARD


def _size(p: np.ndarray) -> np.ndarray:
    """Return |z| from two-sided p-values."""
    z, pieces = np.empty(len(p)), _pieces()

    def convert(block: slice) -> None:
        some, out = np.ascontiguousarray(p[block], float), z[block]
        if _interpolate(pieces, some, out):
            rest = np.flatnonzero(out < 0)
            out[rest] = _by_scipy(np.log(np.maximum(some[rest], math.ulp(0.0))))

    by_block(convert, len(p))
    return z


def _upper_score(p: np.ndarray) -> np.ndarray:
    """Return the z with these upper tail probabilities."""
    # A p-value of 1 is no certainty of the opposite effect.
    p = np.minimum(p, math.nextafter(1, 0), dtype=float)
    return np.copysign(_size(2 * np.minimum(p, 1 - p)), 0.5 - p)


def one_sided(z: np.ndarray) -> np.ndarray:
    """Return the |z| whose two-sided p-values are the upper tail probabilities of z."""
    from scipy.special import log_ndtr, ndtr

    p = np.empty(len(z))
    by_block(lambda block: ndtr(-z[block].astype(float), out=p[block]), len(z))
    out, far = _size(p), np.flatnonzero(p < _TINY)
    # Beyond 1e9, where the logarithm may overflow, halving a p-value no longer moves z.
    out[far] = np.where(z[far] > 1e9, z[far], _by_scipy(log_ndtr(-z[far].astype(float))))
    return out


def _checked(p: np.ndarray, layout: Layout) -> tuple[np.ndarray, str | None]:
    """Return plain p-values without false zeros, and any warning."""
    least, most = float(np.fmin.reduce(p)), float(np.fmax.reduce(p))
    if least < -_CANCELLED or most > 1 + ROUNDING:
        _refuse(p, (p < -_CANCELLED) | (p > 1 + ROUNDING), "p", layout)
    return without_false_zeros(p) if least <= 0 else (p, None)


@np.errstate(over="ignore")
def _from_logs(
    values: np.ndarray, scale: str, two_sided: bool, layout: Layout
) -> tuple[np.ndarray, str | None]:
    """Return |z|, or the upper score, from the logarithms of p-values; and any warning."""
    logs = np.multiply(values, _TO_LOG[scale], dtype=float)
    if (bad := logs > ROUNDING).any():
        _refuse(values, bad, scale, layout)
    p, note, far = np.exp(logs), None, np.flatnonzero(logs < math.log(_TINY))
    if len(far) and np.isinf(values[far]).all():  # logarithms of p-values that were already 0
        p, note = without_false_zeros(p)
        far = far[p[far] == 0]
    z = (_size if two_sided else _upper_score)(p)
    least = np.min(logs[far], where=np.isfinite(logs[far]), initial=_LOG_SMALLEST)
    z[far] = _by_scipy(np.maximum(logs[far], least) + (0 if two_sided else math.log(2)))
    return z, note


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
    if scale == "p":
        values, note = _checked(values, layout)
        z = _size(values) if side == "two-sided" else _upper_score(values)
    else:
        z, note = _from_logs(values, scale, side == "two-sided", layout)
    if side == "less":
        np.negative(z, out=z)
    if sign is not None:
        note = _with_signs(z, read_beside("p", "sign", sign, layout), layout, omit) or note
    return Scores(z, True, layout, None if scale == "p" else values), note

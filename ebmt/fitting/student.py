"""From t statistics to the z-scores with the same tail probability."""

import math
from functools import lru_cache

import numpy as np

from ebmt.fast.densities import series
from ebmt.fast.jit import kernel

# SciPy takes some 200 ns for a tail. For one df ≥ 1, t/z is a polynomial in t to rounding error
# on each short piece of [0, _REACH), since its singularities stay about 1 from the real axis.
_REACH, _PER_UNIT, _TERMS = 8, 8, 12
_WORTH_IT = 4000  # values


def _log_far_tail(t: np.ndarray, df: np.ndarray) -> np.ndarray:
    """Return log P(T > t) for t > 30, from the incomplete beta function's series in df/t²."""
    from scipy.special import betaln

    a, ratio = df / 2, df / t / t
    term = total = np.ones_like(t)
    for k in range(10):  # each term is at most (2k + 1)/t² of the one before
        term = term * -(k + 0.5) / (a + 1 + k) * ratio
        total = total + term
    log_base = np.where(ratio > 1e-300, np.log1p(1 / ratio), 2 * np.log(t) - np.log(df))
    return -a * log_base + 0.5 * np.log1p(ratio) + np.log(total / df) - betaln(a, 0.5)


def _stretch(t: np.ndarray, df: np.ndarray) -> np.ndarray:
    from scipy.special import betainc, erfinv, ndtri, ndtri_exp, stdtr

    size = np.maximum(abs(t), 1e-30)  # below this z is proportional to t
    tail = stdtr(df, -size)
    z = -ndtri(tail)
    near = tail > 0.49  # where the tail has lost the digits of a small t
    square = size[near] ** 2
    z[near] = math.sqrt(2) * erfinv(betainc(0.5, df[near] / 2, square / (df[near] + square)))
    far = (tail < 1e-290) | (size > 1e20)
    z[far] = -ndtri_exp(_log_far_tail(size[far], df[far]))
    same = ((df > 1e200) | (size == math.inf)) & (df > 0)
    return np.where(same, 1.0, size / z)


@lru_cache(maxsize=16)
def _pieces(df: float) -> np.ndarray:
    """Return each piece's polynomial for t/z, in a variable that runs from −1 to 1."""
    nodes = np.cos(np.pi * (np.arange(_TERMS) + 0.5) / _TERMS)
    t = (np.arange(_REACH * _PER_UNIT) + (nodes[:, None] + 1) / 2) / _PER_UNIT
    values = _stretch(t, np.full(t.shape, df))
    return np.linalg.solve(np.vander(nodes, increasing=True), values).T.copy()


@kernel
def _interpolate(pieces: np.ndarray, t: np.ndarray, out: np.ndarray) -> None:
    """Write t/z, or NaN beyond the pieces."""
    for i in range(len(t)):
        place = abs(t[i]) * _PER_UNIT
        if place < len(pieces):
            out[i] = series(pieces[int(place)], 2 * (place - int(place)) - 1, _TERMS)
        else:
            out[i] = math.nan


def is_tabulated(df: np.ndarray) -> bool:
    """Whether to use polynomials. One answer serves all blocks, so that equal t get equal z."""
    if len(df) < _WORTH_IT:
        return False
    distinct = df[:1] if df.strides == (0,) else df
    return bool(1 <= distinct.min() == distinct.max())


def stretch(t: np.ndarray, df: np.ndarray, tabulated: bool) -> np.ndarray:
    """Return t/z for flat t. It is taken as its limit at t = 0, and as 1 at ±inf."""
    if not tabulated:
        return _stretch(t, df.astype(float))
    out = np.empty(len(t))
    _interpolate(_pieces(float(df[0])), t, out)
    rest = np.isnan(out)
    out[rest] = _stretch(t[rest], df[rest].astype(float))
    return out

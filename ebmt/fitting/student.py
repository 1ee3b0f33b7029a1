"""From t statistics to the z-scores with the same tail probability."""

import math

import numpy as np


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


def to_normal(t: np.ndarray, df: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return z, and the stretch t/z. That is taken as its limit at t = 0, and as 1 at ±inf."""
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
    stretch = np.where(same, 1.0, size / z)
    return t / stretch, stretch

"""w₀, w₁, w₂ and u*: roots of equations in the moments, sought in logarithms."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ebmt.fast import moments
from ebmt.fast.arrays import Kernel, apply
from ebmt.fast.table import Table
from ebmt.fast.wide import Wide

_DEEPEST = -1e7  # in log w


def moment(kernel: Kernel, p: Table, *arguments: Any) -> Wide:
    """Broadcast a kernel of `ebmt.fast.moments`."""
    pairs = apply(kernel, p, *arguments, grain=40)
    return Wide.exp(pairs[..., 1]) * pairs[..., 0]


def _root(f: Callable[..., np.ndarray], low: Any, high: Any, *arguments: Any) -> np.ndarray:
    """Return the root of an increasing f, or the end of [low, high] beyond which it lies."""
    from scipy.optimize.elementwise import find_root  # slow to import, and seldom needed

    # scipy passes the views of `np.broadcast_arrays`, about which numba warns; copies are quiet.
    tolerances = {"xatol": 1e-15, "xrtol": 4e-16}
    found = find_root(
        lambda *views: f(*map(np.array, views)), (low, high), args=arguments, tolerances=tolerances
    )
    outside = np.where(found.f_bracket[0] > 0, low, high)
    return np.where(found.status == -1, outside, found.x)


def log_w0(p: Table, log_target: np.ndarray) -> np.ndarray:
    """Solve w·m̃(w) = target for log w, or give NaN if the target is above m̃(1)."""

    def excess(log_w: np.ndarray, log_target: np.ndarray) -> np.ndarray:
        return log_w + moment(moments.m_tilde, p, log_w).log() - log_target

    # m̃ increases, so the root is at least target/m̃(1).
    low = -excess(np.zeros(()), log_target)
    return np.where(low <= 1e-15, _root(excess, np.minimum(low, 0) - 1, 0.0, log_target), np.nan)


def log_balance(p: Table, shares: Sequence[Wide], means: Sequence[np.ndarray]) -> np.ndarray:
    """Solve Σ share·m₁(mean, w) = m̃(w) for log w; see `Model.w1` for the cases with no root."""
    columns = np.broadcast_arrays(*(share.log() for share in shares), *means)
    log_shares, mus = np.reshape(columns, (2, len(means), -1))

    def excess(depth: np.ndarray, at: np.ndarray) -> np.ndarray:
        log_w = -np.expm1(-depth)
        signal = (Wide.exp(log_shares[:, at]) * moment(moments.m1, p, mus[:, at], log_w)).sum()
        ratio = signal / moment(moments.m_tilde, p, log_w)
        # The ratio spans thousands of decades and can be negative; this keeps it near a line.
        return np.where(ratio.mantissa > 0, -np.maximum(ratio.log(), -1e3), 1e3)

    deepest = -np.log1p(-_DEEPEST)
    depth = _root(excess, deepest, 0.0, np.arange(mus.shape[1]))
    return np.where(depth == deepest, -np.inf, -np.expm1(-depth)).reshape(columns[0].shape)


def f_n(p: Table, u: np.ndarray, log_w: np.ndarray) -> Wide:
    """Return f_n(u)."""
    return moment(moments.f_n, p, log_w - np.log(-np.expm1(log_w)) + np.log(u / (1 - u)), log_w)


def u_star(p: Table, t: np.ndarray, log_w: np.ndarray) -> np.ndarray:
    """Solve u·f_n(u) = t for u in [t, 1], or give NaN if t is above f_n(1)."""

    def excess(log_u: np.ndarray, log_t: np.ndarray, log_w: np.ndarray) -> np.ndarray:
        return log_u + f_n(p, np.exp(log_u), log_w).log() - log_t

    log_t = np.log(t)
    solvable = excess(np.zeros(()), log_t, log_w) >= 0
    return np.where(solvable, np.exp(_root(excess, log_t, 0.0, log_t, log_w)), np.nan)

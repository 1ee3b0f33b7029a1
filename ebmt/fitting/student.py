"""From t statistics to the z-scores with the same tail probability, and back.

Put q = t²/df and s = tanh(log(1 + q)/8), which takes only square roots to find. Then
z² = df·s·R(s, df), where R lies between 5 and 9 and is so smooth that one polynomial matches it
to rounding error, for every df ≥ 1 and log(1 + q) ≤ 4. SciPy gives that polynomial, and the rest.
"""

import math
from functools import cache

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial, chebyshev

from ebmt.fast.densities import series
from ebmt.fast.jit import inlined, kernel
from ebmt.fast.normal import log_Phi_bar
from ebmt.fast.threads import by_block

LEAST_DF = 0.1  # the least that is tested; at 0.1 a 95% interval is already 1e12 errors wide

_NORMAL_DF = 1e300  # SciPy overflows beyond, where t is z up to 1e142
_REACH = 4.0  # of log(1 + q)
_LAST_Q, _LAST_S = math.expm1(_REACH), math.tanh(_REACH / 8)
_ROWS, _COLUMNS = 16, 16  # R's terms in s, and in 1/(df + 1), which needs fewer than 1/df
# The higher powers of s need fewer columns still: from each of these rows on, so many.
_MIDDLE_ROW, _MIDDLE, _HIGH_ROW, _HIGH = 7, 12, 10, 4
_RUN = 512  # values at a time: their working arrays stay in the first-level cache
_FAR_TERMS = 9  # of a series in 1/(1 + q), beyond the reach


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


@np.errstate(all="ignore")
def _by_scipy(t: np.ndarray, df: np.ndarray) -> np.ndarray:
    """Return the normal scores, at some 200 ns each."""
    from scipy.special import betainc, erfinv, ndtri, ndtri_exp, stdtr

    size = np.maximum(abs(t), 1e-30)  # below this z is proportional to t
    tail = stdtr(df, -size)
    z = -ndtri(tail)
    near = tail > 0.4  # where the tail has lost digits of a small t
    square = size[near] ** 2
    z[near] = math.sqrt(2) * erfinv(betainc(0.5, df[near] / 2, square / (df[near] + square)))
    if (far := (tail < 1e-290) | (size > 1e20)).any():
        z[far] = -ndtri_exp(_log_far_tail(size[far], df[far]))
    return np.where((df > _NORMAL_DF) | (size == math.inf) & (df > 0), t, t / size * z)


def _to_powers(terms: int) -> np.ndarray:
    """Return the matrix that takes Chebyshev coefficients to those of the powers."""
    columns = [Chebyshev.basis(k).convert(kind=Polynomial).coef for k in range(terms)]
    return np.transpose([np.pad(column, (0, terms - len(column))) for column in columns])


@cache
def polynomial() -> np.ndarray:
    """Return R's coefficients, in variables that run from −1 to 1 across the range."""
    down, across = chebyshev.chebpts1(_ROWS), chebyshev.chebpts1(_COLUMNS)
    s, df = np.meshgrid(_LAST_S * (1 + down) / 2, 4 / (1 + across) - 1, indexing="ij")
    t = np.sqrt(df * np.expm1(8 * np.arctanh(s)))
    c = chebyshev.chebfit(down, _by_scipy(t, df) ** 2 / (df * s), _ROWS - 1)
    c = chebyshev.chebfit(across, c.T, _COLUMNS - 1).T
    c[_MIDDLE_ROW:, _MIDDLE:] = c[_HIGH_ROW:, _HIGH:] = 0
    return _to_powers(_ROWS) @ c @ _to_powers(_COLUMNS).T


@kernel
def at_one_df(c: np.ndarray, df: float) -> np.ndarray:
    """Return the coefficients in s alone, from those of `polynomial`."""
    row = np.empty(_ROWS)
    for j in range(_ROWS):
        row[j] = series(c[j], 4 / (df + 1) - 1, _COLUMNS)
    return row


@inlined
def _s_over_q(q: float) -> float:
    root = math.sqrt(1 + q)
    return 1 / ((1 + root) * (1 + math.sqrt(root)) ** 2)


@inlined
def _place(s: float) -> float:
    return s * (2 / _LAST_S) - 1


@kernel
def _fill_at_one_df(row: np.ndarray, t: np.ndarray, df: float, out: np.ndarray) -> None:
    """Write the normal scores, or NaN beyond the polynomial's reach."""
    inverse = 1 / df
    for i in range(len(t)):
        q = t[i] * t[i] * inverse
        ratio = _s_over_q(q)
        z = t[i] * math.sqrt(ratio * series(row, _place(q * ratio), _ROWS))
        out[i] = z if q <= _LAST_Q else math.nan


@inlined
def _add_row(c: np.ndarray, terms: int, s: np.ndarray, v: np.ndarray, total: np.ndarray) -> None:
    for i in range(len(total)):
        total[i] = total[i] * s[i] + series(c, v[i], terms)


@kernel
def _fill(c: np.ndarray, t: np.ndarray, df: np.ndarray, out: np.ndarray) -> None:
    """The same with a df per value. A row at a time, so that the loops vectorise."""
    s, v, ratio = np.empty(_RUN), np.empty(_RUN), np.empty(_RUN)
    for start in range(0, len(t), _RUN):
        run = slice(start, start + _RUN)
        ts, dfs, total = t[run], df[run], out[run]
        for i in range(len(total)):
            inverse = 1 / dfs[i]
            q = ts[i] * ts[i] * inverse
            r = _s_over_q(q)
            s[i], v[i], total[i] = _place(q * r), 4 / (dfs[i] + 1) - 1, 0.0
            ratio[i] = r if (q <= _LAST_Q) & (inverse <= 1) else math.nan
        for j in range(_ROWS - 1, -1, -1):
            if j >= _HIGH_ROW:
                _add_row(c[j], _HIGH, s, v, total)
            elif j >= _MIDDLE_ROW:
                _add_row(c[j], _MIDDLE, s, v, total)
            else:
                _add_row(c[j], _COLUMNS, s, v, total)
        for i in range(len(total)):
            total[i] = ts[i] * (1.0 if dfs[i] == math.inf else math.sqrt(ratio[i] * total[i]))


def _plain(values: np.ndarray) -> np.ndarray:
    """Return the one type of array that the kernels are compiled for."""
    return np.require(values, np.float64, ["C", "A", "W"])


def normal_scores(t: np.ndarray, df: np.ndarray | float) -> np.ndarray:
    """Return Φ⁻¹(F_df(t)) for flat t. Where t or df is NaN, so is the result."""
    c, out, dfs = polynomial(), np.empty(len(t)), np.broadcast_to(df, t.shape)

    def task(block: slice) -> None:
        part, z = _plain(t[block]), out[block]
        if np.ndim(df) or not 1 <= df < math.inf:
            _fill(c, part, _plain(dfs[block]), z)
        else:
            _fill_at_one_df(at_one_df(c, float(df)), part, float(df), z)
        if len(rest := np.flatnonzero(np.isnan(z))):
            z[rest] = _by_scipy(part[rest], dfs[block][rest].astype(float))

    by_block(task, len(t))
    return out


@kernel
def _near_t(row: np.ndarray, df: float, size: float) -> float:
    """Return the t with this normal score, by the secant method on s·R(s) = z²/df."""
    goal = size * size / df
    before, value_before = 0.0, 0.0
    s = goal / series(row, _place(goal / row[0]), _ROWS)
    for _ in range(10):
        r = series(row, _place(s), _ROWS)
        if not abs(s * r - goal) > 1e-15 * goal + 1e-300:
            break
        step = (s * r - goal) * (s - before) / (s * r - value_before)
        before, value_before, s = s, s * r, s - step
    return size * math.sqrt(8 * (1 + s * s) / r) / (1 - s) ** 2


@kernel
def _far_log_t(df: float, size: float) -> float:
    """The same in logarithms, by Newton's method on u = log(1 + q).

    With a = df/2, P(|T| > t) = exp(−au)·Σ (1/2)_k/k!·a/(a + k)·exp(−ku) / (a·B(a, 1/2)).
    """
    a = df / 2
    if a < 1e6:
        log_beta = math.lgamma(a + 1) - math.lgamma(a + 0.5) + 0.5 * math.log(math.pi)
    else:  # that difference would cancel
        log_beta = 0.5 * math.log(math.pi * a)
    u = start = -(math.log(2.0) + log_Phi_bar(size) + log_beta) / a
    for _ in range(5):
        small, term, total = math.exp(-u), 1.0, 1.0
        for k in range(1, _FAR_TERMS):
            term *= small * (k - 0.5) / k
            total += term * a / (a + k)
        step = (start + math.log(total) / a - u) * total * math.sqrt(1 - small)
        u += step
        if not abs(step) > 1e-7:
            break
    return 0.5 * (u + math.log(-df * math.expm1(-u)))


@kernel
def scaled_t(row: np.ndarray, df: float, z: float, log_factor: float) -> float:
    """Return F_df⁻¹(Φ(z))·exp(log_factor) for df ≥ 1, even where t alone would overflow."""
    if df == math.inf:
        return z * math.exp(log_factor)
    if z * z <= df * _LAST_S * series(row, 1.0, _ROWS):
        return math.copysign(_near_t(row, df, abs(z)) * math.exp(log_factor), z)
    return math.copysign(math.exp(_far_log_t(df, abs(z)) + log_factor), z)


@kernel
def _fill_t(c: np.ndarray, z: np.ndarray, df: np.ndarray, out: np.ndarray) -> None:
    row = c[0]
    for i in range(len(z)):
        if i == 0 or df[i] != df[i - 1]:
            row = at_one_df(c, df[i])
        out[i] = scaled_t(row, df[i], z[i], 0.0)


def t_values(z: np.ndarray, df: np.ndarray | float) -> np.ndarray:
    """Return F_df⁻¹(Φ(z)) for flat, finite z."""
    from scipy.special import ndtr, stdtrit

    c, out, dfs = polynomial(), np.empty(len(z)), np.broadcast_to(df, z.shape)
    by_block(lambda block: _fill_t(c, _plain(z[block]), _plain(dfs[block]), out[block]), len(z))
    if (few := dfs < 1).any():
        out[few] = np.copysign(stdtrit(dfs[few], ndtr(-abs(z[few]))), z[few])
    return out

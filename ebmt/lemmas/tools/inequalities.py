"""Section S-9: normal tails, and three inequalities that do not involve the slab."""

import math
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from ebmt.claims import (
    FAR,
    Decades,
    Eq,
    Le,
    Lower,
    Model,
    Onset,
    R,
    Result,
    Span,
    Tends,
    Upper,
    Weight,
)

Cases = Iterator[tuple[dict[str, Any], Le | Eq]]

_POSITIVE = Decades("1e-9", 1000)
_FROM_ONE = Decades(1, 1000)
_BELOW_HALF = Weight("0.499999999")

S40 = Result("S-40", "The normal tail and its inverse", page="tools/s40")


@S40.claim("x·φ(x)/(1 + x²) ≤ Φ̄(x)", x=_POSITIVE, certify={"x": (None, 40)})
def tail_lower(m: Model[R], x: R) -> Le:
    return Le(x * m.phi(x) / (1 + x * x), m.Phi_bar(x))


@S40.claim("Φ̄(x) ≤ φ(x)/x", x=_POSITIVE, certify={"x": (None, 40)})
def tail_upper(m: Model[R], x: R) -> Le:
    return Le(m.Phi_bar(x), m.phi(x) / x)


@S40.claim("φ(x)/(2x) ≤ Φ̄(x) for x ≥ 1", x=_FROM_ONE, certify={"x": (None, 40)})
def tail_lower_from_one(m: Model[R], x: R) -> Le:
    return Le(m.phi(x) / (2 * x), m.Phi_bar(x))


@S40.claim(
    "x·Φ̄(x)/φ(x) → 1 at the rate 1/x²",
    x=_FROM_ONE,
    C=Upper("C", "1.1", "1.1"),
    certify={"x": (None, 40)},
)
def tail_limit(m: Model[R], x: R, C: R) -> Tends:
    return Tends(x * m.Phi_bar(x) / m.phi(x), limit=1, rate=1 / (x * x), constant=C)


@S40.claim("√(2L − log L − log 16π)₊ ≤ Φ̄⁻¹(y), L = log(1/y)", y=_BELOW_HALF, certify={"y": FAR})
def quantile_lower(m: Model[R], y: R) -> Le:
    L = -m.log(y)
    square = m.maximum(2 * L - m.log(L) - m.log(16 * m.pi), m.num(0))
    return Le(m.sqrt(square), m.Phi_bar_inv(y))


@S40.claim("Φ̄⁻¹(y) ≤ √(2L)", y=_BELOW_HALF, certify={"y": FAR})
def quantile_upper(m: Model[R], y: R) -> Le:
    return Le(m.Phi_bar_inv(y), m.sqrt(-2 * m.log(y)))


@S40.claim(
    "Φ̄⁻¹(y) ≤ √(2L − log L)", y=Weight(Onset("y₀", "0.5", "0.5", limit="0.5")), certify={"y": FAR}
)
def quantile_sharper_upper(m: Model[R], y: R) -> Le:
    L = -m.log(y)
    return Le(m.Phi_bar_inv(y), m.sqrt(2 * L - m.log(L)))


@S40.claim(
    "Φ̄⁻¹(y)/√(2L) → 1 at the rate log(L)/L",
    y=Weight("0.01"),
    C=Upper("C", "0.8", "0.8"),
    certify={"y": FAR},
)
def quantile_limit(m: Model[R], y: R, C: R) -> Tends:
    L = -m.log(y)
    return Tends(m.Phi_bar_inv(y) / m.sqrt(2 * L), limit=1, rate=m.log(L) / L, constant=C)


S41 = Result("S-41", "A short step along the normal tail", uses=("S-40",), page="tools/s41")
_START, _STEP = Span(-1000, 1000), Span(-0.25, 0.25)


def _short_step(m: Model[R], y: R, h: R, c: R) -> Le:
    rise = m.maximum(h * (2 * y + h), m.num(0))  # x² − y², without cancellation
    return Le(c * m.Phi_bar(y) * m.exp(-rise / 2), m.Phi_bar(y + h))


@S41.claim(
    "(S-47): Φ̄(y)·exp(−(x² − y²)₊/2)/4 ≤ Φ̄(x), x = y + h",
    y=_START,
    h=_STEP,
    certify={"y": (-40, 40)},
)
def short_step(m: Model[R], y: R, h: R) -> Le:
    return _short_step(m, y, h, m.num(0.25))


S41.claim(
    "the same with c for 1/4",
    y=_START,
    h=_STEP,
    c=Lower("c", "0.75", "0.75"),
    certify={"y": (-40, 40)},
)(_short_step)


S42 = Result("S-42", "Bernstein's inequality", page="tools/s42")


@cache
def log_binomial(n: int, p: float) -> np.ndarray:
    """Return the log probabilities of 0, 1, ..., n successes in n trials."""
    from scipy.special import gammaln

    k = np.arange(n + 1)
    log_choose = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
    return log_choose + k * math.log(p) + (n - k) * math.log1p(-p)


@cache
def log_poisson_binomial(chances: tuple[float, ...]) -> np.ndarray:
    """Return the same for trials with unequal chances, adding one trial at a time."""
    law = np.zeros(1)
    for p in chances:
        failure, success = law + math.log1p(-p), law + math.log(p)
        law = np.logaddexp(np.append(failure, -np.inf), np.append(-np.inf, success))
    return law


def _counts() -> Iterator[tuple[dict[str, Any], np.ndarray, np.ndarray]]:
    """Yield sums of Bernoulli variables: a description, the chances and the log law."""
    for n in (1, 2, 10, 1000, 100_000):
        for p in (1e-9, 4.2e-5, 0.001, 0.01, 0.3, 0.5, 0.9, 0.999):
            yield {"n": n, "p": p}, np.full(n, p), log_binomial(n, p)
    i = np.arange(1, 301)
    unequal = {"i/301": i / 301, "1/(i + 1)": 1 / (i + 1), "1/(i + 1)²": 1 / (i + 1) ** 2}
    for name, chances in unequal.items():
        yield {"n": len(i), "p": name}, chances, log_poisson_binomial(tuple(chances))


_COUNTS = "40 binomial laws (n from 1 to 1e5, p from 1e-9 to 0.999) and 3 with unequal chances"


@S42.cases(
    "log P(ΣWᵢ > A) ≤ −A²/(2V + 2𝓜A/3), for centred Bernoulli variables",
    f"exact tails of {_COUNTS}; up to 30 values of A each, out to the largest possible",
    evidence="sampled",
)
def bernstein() -> Cases:
    for case, chances, law in _counts():
        mean, V = chances.sum(), (chances * (1 - chances)).sum()
        M = np.maximum(chances, 1 - chances).max()
        log_tail = np.logaddexp.accumulate(law[::-1])[::-1]
        below = math.floor(mean + 1e-6)
        # The left side is greatest as A rises to a possible value, where it is P(ΣWᵢ ≥ A).
        for k in below + np.unique(np.geomspace(1, len(chances) - below, 30).round().astype(int)):
            A = k - mean
            yield case | {"A": A}, Le(log_tail[k], -A * A / (2 * (V + M * A / 3)))


S43 = Result("S-43", "The integral of eᵛ/v²", page="tools/s43")


def _area(m: Model[R], M: R) -> R:
    return m.integral(lambda v: m.exp(v) / (v * v), m.num(1), M)


@S43.claim("as printed: eᴹ/M² − 1 ≤ ∫₁ᴹ eᵛ/v² dv", M=_FROM_ONE, counter_example={"M": 1})
def area_lower_printed(m: Model[R], M: R) -> Le:
    return Le(m.exp(M) / (M * M) - 1, _area(m, M))


@S43.claim(
    "repaired: eᴹ/M² − e ≤ ∫₁ᴹ eᵛ/v² dv",
    M=_FROM_ONE,
    ties="both sides are 0 at M = 1",
    certify={"M": (None, 40)},
)
def area_lower(m: Model[R], M: R) -> Le:
    return Le(m.exp(M) / (M * M) - m.exp(m.num(1)), _area(m, M))


S43.claim(
    "the printed lower bound, for M ≥ M₀",
    M=Decades(Upper("M₀", "1.6", "1.6", limit="1"), 1000),
    certify={"M": (None, 40)},
)(area_lower_printed.function)


@S43.claim(
    "∫₁ᴹ eᵛ/v² dv ≤ C·eᴹ/M²", M=_FROM_ONE, C=Upper("C", "2.2", "2.2"), certify={"M": (None, 40)}
)
def area_upper(m: Model[R], M: R, C: R) -> Le:
    return Le(_area(m, M), C * m.exp(M) / (M * M))


S44 = Result("S-44", "The mean of a proportion T/(T + U)", uses=("S-42",), page="tools/s44")


def mean_share(values: np.ndarray, weights: np.ndarray, log_law: np.ndarray) -> float:
    """Return E[T/(T + U)·1{T > 0}], for T with these values and weights, and U with this law."""
    counts = np.flatnonzero(log_law > -745)  # the rest underflow
    positive = values[values > 0, None]
    return float(weights[values > 0] @ (positive / (positive + counts)) @ np.exp(log_law[counts]))


@cache
def _shares() -> list[tuple[dict[str, Any], float, float, float]]:
    """Return each case with its mean share, ET and EU."""
    laws = {f"always {t:g}": ([t], [1.0]) for t in (1e-6, 1e-3, 0.03, 1, 1000)}
    laws["1 with chance 0.01"] = ([0, 1], [0.99, 0.01])
    laws["1000 with chance 1e-6"] = ([0, 1000], [1 - 1e-6, 1e-6])
    laws["binomial(20, 0.1)"] = (list(range(21)), list(np.exp(log_binomial(20, 0.1))))
    rows = []
    for case, chances, law in _counts():
        for name, pair in laws.items():
            values, weights = np.array(pair, float)
            share = mean_share(values, weights, law)
            described = {"m": case["n"], "p": case["p"], "T": name}
            rows.append((described, share, values @ weights, chances.sum()))
    return rows


def _share_bound(C: float) -> Cases:
    for case, share, ET, EU in _shares():
        yield case, Le(share, math.exp(-EU) + C * ET / EU)


_SHARES = f"exact sums, with U from {_COUNTS}, and 8 laws for T"


@S44.cases("(S-48): E[T/(T + U); T > 0] ≤ exp(−EU) + 12·ET/EU", _SHARES, evidence="sampled")
def share_printed() -> Cases:
    return _share_bound(12)


S44.cases("the same with C for 12", _SHARES, evidence="sampled", C=Upper("C", "1.4", "1.4"))(
    _share_bound
)

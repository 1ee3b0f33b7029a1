"""Section S-9: normal tails, and three inequalities that do not involve the slab."""

import math
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from ebmt.claims import (
    INF,
    Cases,
    Cut,
    Decades,
    Eq,
    Le,
    Lower,
    Model,
    Onset,
    R,
    Reduction,
    Result,
    Span,
    Tends,
    Upper,
    Weight,
)

_HALF_LINE = Span(0, INF)
_FROM_ONE = Decades(1, INF)
_BELOW_HALF = Weight("0.499999999")

S40 = Result("S-40", "The normal tail and its inverse", page="tools/s40")


@S40.claim("x·φ(x)/(1 + x²) ≤ Φ̄(x)", x=_HALF_LINE, certify={})
def tail_lower(m: Model[R], x: R) -> Le:
    return Le(x * m.phi(x) / (1 + x * x), m.Phi_bar(x))


@S40.claim("x·Φ̄(x) ≤ φ(x)", x=_HALF_LINE, certify={})
def tail_upper(m: Model[R], x: R) -> Le:
    return Le(x * m.Phi_bar(x), m.phi(x))


@S40.claim("φ(x)/(2x) ≤ Φ̄(x) for x ≥ 1", x=_FROM_ONE, certify={})
def tail_lower_from_one(m: Model[R], x: R) -> Le:
    return Le(m.phi(x) / (2 * x), m.Phi_bar(x))


@S40.claim(
    "x·Φ̄(x)/φ(x) → 1 at the rate 1/x²",
    x=_FROM_ONE,
    C=Upper("C", every="1.1"),
    certify={},
)
def tail_limit(m: Model[R], x: R, C: R) -> Tends:
    return Tends(x * m.Phi_bar(x) / m.phi(x), limit=1, rate=1 / (x * x), constant=C)


@S40.claim("√(2L − log L − log 16π)₊ ≤ Φ̄⁻¹(y), L = log(1/y)", y=_BELOW_HALF, certify={})
def quantile_lower(m: Model[R], y: R) -> Le:
    L = -m.log(y)
    square = m.maximum(2 * L - m.log(L) - m.log(16 * m.pi), m.num(0))
    return Le(m.sqrt(square), m.Phi_bar_inv(y))


@S40.claim("Φ̄⁻¹(y) ≤ √(2L)", y=Weight("0.5"), certify={})
def quantile_upper(m: Model[R], y: R) -> Le:
    return Le(m.Phi_bar_inv(y), m.sqrt(-2 * m.log(y)))


@S40.claim("Φ̄⁻¹(y) ≤ √(2L − log L)", y=Weight(Onset("y₀", every="0.5", limit="0.5")), certify={})
def quantile_sharper_upper(m: Model[R], y: R) -> Le:
    L = -m.log(y)
    return Le(m.Phi_bar_inv(y), m.sqrt(2 * L - m.log(L)))


@S40.claim(
    "Φ̄⁻¹(y)/√(2L) → 1 at the rate log(L)/L",
    y=Weight("0.01"),
    C=Upper("C", every="0.8"),
    certify={},
)
def quantile_limit(m: Model[R], y: R, C: R) -> Tends:
    L = -m.log(y)
    return Tends(m.Phi_bar_inv(y) / m.sqrt(2 * L), limit=1, rate=m.log(L) / L, constant=C)


S41 = Result("S-41", "A short step along the normal tail", uses=("S-40",), page="tools/s41")
_START, _STEP = Span(-INF, INF), Span(-0.25, 0.25)


def _short_step(m: Model[R], y: R, h: R, c: R) -> Le:
    rise = m.maximum(h * (2 * y + h), m.num(0))  # x² − y², without cancellation
    return Le(c * m.Phi_bar(y) * m.exp(-rise / 2), m.Phi_bar(y + h))


_BEST_STEP = Lower("c", every="0.75")


@S41.claim("1/4 ≤ c ≤ Φ̄(1/8)/Φ̄(−1/8)", step=True, c=_BEST_STEP, certify={})
def worst_step(m: Model[R], c: R) -> Le:
    eighth = m.num(0.125)
    return Le(m.maximum(c, m.num(0.25)), m.Phi_bar(eighth) / m.Phi_bar(-eighth))


_CORNER = Reduction("x = −y = 1/8 is the worst case", worst_step)


@S41.claim("(S-47): Φ̄(y)·exp(−(x² − y²)₊/2)/4 ≤ Φ̄(x), x = y + h", y=_START, h=_STEP, by=_CORNER)
def short_step(m: Model[R], y: R, h: R) -> Le:
    return _short_step(m, y, h, m.num(0.25))


S41.claim("the same with c for 1/4", y=_START, h=_STEP, c=_BEST_STEP, by=_CORNER)(_short_step)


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
_SCALES = Decades(Cut("0.01"), Cut("100"))


@S42.claim(
    "(1 − u/3)·eᵘ + ∫₀ᵘ (u − v)²·v·eᵛ/6 dv = (1 − u/3)(1 + u) + u²/2",
    step=True,
    u=Span(-3, 3),
    points=33,
)
def exponential_remainder(m: Model[R], u: R) -> Eq:
    remainder = m.integral(lambda v: (u - v) ** 2 * v * m.exp(v) / 6, m.num(0), u)
    return Eq((1 - u / 3) * m.exp(u) + remainder, (1 - u / 3) * (1 + u) + u * u / 2)


@S42.claim(
    "at λ = A/(V + A/3), λA − λ²V/(2 − 2λ/3) = A²/(2V + 2A/3)", step=True, A=_SCALES, V=_SCALES
)
def best_tilt(m: Model[R], A: R, V: R) -> Eq:
    tilt = A / (V + A / 3)
    return Eq(tilt * A - tilt**2 * V / (2 - 2 * tilt / 3), A * A / (2 * V + 2 * A / 3))


@S42.cases(
    "log P(ΣWᵢ > A) ≤ −A²/(2V + 2𝓜A/3)",
    f"every law; tried on the exact tails of {_COUNTS}, "
    "at up to 30 values of A each, out to the largest possible",
    evidence="sampled",
    by=Reduction("Markov's inequality for exp(λΣWᵢ)", exponential_remainder, best_tilt),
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


def _end(m: Model[R], M: R) -> R:
    return m.exp(M) / (M * M)


@S43.claim("as printed: eᴹ/M² − 1 ≤ ∫₁ᴹ eᵛ/v² dv", M=_FROM_ONE, counter_example={"M": 1})
def area_lower_printed(m: Model[R], M: R) -> Le:
    return Le(_end(m, M) - 1, _area(m, M))


@S43.claim("∫₁ᴹ eᵛ/v² dv + e = eᴹ/M² + 2∫₁ᴹ eᵛ/v³ dv", step=True, M=_FROM_ONE, points=33)
def by_parts(m: Model[R], M: R) -> Eq:
    rest = m.integral(lambda v: _end(m, v) / v, m.num(1), M)
    return Eq(_area(m, M) + m.exp(m.num(1)), _end(m, M) + 2 * rest)


@S43.claim(
    "repaired: eᴹ/M² − e ≤ ∫₁ᴹ eᵛ/v² dv",
    M=_FROM_ONE,
    ties="both sides are 0 at M = 1",
    by=Reduction("the last integral is not negative", by_parts),
)
def area_lower(m: Model[R], M: R) -> Le:
    return Le(_end(m, M) - m.exp(m.num(1)), _area(m, M))


_M0 = Upper("M₀", every="1.6", limit="1")


@S43.claim("the printed lower bound at M = M₀", step=True, M=_M0, certify={})
def printed_at_start(m: Model[R], M: R) -> Le:
    return Le(_end(m, M) - 1, _area(m, M))


S43.claim(
    "the printed lower bound, for M ≥ M₀",
    M=Decades(_M0, INF),
    by=Reduction("the last integral grows with M", by_parts, printed_at_start),
)(area_lower_printed.function)

_AREA = Upper("C", every="2.2")


@S43.claim("the upper bound at M = 2C/(C − 1), with C > 1", step=True, C=_AREA, certify={})
def area_at_its_worst(m: Model[R], C: R) -> Le:
    M = 2 * C / (C - 1)
    return Le(_area(m, M), C * _end(m, M))


@S43.claim(
    "∫₁ᴹ eᵛ/v² dv ≤ C·eᴹ/M²",
    M=_FROM_ONE,
    C=_AREA,
    by=Reduction("the difference of the sides falls, then rises", area_at_its_worst),
)
def area_upper(m: Model[R], M: R, C: R) -> Le:
    return Le(_area(m, M), C * _end(m, M))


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


_SHARES = f"every law; tried on exact sums, with U from {_COUNTS}, and 8 laws for T"


_BEST_SHARE = Upper("C", every="1.4")


@S44.claim(
    "P(N ≥ 2) + P(N ≥ 3)/λ + 8·P(N ≥ 4)/λ² ≤ C ∧ 12, for N Poisson with mean λ = x",
    step=True,
    x=_FROM_ONE,
    C=_BEST_SHARE,
    certify={},
)
def poisson_bound(m: Model[R], x: R, C: R) -> Le:
    two = 1 - m.exp(-x) * (1 + x)
    three = two - m.exp(-x) * x**2 / 2
    four = three - m.exp(-x) * x**3 / 6
    return Le(two + three / x + 8 * four / x**2, m.minimum(C, m.num(12)))


_POISSON = Reduction("the worst U is a Poisson variable", poisson_bound)


@S44.cases(
    "(S-48): E[T/(T + U); T > 0] ≤ exp(−EU) + 12·ET/EU", _SHARES, evidence="sampled", by=_POISSON
)
def share_printed() -> Cases:
    return _share_bound(12)


S44.cases("the same with C for 12", _SHARES, evidence="sampled", C=_BEST_SHARE, by=_POISSON)(
    _share_bound
)

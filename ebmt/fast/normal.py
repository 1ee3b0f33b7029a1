"""The normal tail, through the Mills ratio R = Φ̄/φ."""

import math

from ebmt.fast.jit import inlined, kernel

SQRT_2PI = math.sqrt(2 * math.pi)
PHI_0 = 1 / SQRT_2PI
LOG_PHI_0 = -math.log(SQRT_2PI)

# P/Q interpolates φ/Φ̄ − y at y = 4(1 + c)/(1 − c) for the 22 Chebyshev nodes c. Its relative
# error on [0, ∞) is below 1e-16. Highest degree first, from tests/fast/mills_coefficients.py.
_P = (
    1.672197158645098e-07, 5.242964861883321e-06, 8.220081931722647e-05, 0.000835232398811882,
    0.006040661017625456, 0.03236109090905182, 0.1299406731522398, 0.3869868436924847,
    0.822776282865797, 1.1399336784805194, 0.7978845608028654,
)  # fmt: skip
_Q = (
    1.6721971586450976e-07, 5.242964861883338e-06, 8.253525874894437e-05, 0.0008457183285381943,
    0.006204059337666453, 0.03400009793837527, 0.14153581253926176, 0.4469178666882159,
    1.049796129053585, 1.7526634304249475, 1.8841245713543326, 1.0,
)  # fmt: skip


@inlined
def mills_fraction(y: float) -> tuple[float, float, float]:
    """Return (p, q, d) with R(y) = q/d and 1 − yR(y) = p/d, for 0 ≤ y ≤ 1e20. No branch."""
    p, q = _P[0], _Q[0]
    for k in range(1, len(_P)):
        p = p * y + _P[k]
    for k in range(1, len(_Q)):
        q = q * y + _Q[k]
    return p, q, y * q + p


@inlined
def mills_pair(y: float) -> tuple[float, float]:
    """Return R(y) and −R′(y) = 1 − yR(y) for y ≥ 0. The second is free of cancellation."""
    if y > 1e20:
        return 1 / y, 1 / y / y
    p, q, d = mills_fraction(y)
    return q / d, p / d


@inlined
def mills(y: float) -> float:
    """Return R(y) for y ≥ 0."""
    return mills_pair(y)[0]


@inlined
def mills_anywhere(y: float) -> float:
    """Return R(y) for y of either sign."""
    return mills(y) if y >= 0 else math.exp(-log_phi(y)) - mills(-y)


@inlined
def log_phi(x: float) -> float:
    """Return log φ(x)."""
    return LOG_PHI_0 - 0.5 * x * x


@kernel
def Phi_bar(x: float) -> float:
    """Return Φ̄(x)."""
    tail = math.exp(log_phi(x)) * mills(abs(x))
    return tail if x >= 0 else 1 - tail


@kernel
def log_Phi_bar(x: float) -> float:
    """Return log Φ̄(x)."""
    if x < 0:
        return math.log1p(-Phi_bar(-x))
    return log_phi(x) + math.log(mills(x))


@kernel
def Phi_bar_inv(log_y: float) -> float:
    """Return the x with log Φ̄(x) = log_y, by Newton's method on that concave function."""
    sign = 1.0
    if log_y > -math.log(2.0):
        sign, log_y = -1.0, math.log(-math.expm1(log_y))
    if not math.isfinite(log_y):
        return -sign * log_y
    x = math.sqrt(max(0.0, -2 * log_y - math.log(-2 * log_y) - 1.5))
    for _ in range(20):
        step = (log_Phi_bar(x) - log_y) * mills(x)
        x = max(0.0, x + step)
        if abs(step) <= 1e-9 * max(x, 1e-3):
            break
    return sign * x


@inlined
def softplus(t: float) -> float:
    """Return log(1 + e^t)."""
    return max(t, 0.0) + math.log1p(math.exp(-abs(t)))

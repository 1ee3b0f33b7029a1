"""The integrals from which the series of the paper's two slabs follow, in Decimal's precision."""

import math
from decimal import Decimal

MILLS_0 = Decimal(  # √(π/2)
    "1.2533141373155002512078826424055226265034933703049691583149617881711468273039209874732979"
)


def half_moments(a: Decimal, count: int) -> list[Decimal]:
    """Return ∫₀^∞ u^k exp(−au − u²/2) du / k! for k < count; (k+1)c[k+1] = c[k−1] − a·c[k]."""
    if a > 2:
        # Upwards the recurrence is unstable; downwards it is a continued fraction.
        ratios = [Decimal(0)]
        for k in range(count + int((math.sqrt(count) + 50 / float(a)) ** 2), 0, -1):
            ratios.append(1 / (a + k * ratios[-1]))
        c = [ratios.pop()]
        while len(c) < count:
            c.append(c[-1] * ratios.pop())
        return c
    term = total = a
    for k in range(3, 200, 2):
        term *= a * a / k
        total += term
    mills = MILLS_0 * (a * a / 2).exp() - total
    c = [mills, 1 - a * mills]
    for k in range(1, count - 1):
        c.append((c[k - 1] - a * c[k]) / (k + 1))
    return c

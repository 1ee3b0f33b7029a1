"""The margin of a relation, and when it is too close to call. Every arithmetic is measured here."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ebmt.claims.relations import Eq, Le
from ebmt.fast.wide import Wide

NOISE = 1e-9  # a relative difference that floats do not vouch for
_LOG_NOISE = 1e-14  # a side that came from its logarithm is as uncertain as that logarithm
_LEAST = 5e-324  # stands for a margin that is not 0, but below the range of float64


class Measured(NamedTuple):
    """Margins, and where they are within the noise. An identity's margin is at most 0."""

    margin: np.ndarray
    close: np.ndarray


def _scale(left: Wide, right: Wide) -> Wide:
    return Wide.where((abs(left) - abs(right)).mantissa > 0, abs(left), abs(right))


@np.errstate(all="ignore")
def relative(difference: Wide, left: Wide, right: Wide) -> np.ndarray:
    """Return difference/max(|left|, |right|), with its sign kept however small it is."""
    sign = np.sign(difference.mantissa)
    margin = np.where(sign == 0, 0.0, np.asarray(difference / _scale(left, right)))
    margin = np.where(margin == 0, sign * _LEAST, margin)
    return np.where(np.isinf(difference.mantissa), sign, margin)


@np.errstate(all="ignore")
def measure(
    both: Le | Eq, wide: Callable[[Any], Wide] = Wide.of, noise: Wide | None = None
) -> Measured:
    """Measure two sides. They are subtracted in their own arithmetic, then converted by `wide`.

    The default noise is that of floats.
    """
    left, right, difference = wide(both.left), wide(both.right), wide(both.right - both.left)
    scale = _scale(left, right)
    if noise is None:
        noise = Wide(NOISE + _LOG_NOISE * np.nan_to_num(abs(scale.log()), posinf=0.0))

    def is_noise(value: Wide) -> np.ndarray:
        return (noise * scale - abs(value)).mantissa >= 0

    margin = relative(difference, left, right)
    if isinstance(both, Eq):
        return Measured(-abs(margin), is_noise(difference))
    if both.gap is None:
        return Measured(margin, is_noise(difference))
    # The gap is proved equal to the difference, so a mismatch is an error in the numbers.
    gap, mismatch = wide(both.gap), wide(both.right - both.left - both.gap)
    agrees = is_noise(mismatch)
    margin = np.where(agrees, relative(gap, left, right), -abs(relative(mismatch, left, right)))
    return Measured(margin, agrees & (gap.mantissa == 0))

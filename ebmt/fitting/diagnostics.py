"""Warnings about data that do not look like z-scores, from the counts that a fit has anyway.

A warning needs a departure that is large, and that chance would give to sound data about once in
a thousand times. So small samples rarely raise one by accident, and large samples do not raise
one for a null that is only a little off.
"""

import math

import numpy as np

from ebmt.fitting.scan import Scan

DENSE = 0.4  # at this ŵ the FDR of EBayesq is a quarter above its level, and climbing fast

_RARE = math.log(1000)


class EbmtWarning(UserWarning):
    """The base of ebmt's warnings."""


class DataWarning(EbmtWarning):
    """The values passed to :func:`fit` do not look like z-scores with a N(0, 1) null."""


class DenseWarning(EbmtWarning):
    """One of the paper's procedures was asked for, and the data are too dense for it."""


def _exceeds(k: int, n: int, plain: float, sound: float) -> bool:
    """Whether k/n is above `plain`, and by Chernoff's bound rare for a chance up to `sound`."""
    if k <= plain * n or k <= sound * n:
        return False
    rest = (n - k) * math.log((n - k) / n / (1 - sound)) if k < n else 0.0
    return k * math.log(k / n / sound) + rest > _RARE


def _smallest(values: np.ndarray) -> float:
    """Return the smallest absolute value that is not 0."""
    above = np.min(values, where=values > 0, initial=math.inf)
    return float(min(above, -np.max(values, where=values < 0, initial=-math.inf)))


def _p_values(data: Scan) -> str | None:
    if data.central_negative or data.central < data.n or data.n < 7 or data.zeros == data.n:
        return None
    if np.nanmax(data.z) > 1:
        return None
    # Without their signs, 70% of sound values lie in [0, 1]. So a short list needs a tiny one too.
    if data.n * math.log(0.7) + math.log(min(1.2 * data.n * _smallest(data.z), 1)) > -_RARE:
        return None
    return (
        "every value lies in [0, 1], so these look like p-values, not z-scores. Convert two-sided "
        "p-values with z = scipy.stats.norm.isf(p / 2)."
    )


@np.errstate(all="ignore")
def _step(z: np.ndarray, unit: np.ndarray | float) -> float:
    """Return the coarsest step to which x can have been rounded, in z, on average and up to 1."""
    if not isinstance(unit, np.ndarray):
        return min(_smallest(z), 1.0)
    return float(np.fmin(_smallest(z * unit) / unit, 1).mean(where=~np.isnan(z)))


def _padding(data: Scan, unit: np.ndarray | float) -> str | None:
    if data.zeros < max(5, 0.02 * data.n):
        return None
    # Rounding gives zeros too: to a step δ, at most a share 0.4δ.
    rounded = 0.4 * _step(data.z, unit)
    if not _exceeds(data.zeros, data.n, 1.25 * rounded, max(rounded, 1e-9)):
        return None
    return (
        f"{data.zeros} of the {data.n} values are exactly zero. If they are padding, as outside a "
        "mask, they count as nulls and can erase every discovery. Leave them out, for instance "
        "with numpy.ma.masked_equal(x, 0)."
    )


def _filtered(data: Scan) -> str | None:
    if data.large_p or data.n < 6 or (smallest := _smallest(data.z)) < 1.28:
        return None
    return (
        f"no |z| is below {smallest:.3g}. If the list was already filtered to its significant "
        "values, the weight and the discoveries are not valid: fit all the tests, unfiltered. "
        "If these are estimates, pass their standard errors as se=."
    )


def _off_centre(data: Scan) -> str | None:
    positive = data.central - data.central_negative - data.zeros
    signed = positive + data.central_negative
    most = max(positive, data.central_negative)
    if not _exceeds(most, signed, 0.67, 0.55):
        return None
    if most == signed and (np.nanmin(data.z) >= 0 or np.nanmax(data.z) <= 0):
        return None  # the signs were dropped, which changes no decision
    return (
        f"the null does not look centred at 0: {most / signed:.0%} of the values with |z| < 2 are "
        f"{'positive' if most == positive else 'negative'}. A shared bias would be reported as "
        "discoveries. Remove it first, for instance by subtracting the median."
    )


def _spread(data: Scan) -> str | None:
    seen = f"{data.large_p / data.n:.0%} of the values have |z| < 0.674, where N(0, 1) has 50%"
    if _exceeds(data.large_p, data.n, 0.6, 0.5):
        return (
            f"the null looks narrower than N(0, 1): {seen}. Discoveries will be missed. If these "
            "are estimates, pass their standard errors as se=; if you did, they may be too large."
        )
    # Signals thin out the centre too, but unlike a wide null they leave it peaked.
    flat = data.large_p < 0.44 * data.central or data.central == 0
    if flat and _exceeds(data.n - data.large_p, data.n, 0.64, 0.55):
        return (
            f"the null looks wider than N(0, 1): {seen}. Unless most values are signals, many "
            "discoveries will be false. Pass standard errors as se=, and df= for t statistics, "
            "or rescale by the spread of the nulls."
        )
    return None


def diagnose(data: Scan, unit: np.ndarray | float, fixed_weight: bool) -> str | None:
    """Return the likeliest thing that is wrong with the data, if anything is."""
    if note := _p_values(data) or _padding(data, unit):
        return note
    if note := _filtered(data):
        return None if fixed_weight else note  # a weight from the whole list is the other remedy
    return _off_centre(data) or _spread(data)


def is_dense(w: float, w_min: float | None) -> bool:
    """Whether an estimated weight is too large for the paper's procedures."""
    return w_min is not None and w > DENSE


def too_dense(method: str, w: float) -> str:
    """Say why a procedure of the paper is not to be trusted at this ŵ."""
    return (
        f"the data are too dense for {method}: ŵ = {w:.2g}, and the paper's guarantees assume "
        'sparse signals. The FDR can be well above the level. The default, method="guarded", '
        "holds at any density."
    )

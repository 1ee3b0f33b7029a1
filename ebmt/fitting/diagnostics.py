"""Warnings about z-scores whose null is not N(0, 1), from the counts that a fit has anyway.

A warning needs a departure that is large, and that chance would give to sound data about once in
a thousand times. So small samples rarely raise one by accident, and large samples do not raise
one for a null that is only a little off.
"""

import math

import numpy as np

from ebmt.fitting.folded import could_be_sizes, has_one_sign, is_folded
from ebmt.fitting.inputs import Scores
from ebmt.fitting.mistakes import RARE, smallest
from ebmt.fitting.null import Null, estimate_null, sample
from ebmt.fitting.scan import Scan

DENSE = 0.4  # at this ŵ the FDR of EBayesq is a quarter above its level, and climbing fast

# Of the values with |z| < 2, the part with |z| < 0.674. Strong signals leave it as it is.
_PEAK = 0.524  # under N(0, 1)
_FLAT, _POINTED = 0.49, 0.575  # under a spread of 1.12, and of 0.87
_WIDE, _NARROW = 1.17, 0.87  # the spreads that then raise a warning

_RESCALE = 'pass null="empirical" to use the estimated null'


class EbmtWarning(UserWarning):
    """The base of ebmt's warnings."""


class DataWarning(EbmtWarning):
    """The values that were passed do not look like what the fit takes them for."""


class DenseWarning(EbmtWarning):
    """One of the paper's procedures was asked for, and the data are too dense for it."""


def _exceeds(k: int, n: int, plain: float, sound: float) -> bool:
    """Whether k/n is above `plain`, and by Chernoff's bound rare for a chance up to `sound`."""
    if k <= plain * n or k <= sound * n:
        return False
    rest = (n - k) * math.log((n - k) / n / (1 - sound)) if k < n else 0.0
    return k * math.log(k / n / sound) + rest > RARE


@np.errstate(all="ignore")
def _step(z: np.ndarray, se: np.ndarray | float) -> float:
    """Return the coarsest step to which x can have been rounded, in z, on average and up to 1."""
    if not isinstance(se, np.ndarray):
        return min(smallest(z), 1.0)
    return float(np.fmin(smallest(z * se) / se, 1).mean(where=~np.isnan(z)))


def _is_padded(data: Scan, se: np.ndarray | float) -> bool:
    if data.zeros < max(5, 0.02 * data.n):
        return False
    # Rounding gives zeros too: to a step δ, at most a share 0.4δ, and as many at δ and at −δ.
    rounded = 0.4 * _step(data.z, se)
    if not _exceeds(data.zeros, data.n, 1.25 * rounded, max(rounded, 1e-9)):
        return False
    beside = np.count_nonzero(abs(data.z) == smallest(data.z))
    return bool(data.zeros > 0.75 * beside)


def empirical_null(data: Scan, scores: Scores) -> Null | None:
    """Estimate the null, if that can be done. Padding would narrow it, so it is skipped."""
    padded = _is_padded(data, scores.se)
    n = data.n - data.zeros if padded else data.n
    return estimate_null(scores._replace(z=data.z), n, is_folded(data), skip_zeros=padded)


def _padding(data: Scan, se: np.ndarray | float, from_p: bool) -> str | None:
    """Speak of exact zeros, if there are too many."""
    if not _is_padded(data, se):
        return None
    if from_p:
        return (
            f"{data.zeros} of the {data.n} p-values are exactly 1. They count as nulls, and "
            "discoveries will be missed. If they were adjusted for multiplicity, pass the raw "
            "ones. If they stand for tests that were not run, leave them out."
        )
    return (
        f"{data.zeros} of the {data.n} values are exactly zero. If they are padding, as outside a "
        "mask, they count as nulls and can erase every discovery. Leave them out, for instance "
        "with numpy.ma.masked_equal(x, 0)."
    )


def _is_filtered(data: Scan, rescaled: bool, from_p: bool) -> bool:
    """Whether there is a hole around 0. Rescaling by an empirical null shrinks it."""
    if rescaled:
        return not data.zeros and smallest(data.z) > 0.35
    if data.large_p or data.n < 6:
        return False
    return (from_p and data.n >= 20) or smallest(data.z) >= 1.28


def _filtered(data: Scan, from_p: bool) -> str:
    """Speak of the hole around 0."""
    remedy = (
        "If the list was already filtered to its significant values, the weight and the "
        "discoveries are not valid: fit all the tests, unfiltered."
    )
    least = smallest(data.z)
    if from_p:
        most = math.erfc(least / math.sqrt(2))
        halved = " If they were halved, in the direction of each effect, double them again."
        return f"no p-value is above {most:.3g}. {remedy}{halved * (most > 0.25)}"
    other = "If these are estimates, pass their standard errors as se=."
    if has_one_sign(data):
        other += " If they are chi-square or F statistics, pass their p-values to fit_p_values."
    return f"no |z| is below {least:.3g}. {remedy} {other}"


def unsigned(data: Scan) -> str | None:
    """Speak of values of one sign that are not absolute z-scores."""
    if data.n < 10 or data.zeros == data.n or not has_one_sign(data):
        return None
    if not _exceeds(data.n - data.large_p, data.n, 0.6, 0.55) and could_be_sizes(data):
        return None
    return (
        "the values all have one sign, and do not look like the |z| of N(0, 1) nulls. Chi-square "
        "and F statistics are not z-scores: pass their p-values to ebmt.fit_p_values, which also "
        'takes scale="-log10". For odds ratios or fold changes, pass their logarithms. If these '
        f"are |z|, with few signals, {_RESCALE}."
    )


def _off_centre(data: Scan) -> str | None:
    positive = data.central - data.central_negative - data.zeros
    signed = positive + data.central_negative
    most = max(positive, data.central_negative)
    if not _exceeds(most, signed, 0.67, 0.55) or has_one_sign(data):
        return None  # dropping the signs changes no decision
    return (
        f"the null does not look centred at 0: {most / signed:.0%} of the values with |z| < 2 are "
        f"{'positive' if most == positive else 'negative'}. A shared bias would be reported as "
        f"discoveries. Subtract the median, or {_RESCALE}."
    )


def _is_wide(data: Scan) -> bool:
    """Whether the centre is low and flat. Signals lower it too, but they leave it peaked."""
    n, near, central = data.n, data.large_p, data.central
    if (near < 0.44 * central or central == 0) and _exceeds(n - near, n, 0.64, 0.55):
        return True
    # From a spread of 1.19, under 43% of the values are near 0.
    if near >= 0.43 * n or not _exceeds(central - near, central, 1 - _FLAT, 1 - _PEAK):
        return False
    # A null this flat has about the following part of its values below 2. Signals that flatten
    # the centre as much leave far fewer there.
    expected = 0.29 + 1.3 * near / central
    return central > 0.88 * expected * n


def _spread(data: Scan, scores: Scores, from_p: bool) -> str | None:
    narrow = _exceeds(data.large_p, data.n, 0.6, 0.5) or _exceeds(
        data.large_p, data.central, _POINTED, _PEAK
    )
    if not narrow and not _is_wide(data):
        return None
    null = empirical_null(data, scores)
    if null and _NARROW < null.spread < _WIDE and abs(null.centre) < 0.5:
        return None  # coarse rounding, or a small shift, moved the counts
    seen = f"{data.large_p / data.n:.0%} of the values have |z| < 0.674, where N(0, 1) has 50%"
    seen = f"its spread is about {null.spread:.3g}" if null else seen
    if null.spread < 1 if null else narrow:
        cause = (
            "If the p-values were adjusted for multiplicity, pass the raw ones; if the test is "
            "conservative"
            if from_p
            else "If these are estimates, pass their standard errors as se=; if those are too large"
        )
        return (
            f"the null looks narrower than N(0, 1): {seen}. Discoveries will be missed. {cause}, "
            f"{_RESCALE}."
        )
    cause = "Check the test" if from_p else "Pass standard errors as se= and df= for t statistics"
    return (
        f"the null looks wider than N(0, 1): {seen}. Unless signals are dense, many discoveries "
        f"will be false. {cause}, or {_RESCALE}."
    )


def _too_peaked(rescaled: Scan) -> str | None:
    """Speak of a centre that is much higher than that of the estimated null."""
    u = np.minimum(abs(sample(rescaled.z)), 10)
    # A smooth count of the values within about 1/4 of 0. Under N(0, 1) its mean is 1/√17.
    height = math.sqrt(17) * np.exp(-8 * u * u).mean()
    if height < 1 + max(0.08, 4.5 / math.sqrt(len(u))):  # its standard error is 1.4/√n
        return None
    return (
        "the centre of the data is more peaked than the estimated null. If signals are dense, the "
        'estimate has taken them for a wide null, and they will be missed: null="empirical" needs '
        "nine values in ten to be nulls. Otherwise the nulls are not normal."
    )


def diagnose(
    raw: Scan, data: Scan, null: Null, scores: Scores, from_p: bool, fixed_weight: bool
) -> str | None:
    """Return the likeliest fault of the `raw` scores, if any. `data` is them rescaled by `null`."""
    empirical = data is not raw
    if note := _padding(raw, scores.se, from_p):
        return note
    if _is_filtered(data, empirical, from_p):
        # A weight from the whole list is the other remedy, but it says nothing of the null.
        return None if fixed_weight and not empirical else _filtered(raw, from_p)
    if not from_p and (note := unsigned(raw if null.centre else data)):
        return note
    return _too_peaked(data) if empirical else _off_centre(data) or _spread(data, scores, from_p)


def is_dense(w: float, w_min: float | None) -> bool:
    """Whether an estimated weight is too large for the paper's procedures."""
    return w_min is not None and w > DENSE


def too_dense(subject: str, w: float) -> str:
    """Say why a procedure of the paper, or the ℓ-values, are not to be trusted at this ŵ."""
    return (
        f"the data are too dense for {subject}: w = {w:.2g}, and the paper's guarantees assume "
        "sparse signals. The FDR can be well above the level. The q_values and the default, "
        'method="guarded", hold at any density.'
    )

"""What a p-value of 0 stands for: a rounded value, a count of resamples, a cut or an underflow."""

import numpy as np

from ebmt.fitting.inputs import OMIT
from ebmt.fitting.mistakes import RARE

_ENOUGH = 1000  # distinct values, to show a grid


def _on_grid(values: np.ndarray, step: float) -> bool:
    multiples = values / step
    return bool((abs(multiples - multiples.round()) <= np.minimum(2e-7 * multiples, 0.05)).all())


def _without_censored_zeros(p: np.ndarray, least: float) -> tuple[np.ndarray, str | None]:
    """Tell zeros that underflowed from those that replace the small values, or missing ones."""
    zeros, n = np.count_nonzero(p <= 0), np.count_nonzero(~np.isnan(p))
    seen = f"{zeros} of the p-values are 0, and the next is {least:.3g}"
    if n * least > RARE:  # the nulls alone would have put a value in the gap
        return np.maximum(p, least), (
            f"{seen}, so the small ones seem to have been cut off. A zero is then no certainty, "
            f"and was taken as {least:.3g}. The exact p-values may give more discoveries."
        )
    if zeros >= max(10, 0.01 * n) and least > 1e-14:  # 1 − cdf gives 0 from 1e-16
        return p, (
            f"{seen}. They were taken as underflows, the strongest evidence. If they stand for "
            f"missing values, set them to NaN. {OMIT}."
        )
    return p, None


def without_false_zeros(p: np.ndarray) -> tuple[np.ndarray, str | None]:
    """Return valid p-values and a warning, unless the zeros are underflows."""
    distinct = np.unique(p[p > 0]).astype(float)
    if not len(distinct):
        return p, None
    low, high = distinct[:_ENOUGH], distinct[-_ENOUGH:]
    zeros = f"{np.count_nonzero(p <= 0)} of the p-values are 0, and all are"
    # The large values choose the step. With significant digits, the small ones are off that grid.
    places = next((d for d in range(10) if _on_grid(high, 10.0**-d)), None)
    step = 0.0 if places is None else 10.0**-places
    if len(low) >= 10 and (gap := np.diff(low, prepend=0).min()) > max(1.5 * step, 1e-7):
        # Not decimals, so the share of so many resamples that went beyond the statistic.
        draws = round(float(np.round(low[-1] / gap) / low[-1]))
        if draws and (abs(low * draws - (low * draws).round()) < 0.01).all():
            return (p.astype(float) * draws + 1) / (draws + 1), (
                f"{zeros} multiples of 1/{draws}, as from so many resamples. A zero is no "
                f"certainty, so k/{draws} was taken as (k + 1)/{draws + 1}. More resamples may "
                "give more discoveries."
            )
    if not step or not _on_grid(low, step):
        return _without_censored_zeros(p, low[0])
    return np.minimum(p.astype(float).round(places or 0) + step / 2, 1), (
        f"{zeros} multiples of {step:g}. A rounded zero is no certainty, so {step / 2:g} was "
        "added to each. Unrounded p-values may give more discoveries. For k of B resamples, pass "
        "(k + 1)/(B + 1)."
    )

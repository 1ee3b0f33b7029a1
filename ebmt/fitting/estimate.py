"""The entry point: from observations to a Fit."""

import warnings
from typing import Any, Literal

from numpy.typing import ArrayLike

from ebmt.fast.table import table
from ebmt.fitting import diagnostics, inputs
from ebmt.fitting.result import Fit
from ebmt.fitting.scan import estimate_weight, scan
from ebmt.slabs import CAUCHY, Slab


def _weight(name: str, value: Any) -> float | None:
    if value is None:
        return None
    if not 0 <= (weight := inputs.number(value)) <= 1:
        raise ValueError(f"{name} must be a number in [0, 1]; got {value!r:.60}")
    return weight


def fit(
    x: ArrayLike,
    se: ArrayLike | None = None,
    *,
    df: ArrayLike | None = None,
    slab: Slab = CAUCHY,
    w: float | None = None,
    w_min: float | None = None,
    nan_policy: Literal["raise", "omit"] = "raise",
) -> Fit:
    """Fit the spike and slab prior to many test statistics, by marginal maximum likelihood.

    Each z-score is taken as N(θ, 1), where θ is 0 with probability 1 − w and is otherwise drawn
    from the slab. The input is never changed, and the fit keeps its own copy.

    Parameters
    ----------
    x : array_like, masked array, Series or DataFrame
        The z-scores; or estimates, with `se`; or t statistics, with `df`. Any shape. Pass every
        test, not only the significant ones. Masked entries are left out. ±inf is allowed, as the
        strongest evidence.
    se : float or array_like, optional
        Standard errors: one number, or one per value. The fit is to z = x/se, so the slab is on
        the scale of z. If `x` and `se` both have labels, they are matched by label.
    df : float or array_like, optional
        Degrees of freedom, given like `se`. x/se is then a t statistic, and z is the normal
        score with the same tail probability. Posterior estimates return to the units of x
        through x/z, the standard error that would give that z.
    slab : QuasiCauchy or Laplace
    w : float, optional
        Fix the weight, in [0, 1], in place of estimating it.
    w_min : float, optional
        The lower end of the range [w_min, 1] in which ŵ is sought. The default is 1/n.
    nan_policy : {"raise", "omit"}
        What to do about NaN, None and ``pandas.NA``. With "omit" they do not count in n, get NaN
        in every result and are never rejected. Where x is missing, `se` and `df` are not used.

    Returns
    -------
    Fit

    Raises
    ------
    ValueError
        For input that is empty, missing or not real, and for an argument out of range.

    Warns
    -----
    DataWarning
        If the values look like p-values, like a list of significant values only, or padded with
        zeros, or if their null is plainly not N(0, 1).

    Examples
    --------
    >>> import ebmt
    >>> genes = ebmt.datasets.nci60()
    >>> fit = ebmt.fit(genes["estimate"], genes["se"], df=genes["df"])
    >>> print(f"{fit.w:.4f}")
    0.0263
    >>> int(fit.reject(0.05, "EBayesq").sum())
    20
    """
    p = table(slab)
    w, w_min = _weight("w", w), _weight("w_min", w_min)
    if w is not None and w_min is not None:
        raise ValueError("give w, to fix the weight, or w_min, to bound its estimate, not both")
    if nan_policy not in ("raise", "omit"):
        raise ValueError(f'nan_policy must be "raise" or "omit"; got {nan_policy!r:.60}')
    values, own, unit, layout = inputs.scores(x, se, df, nan_policy == "omit")
    data = scan(values, own)
    if data.n < len(values):
        inputs.refuse_missing(data.z, data.n, layout, nan_policy == "omit")
    if note := diagnostics.diagnose(data, unit, fixed_weight=w is not None):
        warnings.warn(note, diagnostics.DataWarning, stacklevel=2)
    if w is None:
        w_min = 1 / data.n if w_min is None else w_min
        w = estimate_weight(p, data, w_min)
    return Fit(data, layout, unit, slab, p, w, w_min, note)

"""The entry points: from observations, or from their p-values, to a Fit."""

import warnings
from typing import Any, Literal

from numpy.typing import ArrayLike

from ebmt.arguments import choice, real
from ebmt.fitting import diagnostics, inputs, mistakes, p_values, priors
from ebmt.fitting.fitted import Request
from ebmt.fitting.inputs import Scores
from ebmt.fitting.null import FEWEST, STANDARD, Null, standardised
from ebmt.fitting.result import Fit
from ebmt.fitting.scan import Scan, scan
from ebmt.slabs import CAUCHY, Slab


def _request(slab: Any, prior_on: Any, null: Any, w: Any, w_min: Any, nan_policy: Any) -> Request:
    """Check the options, before any data are read."""
    prior_on = choice("prior_on", prior_on, ("z", "x"))
    slab = priors.choose(slab, prior_on)
    if w is not None and w_min is not None:
        raise ValueError("give w, to fix the weight, or w_min, to bound its estimate, not both")
    return Request(
        slab=slab,
        prior_on=prior_on,
        w=None if w is None else real("w", w, "[0, 1]"),
        w_min=None if w_min is None else real("w_min", w_min, "[0, 1]"),
        empirical=choice("null", null, ("standard", "empirical")) == "empirical",
        omit=choice("nan_policy", nan_policy, ("raise", "omit")) == "omit",
    )


def _scan(name: str, scores: Scores, request: Request) -> Scan:
    data = scan(scores.z, scores.own)
    if data.n < len(data.z):
        inputs.refuse_missing(name, data.z, data.n, scores.layout, request.omit)
    return data


def _empirical_null(data: Scan, scores: Scores, note: str | None) -> Null:
    if null := diagnostics.empirical_null(data, scores):
        return null
    if data.n < FEWEST:
        raise ValueError(f'null="empirical" needs at least {FEWEST} values; got {data.n}')
    cause = note or diagnostics.unsigned(data) or "too many of the values are equal."
    raise ValueError(f'null="empirical" finds no null: {cause}')


def _fit(data: Scan, scores: Scores, request: Request, note: str | None, from_p: bool) -> Fit:
    """Choose the null, fit the prior, and warn of the likeliest fault. A `note` comes first."""
    raw, given, null = data, scores, STANDARD
    if request.empirical:
        null = _empirical_null(raw, scores, note)
        scores = standardised(given, null)
        data = scan(scores.z, own=True)
    fixed = request.w is not None
    if note := note or diagnostics.diagnose(raw, data, null, given, from_p, fixed):
        warnings.warn(note, diagnostics.DataWarning, stacklevel=3)
    return Fit(data, scores, request, null, note)


def fit(
    x: ArrayLike,
    se: ArrayLike | None = None,
    *,
    df: ArrayLike | None = None,
    slab: Slab | None = None,
    prior_on: Literal["z", "x"] = "z",
    null: Literal["standard", "empirical"] = "standard",
    w: float | None = None,
    w_min: float | None = None,
    nan_policy: Literal["raise", "omit"] = "raise",
) -> Fit:
    """Fit the spike and slab prior to many test statistics, by marginal maximum likelihood.

    Each z-score is taken as N(θ, 1), where θ is 0 with probability 1 − w and is otherwise drawn
    from the slab. The input is never changed, and the fit keeps its own copy.

    Parameters
    ----------
    x : array_like, masked array, Series, DataFrame or DataArray
        The z-scores; or estimates, with `se`; or t statistics, with `df`. Any shape. Pass every
        test, not only the significant ones. Masked entries are left out. ±inf is allowed, as the
        strongest evidence. Values that would not fit in memory, at 12 bytes each, are refused.
    se : float or array_like, optional
        Standard errors: one number, or one per value. The fit is to z = x/se. If `x` and `se`
        both have labels, they are matched by label.
    df : float or array_like, optional
        Degrees of freedom, from 0.1 up, given like `se`. x/se is then a t statistic, and z is the
        normal score with the same tail probability. Posterior estimates allow for Student's
        noise: a strong effect gets about its t interval.
    slab : Slab, optional
        The law of an effect that is not 0. The default is quasi-Cauchy, or ``Laplace("estimate")``
        under ``prior_on="x"``. An estimated rate is at most 3 per standard error.
    prior_on : {"z", "x"}
        Whether the slab is the law of an effect in standard errors, or in the units of x. With
        "x", which takes a Laplace slab, noisy values are shrunk more than precise ones. Under
        "x" or an estimated rate, the default procedure makes the discoveries of the default
        prior, for which its FDR is proved.
    null : {"standard", "empirical"}
        With "empirical" the nulls' z-scores are N(centre, spread²), estimated from the bulk of
        the data, and the fit is to (z − centre)/spread. That needs at least 100 values, of which
        nine in ten or more should be nulls. Effects are then measured from the centre. With `df`,
        it is (x/se − centre)/spread that is a t statistic.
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
        If the values look like something other than z-scores, such as p-values, χ² statistics or
        odds ratios; if they were filtered, padded with zeros or hold a fill value; or if their
        null is plainly not N(0, 1).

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
    request = _request(slab, prior_on, null, w, w_min, nan_policy)
    scores = inputs.scores(x, se, df, request.omit)
    data = _scan("x", scores, request)
    return _fit(data, scores, request, mistakes.diagnose(data, scores), from_p=False)


def fit_p_values(
    p: ArrayLike,
    sign: ArrayLike | None = None,
    *,
    scale: Literal["p", "log", "log10", "-log10"] = "p",
    alternative: Literal["two-sided", "greater", "less"] = "two-sided",
    slab: Slab = CAUCHY,
    null: Literal["standard", "empirical"] = "standard",
    w: float | None = None,
    w_min: float | None = None,
    nan_policy: Literal["raise", "omit"] = "raise",
) -> Fit:
    """Fit the spike and slab prior to p-values, through the z-scores that would give them.

    Posterior estimates are in units of z. Without `sign` they are those of a positive z.

    Parameters
    ----------
    p : array_like, masked array, Series, DataFrame or DataArray
        The raw p-values of every test, not adjusted for multiplicity. Results keep their labels.
        If some are 0 because all were rounded, each is taken as the largest that rounds to it.
        Otherwise 0 is an underflow, and is taken as the smallest float.
    sign : array_like, optional
        Numbers with the signs of the effects, such as the estimates, matched by label like `se`
        in :func:`fit`. They change no discovery, but let an empirical null have a centre.
    scale : {"p", "log", "log10", "-log10"}
        Whether `p` holds p-values, their natural logarithms, or their base-10 logarithms with or
        without a minus sign. Logarithms reach beyond the range of floats.
    alternative : {"two-sided", "greater", "less"}
        The question that the p-values answer. With "greater" or "less" they are one-sided, take
        no `sign`, and give a fit like that of :meth:`Fit.one_sided`.
    slab, null, w, w_min, nan_policy
        As in :func:`fit`.

    Returns
    -------
    Fit

    Raises
    ------
    ValueError
        As :func:`fit` does, and for a value that is no p-value on this `scale`. Up to 1e-6 above
        1 counts as 1.

    Warns
    -----
    DataWarning
        If p-values were rounded to 0, if they look filtered or adjusted, if their null is plainly
        not uniform, or if many signs are all the same.

    Examples
    --------
    >>> import ebmt
    >>> ebmt.fit_p_values([0.8, 0.9, 0.4, 0.2, 0.6, 2e-9]).reject(0.05)
    array([False, False, False, False, False,  True])
    """
    request = _request(slab, "z", null, w, w_min, nan_policy)
    side = choice("alternative", alternative, ("two-sided", "greater", "less"))
    scores, note = p_values.scores(
        p, sign, choice("scale", scale, p_values.SCALES), side, request.omit
    )
    data = _scan("p", scores, request)
    both = _fit(data, scores, request, note or mistakes.fill_in_logs(data, scores), from_p=True)
    return both if side == "two-sided" else both.one_sided(side)

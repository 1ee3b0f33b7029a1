"""Effect sizes, above all under Student's noise."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from mpmath import mp
from scipy import stats

import ebmt
from ebmt import reference
from ebmt.reference import posterior
from ebmt.slabs import PAPER_SLABS
from tests.fitting.samples import quiet_fit

each_slab = pytest.mark.parametrize("slab", PAPER_SLABS, ids=str)


def nulls(n, df):
    return stats.t.ppf((np.arange(n) + 0.5) / n, df)


def exact(t, df, w, slab, c):
    """Return the mean, the sd and the cdf at c, by integrals over Student's noise e = t − θ."""
    t, df = mp.mpf(t), mp.mpf(df)

    def score(e):
        tail = mp.betainc(df / 2, 0.5, 0, df / (df + e * e), regularized=True)
        if tail > 1e-6:
            return mp.sign(e) * mp.sqrt(2) * mp.erfinv(1 - tail)
        guess = mp.sqrt(-2 * mp.log(tail))
        return mp.sign(e) * mp.findroot(lambda z: mp.log(mp.erfc(z / mp.sqrt(2)) / tail), guess)

    z, known = score(t), {}

    def density(v):  # of v = asinh(e), which falls exponentially
        if v not in known:
            e = mp.sinh(v)
            student = (1 + e * e / df) ** (-(df + 1) / 2) / mp.sqrt(df) / mp.beta(df / 2, 0.5)
            known[v] = w * student * mp.cosh(v) * reference.gamma(z - score(e), slab)
        return known[v]

    def integral(f, start=-mp.inf):
        knots = {-60, -15, -4, -2.5, -1.5, 0, 1.5, 2.5, 4, 15, 60, mp.asinh(t), mp.asinh(t - c)}
        knots = sorted(knot for knot in knots if knot >= start)
        return mp.quad(
            lambda v: f(t - mp.sinh(v)) * density(v), knots, method="gauss-legendre", maxdegree=4
        )

    null = (1 - w) * mp.npdf(z)
    total = null + w * reference.g(z, slab)
    mean = integral(lambda theta: theta) / total
    variance = (null * mean**2 + integral(lambda theta: (theta - mean) ** 2)) / total
    cdf = (null * (c >= 0) + integral(lambda _: 1, mp.asinh(t - c))) / total
    return [float(value) for value in (mean, mp.sqrt(variance), cdf)]


@each_slab
@pytest.mark.parametrize(("t", "df", "c"), [(0.7, 2.5, -1), (-4, 6, -2), (200, 4, 198), (9, 50, 1)])
def test_against_mpmath_under_df(t, df, c, slab):
    fit = quiet_fit([3 * t], 3, df=df, w=0.1, slab=slab)
    got = np.ravel([fit.posterior_mean / 3, fit.posterior_sd / 3, fit.posterior_cdf(3 * c)])
    with mp.workdps(15):
        assert got == pytest.approx(exact(t, df, 0.1, slab, c), rel=1e-9, abs=0)


@each_slab
def test_against_mpmath_without_df(slab):
    z = np.array([0, -1.5, 3.5, 12])
    fit = quiet_fit(2 * z, 2, w=0.03, slab=slab)
    with mp.workdps(15):
        for one, sd, cdf in zip(z, fit.posterior_sd, fit.posterior_cdf(3), strict=True):
            assert sd == pytest.approx(2 * float(posterior.posterior_sd(one, 0.03, slab)), 1e-11)
            want = float(posterior.posterior_cdf(one, 0.03, 1.5, slab))
            assert cdf == pytest.approx(want, 1e-11, 0)


@each_slab
@pytest.mark.parametrize(("t", "df"), [(1e4, 3), *product([200, -1e12], [4, 6, 10, 30])])
def test_a_strong_effect_keeps_its_estimate_and_its_t_interval(t, df, slab):
    """At 3 df, t = 200 is not strong: among 5000 its ℓ-value is about 0.05."""
    fit = ebmt.fit(np.r_[nulls(5000, df), t], df=df, slab=slab)
    low, high = fit.posterior_quantile(0.025)[-1], fit.posterior_quantile(0.975)[-1]
    assert low < t < high
    assert 0 < abs(t) - abs(fit.posterior_mean[-1]) < 1
    assert 1 <= (high - low) / (2 * stats.t.ppf(0.975, df)) * (1 + 1e-4) < 1.3


@each_slab
@pytest.mark.parametrize("df", [3, 4, 6, 10, 30])
@pytest.mark.parametrize("size", [2, 10, 100])
def test_coverage_and_squared_error(size, df, slab):
    """A tenth of the effects are N(0, size²), and the errors are estimated from df + 1 values."""
    random, n = np.random.default_rng(df), 20_000
    theta = (np.arange(n) < n // 10) * random.normal(0, size, n)
    x, se = theta + random.standard_normal(n), np.sqrt(random.chisquare(df, n) / df)
    fit = quiet_fit(x, se, df=df, slab=slab)
    covered = (fit.posterior_quantile(0.025) <= theta) & (theta <= fit.posterior_quantile(0.975))
    if size > 2:  # smaller effects are mostly taken for nulls, with or without df
        assert covered.mean() > 0.97
        assert covered[fit.reject(0.05)].mean() > 0.87
    if size == 100:
        assert covered[theta != 0].mean() > 0.9
    # x gains from the one true error, which the fit does not know. At 3 df that can make a tie.
    error = np.mean((fit.posterior_mean - theta) ** 2)
    assert error < (1.1 if (size, df) == (10, 3) else 0.55) * np.mean((x - theta) ** 2)
    # If all that is known is that the noise is Student's, shrinking always gains.
    x = theta + random.standard_t(df, n)
    error = np.mean((quiet_fit(x, df=df, slab=slab).posterior_mean - theta) ** 2)
    assert error < 0.7 * np.mean((x - theta) ** 2)


@pytest.mark.parametrize("null", ["standard", "empirical"])
@pytest.mark.parametrize("df", [None, 0.5, 1, 5, "mixed"])
@pytest.mark.parametrize("prior_on", ["z", "x"])
def test_the_cdf_inverts_the_quantiles_and_jumps_by_the_l_value(prior_on, df, null):
    df = np.resize([0.7, 2, 8, np.inf], 330) if isinstance(df, str) else df
    t = np.r_[1.1 * nulls(300, 5) + 0.2, np.geomspace(2, 300, 15), -np.geomspace(2, 300, 15)]
    se = np.resize([0.5, 1, 3], 330)
    fit = quiet_fit(t * se, se, df=df, null=null, prior_on=prior_on, w=0.3)
    at_0, before_0 = fit.posterior_cdf(0), fit.posterior_cdf(-1e-320)
    for prob in (0.01, 0.5, 0.9):
        q = fit.posterior_quantile(prob)
        np.testing.assert_allclose(fit.posterior_cdf(q)[q != 0], prob, 1e-8)
        np.testing.assert_array_equal(q == 0, (before_0 <= prob) & (prob <= at_0))
    assert (fit.posterior_cdf(np.inf) == 1).all()
    assert not fit.posterior_cdf(-np.inf).any()
    if prior_on == "z":
        np.testing.assert_allclose(at_0 - before_0, ebmt.l_value(fit.z, 0.3), atol=1e-13)


@pytest.mark.parametrize("df", [None, 12])
@pytest.mark.parametrize("prior_on", ["z", "x"])
def test_under_an_empirical_null_the_moments_are_those_of_the_quantiles(prior_on, df):
    se = np.resize([1, 2], 203)
    x = np.r_[1.2 * nulls(200, 12) + 0.3, -6, 5, 40] * se
    fit = quiet_fit(x, se, df=df, null="empirical", prior_on=prior_on)
    scores = np.linspace(-7, 7, 1001)
    draws = np.array([fit.posterior_quantile(prob)[-3:] for prob in stats.norm.cdf(scores)])
    mean = np.average(draws, 0, stats.norm.pdf(scores))
    variance = np.average((draws - mean) ** 2, 0, stats.norm.pdf(scores))
    np.testing.assert_allclose(fit.posterior_mean[-3:], mean, 2e-3)
    np.testing.assert_allclose(fit.posterior_sd[-3:] ** 2, variance, 5e-3)


@pytest.mark.parametrize("prior_on", ["z", "x"])
@pytest.mark.parametrize("welch", [False, True])
def test_a_long_list_gets_the_moments_of_short_ones(welch, prior_on):
    random = np.random.default_rng(0)
    t, se = random.standard_t(5, 4000), random.uniform(1, 1.5, 4000)
    df = random.uniform(1.8, 6, 4000) if welch else np.array(5.0)
    prior = {"slab": ebmt.Laplace(1), "w": 0.2, "prior_on": prior_on}
    long = quiet_fit(t * se, se, df=df, **prior)
    short = quiet_fit((t * se)[:60], se[:60], df=df[:60] if welch else df, **prior)
    np.testing.assert_allclose(long.posterior_mean[:60], short.posterior_mean, 1e-8, 1e-9)
    np.testing.assert_allclose(long.posterior_sd[:60], short.posterior_sd, 1e-8)


def test_moments_that_do_not_exist():
    df = [0.5, 1, 1.001, 2, np.nextafter(2, 3), 2.001]
    fit = quiet_fit(np.full(6, 1e4), df=df, w=0.5)
    assert np.isnan(fit.posterior_mean).tolist() == [True, True, False, False, False, False]
    assert np.isinf(fit.posterior_sd).tolist() == [True] * 5 + [False]
    assert np.isfinite(fit.posterior_median).all()
    nothing = quiet_fit(np.full(6, 1e4), df=df, w=0)
    assert not (nothing.posterior_mean.any())
    assert not (nothing.posterior_sd.any())


@each_slab
@pytest.mark.parametrize("df", [None, 4, 1e12])
def test_extreme_values(df, slab):
    t = np.array([0, 1e-300, 1e20, 1e300, np.inf])
    fit, mirror = (quiet_fit(side * t, df=df, slab=slab) for side in (1, -1))
    np.testing.assert_allclose(fit.posterior_mean, t, 1e-12, 1e-12)
    np.testing.assert_allclose(fit.posterior_median, t, 1e-12, 1e-12)
    np.testing.assert_array_equal(mirror.posterior_mean, -fit.posterior_mean)
    assert ((fit.posterior_sd > 0.3) & (fit.posterior_sd < 2)).all()
    assert fit.posterior_cdf(100).round(6).tolist() == [1, 1, 0, 0, 0]


def test_very_many_df_are_as_none():
    x = np.linspace(-9, 9, 31)
    normal, student = quiet_fit(x, 2), quiet_fit(x, 2, df=np.resize([1e13, np.inf], 31))
    for name in ("posterior_mean", "posterior_sd", "posterior_median"):
        np.testing.assert_allclose(getattr(student, name), getattr(normal, name), 1e-9, 1e-12)


def test_a_bound_per_value_is_matched_by_label():
    x = pd.Series([0.1, 5, np.nan], ["a", "b", "c"])
    fit = ebmt.fit(x, nan_policy="omit")
    got = fit.posterior_cdf(pd.Series({"c": np.nan, "b": 4, "a": -1}))
    assert got["a"] == fit.posterior_cdf(-1)["a"]
    assert got["b"] == fit.posterior_cdf(4)["b"]
    assert np.isnan(got["c"])
    for wrong in (np.nan, "1", [1, 2], None):
        with pytest.raises(ValueError, match="c must"):
            fit.posterior_cdf(wrong)


@pytest.mark.parametrize("df", [1e-17, 1e-300, 0.09, [5, 1e-3, 5]])
def test_absurdly_few_df_are_refused(df):
    with pytest.raises(ValueError, match=r"at least 0\.1"):
        ebmt.fit([1, 0.5, 2], df=df)

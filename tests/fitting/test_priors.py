"""An estimated rate, a prior on x, and the likelihood that compares them."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats

import ebmt
from tests.fitting.samples import quiet_fit

OPEN = ebmt.Laplace("estimate")
pytestmark = pytest.mark.filterwarnings("ignore::ebmt.DenseWarning")


def sample(n, w=0.2, a=0.4, widest=10.0, seed=0):
    """Return effects on a common scale, estimates and their errors."""
    random = np.random.default_rng(seed)
    se = widest ** random.uniform(0, 1, n)
    theta = (random.random(n) < w) * random.laplace(0, 1 / a, n)
    return theta, theta + se * random.standard_normal(n), se


def log_likelihood(x, se, w, a):
    halves = [s * a * x + special.log_ndtr(-s * x / se - a * se) for s in (1, -1)]
    slab = np.log(w * a / 2) + (a * se) ** 2 / 2 + np.logaddexp(*halves)
    return np.logaddexp(np.log1p(-w) + stats.norm.logpdf(x, 0, se), slab).sum()


def maximise(x, se, start):
    """Return (w, a) where differences of the plain likelihood vanish, near its maximum."""

    def loss(v):
        return -log_likelihood(x, se, special.expit(v[0]), np.exp(v[1]))

    def gradient(v):
        return [(loss(v + step) - loss(v - step)) / 2e-4 for step in 1e-4 * np.eye(2)]

    rough = optimize.minimize(loss, [special.logit(start[0]), np.log(start[1])]).x
    v = optimize.root(gradient, rough, tol=1e-9).x
    return special.expit(v[0]), np.exp(v[1])


@pytest.mark.parametrize("prior_on", ["z", "x"])
@pytest.mark.parametrize(
    ("n", "w", "a"), [(300, 0.3, 0.1), (30_000, 0.02, 0.3), (30_000, 0.5, 0.7)]
)
def test_the_estimate_is_scipys_maximum(n, w, a, prior_on):
    _, x, se = sample(n, w, a, widest=3.0)
    fit = quiet_fit(x, se, slab=OPEN, prior_on=prior_on)
    want = maximise(x, se, (w, a)) if prior_on == "x" else maximise(x / se, 1.0, (w, a))
    assert (fit.w, fit.slab.a) == pytest.approx(want, rel=1e-6)
    rate = fit.slab.a if prior_on == "x" else fit.slab.a / se
    assert fit.log_likelihood == pytest.approx(log_likelihood(x, se, fit.w, rate), rel=1e-12)


@pytest.mark.parametrize("outlier", [5.0, 5.6, 6.2, 7.0])
def test_the_highest_of_several_peaks_wins(outlier):
    """Slightly wide noise calls for a narrow slab, and one outlier for a wide one."""
    z = np.r_[1.05 * stats.norm.ppf((np.arange(2000) + 0.5) / 2000), outlier]
    grid = [quiet_fit(z, slab=ebmt.Laplace(a)).log_likelihood for a in np.geomspace(0.05, 3, 15)]
    assert quiet_fit(z, slab=OPEN).log_likelihood >= max(grid) - 1e-9


def test_either_parameter_can_be_fixed():
    _, x, se = sample(2000)
    both = quiet_fit(x, se, prior_on="x")
    assert quiet_fit(x, se, prior_on="x", w=both.w).slab.a == pytest.approx(both.slab.a, rel=1e-8)
    assert quiet_fit(x, se, prior_on="x", slab=both.slab).w == pytest.approx(both.w, rel=1e-7)
    assert quiet_fit(x, se, prior_on="x", w_min=0.9).w == 0.9


def test_one_error_for_all_makes_the_two_scales_one_model():
    _, x, _ = sample(1000, widest=1.0)
    on_z, on_x = (quiet_fit(5 * x, 5, df=9, slab=OPEN, prior_on=on) for on in "zx")
    assert 5 * on_x.slab.a == pytest.approx(on_z.slab.a, rel=1e-9)
    assert on_x.log_likelihood == pytest.approx(on_z.log_likelihood, rel=1e-12)
    for name in ("posterior_mean", "posterior_sd", "posterior_median"):
        np.testing.assert_allclose(getattr(on_x, name), getattr(on_z, name), 1e-7, 1e-9)


@pytest.mark.parametrize("unit", [1e-150, 0.01, 7e120])
def test_a_change_of_units_changes_only_the_units(unit):
    _, x, se = sample(3000)
    fit, other = quiet_fit(x, se, prior_on="x"), quiet_fit(x * unit, se * unit, prior_on="x")
    assert (other.w, other.slab.a * unit) == pytest.approx((fit.w, fit.slab.a), rel=1e-9)
    assert other.log_likelihood == pytest.approx(fit.log_likelihood - len(x) * np.log(unit))
    for name in ("posterior_mean", "posterior_sd", "posterior_median"):
        np.testing.assert_allclose(getattr(other, name) / unit, getattr(fit, name), 1e-7)


def test_a_noisy_outlier_is_shrunk_to_the_scale_of_the_precise_values():
    lifts = np.clip(np.random.default_rng(1).normal(0, 0.014, 520), -0.04, 0.04)
    x, se = np.r_[lifts, 1.5], np.r_[np.full(520, 0.01), 0.5]
    assert quiet_fit(x, se).posterior_mean[-1] > 0.7
    assert 0 < quiet_fit(x, se, prior_on="x").posterior_mean[-1] < 0.01


def test_on_a_common_scale_the_prior_on_x_fits_and_estimates_better():
    theta, x, se = sample(20_000, w=0.3, a=0.5)
    on_z, on_x = quiet_fit(x, se, slab=OPEN), quiet_fit(x, se, prior_on="x")
    assert on_x.log_likelihood > on_z.log_likelihood + 50
    noisy = se > 3
    error = [
        np.mean((e - theta)[noisy] ** 2) for e in (on_x.posterior_mean, on_z.posterior_mean, 0)
    ]
    assert error[0] < min(error[1:])
    low, high = on_x.posterior_quantile(0.025), on_x.posterior_quantile(0.975)
    assert np.mean((low <= theta) & (theta <= high)) > 0.945
    assert np.mean(on_x.posterior_sd**2) == pytest.approx(
        np.mean((on_x.posterior_mean - theta) ** 2), rel=0.1
    )


def test_noise_alone_does_not_get_the_whole_weight():
    for seed in range(10):
        fit = quiet_fit(np.random.default_rng(seed).standard_normal(5000), slab=OPEN)
        assert fit.slab.a <= 3
        assert fit.w < 0.3


@pytest.mark.parametrize("prior_on", ["z", "x"])
def test_missing_and_infinite_values(prior_on):
    _, x, se = sample(500)
    clean = quiet_fit(x, se, slab=OPEN, prior_on=prior_on)
    holes = pd.Series(np.r_[np.nan, x, 1.0]), np.r_[-1, se, np.nan]
    fit = quiet_fit(*holes, slab=OPEN, prior_on=prior_on, nan_policy="omit")
    fit = pickle.loads(pickle.dumps(fit))
    assert (fit.w, fit.slab.a) == pytest.approx((clean.w, clean.slab.a), rel=1e-12)
    assert fit.log_likelihood == pytest.approx(clean.log_likelihood, rel=1e-12)
    np.testing.assert_allclose(fit.posterior_sd, np.r_[np.nan, clean.posterior_sd, np.nan], 1e-12)
    sure = quiet_fit(np.r_[x, -np.inf], np.r_[se, 1], slab=OPEN, prior_on=prior_on)
    assert sure.w > clean.w
    at_that_weight = quiet_fit(x, se, slab=OPEN, prior_on=prior_on, w=sure.w)
    assert sure.slab.a == pytest.approx(at_that_weight.slab.a, rel=1e-8)
    assert sure.posterior_mean[-1] == -np.inf
    assert np.isfinite(sure.log_likelihood)


@pytest.mark.parametrize("x", [[0.0], [np.inf], [0, 1e-300], [1, 1e308], [3, -3, 3]], ids=str)
@pytest.mark.parametrize("se", [1.0, [1e-100, 1.0, 1e100]], ids=str)
def test_extreme_data_get_a_posterior(x, se):
    for prior_on in "zx":
        errors = se[-len(x) :] if np.ndim(se) else se
        fit = quiet_fit(x, errors, slab=OPEN, prior_on=prior_on)
        results = fit.posterior_mean, fit.posterior_sd, fit.posterior_median, fit.posterior_cdf(1)
        assert not np.isnan(results).any()
        assert (abs(fit.posterior_mean) <= np.abs(x) * (1 + 1e-12)).all()


@pytest.mark.parametrize("null", ["standard", "empirical"])
def test_without_a_slab_the_likelihood_is_that_of_the_noise(null):
    _, x, se = sample(400, w=0)
    fit = quiet_fit(x, se, w=0, null=null)
    want = stats.norm.logpdf(x, se * fit.null.centre, se * fit.null.spread).sum()
    assert fit.log_likelihood == pytest.approx(want, rel=1e-12)
    df = np.resize([0.5, 3, 40, 1e9, np.inf], 400)
    want = stats.t.logpdf(x, df, scale=se).sum()
    assert quiet_fit(x, se, df=df, w=0).log_likelihood == pytest.approx(want, rel=1e-9)


def test_what_a_prior_on_x_refuses():
    with pytest.raises(ValueError, match="Leave out slab"):
        ebmt.fit([1, 2], slab=ebmt.QuasiCauchy(), prior_on="x")
    with pytest.raises(ValueError, match="rescale x and se"):
        ebmt.fit([1e-310, 2e-310], 1e-310, prior_on="x")
    with pytest.raises(ValueError, match="prior_on must be one of z, x"):
        ebmt.fit([1, 2], prior_on="theta")

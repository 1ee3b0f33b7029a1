import numpy as np
import pytest
from scipy import stats

import ebmt
from tests.fitting.samples import G, quiet_fit, sample

pytestmark = pytest.mark.filterwarnings("error::ebmt.EbmtWarning")


@pytest.mark.parametrize("n", [5000, 200_000])
@pytest.mark.parametrize(("centre", "spread"), [(0, 1), (0.4, 0.6), (-1, 2), (0, 1e-9), (1e3, 1e4)])
def test_the_estimate_follows_the_centre_and_spread(centre, spread, n):
    z = sample(n, 0.01, 5)
    plain, fit = ebmt.fit(z, null="empirical"), ebmt.fit(centre + spread * z, null="empirical")
    error = 4 / np.sqrt(n)  # over three standard errors
    assert plain.null == pytest.approx((0, 1), abs=error)
    assert fit.null.spread == pytest.approx(spread * plain.null.spread, rel=1e-6)
    assert np.allclose(fit.z, plain.z, atol=1e-5)
    assert np.array_equal(fit.reject(0.05), plain.reject(0.05))
    assert np.allclose(fit.posterior_mean / spread, plain.posterior_mean, atol=1e-4)


def test_binning_a_long_sample_changes_little():
    z = sample(60_000, 0.05)
    padded = np.r_[z, np.full(10_000, np.nan)]
    binned = ebmt.fit(padded, null="empirical", nan_policy="omit").null
    assert binned == pytest.approx(ebmt.fit(z, null="empirical").null, abs=1e-4)


@pytest.mark.parametrize(
    ("spread", "share", "mu", "least_power"),
    [(0.6, 0.05, 3, 0.3), (1.1, 0.01, 4, 0.6), (1.3, 0.05, 5, 0.95), (2, 0.05, -4, 0.75)],
)
def test_the_fdr_stays_near_the_level(spread, share, mu, least_power):
    random, s = np.random.default_rng(1), round(5000 * share)
    false, power = [], []
    for z in random.standard_normal((150, 5000)):
        z[:s] += mu
        found = ebmt.fit(0.2 + spread * z, null="empirical").reject(0.05)
        false.append(found[s:].sum() / max(found.sum(), 1))
        power.append(found[:s].mean())
    assert 0.03 < np.mean(false) < 0.06
    assert np.mean(power) > least_power


def test_the_summary_shows_the_estimated_null_and_its_discoveries():
    z = 1.3 * sample(10_000, 0)
    with pytest.warns(ebmt.DataWarning, match='wider.*about 1.[23].*null="empirical"'):
        summary = ebmt.fit(z).summary()
    empirical = ebmt.fit(z, null="empirical")
    assert summary.discoveries["guarded"] > 30
    assert summary.null == (0, 1)
    assert summary.estimated_null == empirical.null == empirical.summary().estimated_null
    assert summary.discoveries_under_estimated_null == empirical.reject(0.05).sum() == 0
    for shown in (summary, empirical.summary()):
        assert str(empirical.null) in str(shown)
        assert str(empirical.null) in shown._repr_html_()


def test_the_tutorials_genes():
    genes = ebmt.datasets.nci60()
    summary = ebmt.fit(genes["estimate"], genes["se"], df=genes["df"]).summary()
    assert summary.estimated_null.spread == pytest.approx(1.12, abs=0.01)
    assert summary.discoveries["guarded"] > 15
    assert summary.discoveries_under_estimated_null == 9


def test_without_signs_the_centre_is_zero():
    fit = ebmt.fit(1.5 * abs(G), null="empirical")
    assert fit.null == pytest.approx((0, 1.5), rel=0.01)


@pytest.mark.parametrize("spread", [0.6, 1, 2])
def test_rounding_does_not_move_the_estimate(spread):
    z = spread * sample(20_000)
    exact = ebmt.fit(z, null="empirical").null
    assert ebmt.fit(z.round(1), null="empirical").null == pytest.approx(exact, abs=0.005)


def test_padding_does_not_narrow_the_estimate():
    with pytest.warns(ebmt.DataWarning, match="exactly zero"):
        fit = ebmt.fit(np.r_[G, np.zeros(500)], null="empirical")
    assert fit.null == ebmt.fit(G, null="empirical").null


def test_a_filtered_list_is_not_taken_for_a_wide_null():
    z = sample(10_000)
    with pytest.warns(ebmt.DataWarning, match=r"no \|z\| is below 1.96.*filtered"):
        ebmt.fit(z[abs(z) > 1.96], null="empirical")


def test_dense_signals_are_not_taken_for_a_wide_null_in_silence():
    with pytest.warns(ebmt.DataWarning, match="more peaked.*dense"):
        ebmt.fit(sample(5000, 0.4, 3), null="empirical")


def test_infinite_values_do_not_count():
    fit = ebmt.fit(np.r_[G, np.inf, -np.inf, 1e308], null="empirical")
    assert fit.null == pytest.approx(ebmt.fit(G, null="empirical").null, abs=1e-4)
    assert fit.reject(0.05).sum() == 3


@pytest.mark.parametrize(
    ("z", "cause"),
    [
        (G[::20], "100 values"),
        (np.repeat([-2, 2], [20, 180]), "equal"),
        (np.r_[G, np.full(900, 0.3)], "equal"),
    ],
)
def test_a_null_that_cannot_be_estimated(z, cause):
    with pytest.raises(ValueError, match=cause):
        ebmt.fit(z, null="empirical")
    summary = quiet_fit(z).summary()
    assert summary.estimated_null is None
    assert cause in str(summary)


@pytest.mark.parametrize("df", [4, 10, np.tile([3.0, 30], 2500)], ids=["4", "10", "mixed"])
def test_errors_that_are_off_by_a_factor_under_df(df):
    random, false, found = np.random.default_rng(2), 0, 0
    for z in random.standard_normal((10, 5000)):
        z[:100] += 12
        t = z / np.sqrt(random.chisquare(df, 5000) / df)
        fits = [ebmt.fit(t + 0.3, se, df=df, null="empirical") for se in (1 / 0.6, 0.5)]
        assert fits[0].null == pytest.approx((0.18, 0.6), abs=0.04)
        assert np.allclose(fits[0].z, fits[1].z, atol=1e-4)
        false, found = false + fits[0].reject(0.05)[100:].sum(), found + fits[0].reject(0.05).sum()
    assert found > 700
    assert 0.025 < false / found < 0.07


def test_an_empirical_null_under_df_is_a_change_of_the_errors():
    t = np.r_[2 * np.random.default_rng(3).standard_t(4, 2000), 400, np.nan]
    fit = ebmt.fit(t, df=4, null="empirical", nan_policy="omit")
    same = ebmt.fit(t - fit.null.centre, fit.null.spread, df=4, nan_policy="omit")
    assert np.allclose(fit.to_frame(), same.to_frame(), equal_nan=True)
    assert np.allclose(fit.posterior_sd, same.posterior_sd, equal_nan=True)
    assert fit.log_likelihood == pytest.approx(same.log_likelihood)
    assert quiet_fit(t, df=4, nan_policy="omit").summary().estimated_null == fit.null


@pytest.mark.parametrize("df", [0.1, 1, 4, 1e9, np.inf])
def test_the_null_of_exact_t_quantiles(df):
    t = stats.t.ppf((np.arange(5000) + 0.5) / 5000, df)
    assert ebmt.fit(3 * t, df=df, null="empirical").null == pytest.approx((0, 3), abs=0.01)

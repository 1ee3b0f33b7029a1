"""Adjusted values: the least level that rejects, to the bit."""

import math

import numpy as np
import pytest
from scipy import special, stats

import ebmt
from ebmt.fitting import rules
from ebmt.fitting.procedures import METHODS, PROCEDURES
from tests.fitting.samples import quiet_fit, sample

pytestmark = pytest.mark.filterwarnings("ignore::ebmt.DenseWarning")


def near_ties():
    """Neighbouring floats, as x/se gives, on both sides of the bulk's end."""
    steps = np.random.default_rng(0).integers(-200, 200, 2000)
    return (np.abs(sample(2000, 0.1).round(1)).clip(0.1).view(np.int64) + steps).view(float)


DATA = {
    "one value": lambda: [2.5],
    "tiny": lambda: sample(9, 0.4),
    "noise": lambda: sample(2000, 0),
    "sparse": lambda: sample(2000),
    "dense": lambda: sample(2000, 0.4, 3),
    "all signals": lambda: sample(300, 1.0),
    "ties": lambda: sample(2000, 0.1).round(1),
    "near ties": near_ties,
    "odd values": lambda: np.r_[sample(300), np.nan, 0, np.inf, -np.inf, 1e300, 37, 40],
    "long float32": lambda: sample(70_000, 0.2).astype("f4"),
}


@pytest.mark.parametrize("row", PROCEDURES, ids=METHODS)
@pytest.mark.parametrize("name", DATA)
def test_a_value_is_rejected_from_its_adjusted_value_on(name, row):
    fit = quiet_fit(DATA[name](), nan_policy="omit")
    values = fit.adjusted(row.name)
    assert np.array_equal(np.isnan(values), np.isnan(fit.z))
    assert 0 <= np.nanmin(values) <= np.nanmax(values) <= 1
    distinct = np.unique(values)
    places = np.r_[np.geomspace(1, len(distinct), 15), np.linspace(1, len(distinct), 15)]
    chosen = distinct[places.astype(int) - 1]
    for level in [*chosen, *np.nextafter(chosen, 0), 1e-300, 0.05, 0.5, 0.999]:
        if 1e-305 < level < row.max_level:
            assert np.array_equal(fit.reject(level, row.name), values <= level), level


def test_p_values_never_rise_and_are_accurate():
    centres = np.r_[np.geomspace(1e-9, 37, 150), 1.0]
    x = np.sort((centres[:, None].view(np.int64) + np.arange(-300, 300)).view(float).ravel())
    p = np.array([rules.p_value(value) for value in x])
    assert (np.diff(p) <= 0).all()
    assert (abs(p / special.erfc(x / math.sqrt(2)) - 1) < 5e-14 * (1 + x)).all()


def test_a_p_value_on_the_line_is_rejected():
    for n in range(1, 40):
        p = 0.05 * np.arange(1, n + 1) / n
        assert quiet_fit(stats.norm.isf(p / 2)).reject(0.05, "BH").all()


@pytest.mark.parametrize("n", [5, 99, 100, 3000])
@pytest.mark.parametrize("method", ["BH", "BY"])
def test_adjusted_p_values_are_scipys(method, n):
    z = sample(n, 0.2)
    expected = stats.false_discovery_control(2 * stats.norm.sf(abs(z)), method=method.lower())
    np.testing.assert_allclose(quiet_fit(z).adjusted(method), expected, rtol=1e-12)


def test_q_values_keep_the_level_on_dense_data():
    z = np.random.default_rng(0).standard_normal(5000) + np.r_[[3, -3] * 1000, [0] * 3000]
    fit = quiet_fit(z)
    with np.testing.assert_no_warnings():
        found = fit.q_values <= 0.05
    assert 0.03 < found[2000:].sum() / found.sum() < 0.065
    for read in (lambda: fit.adjusted("EBayesq"), lambda: fit.l_values, lambda: fit.log_l_values):
        for _ in range(2):  # also once the values are kept
            with pytest.warns(ebmt.DenseWarning) as caught:
                read()
            assert caught[0].filename == __file__


@pytest.mark.parametrize("w", [None, 1e-200, 1])
@pytest.mark.parametrize("nulls", [0, 5, 400])
def test_logarithms_follow_the_definition_past_underflow(w, nulls):
    hits = np.r_[np.linspace(35, 41, 25), 39, 39.001, 39.002, 39.01, 60, 1e4]
    fit = quiet_fit(np.r_[hits, np.linspace(0.1, 2, nulls)], w=w)
    size = np.sort(fit.z)[::-1]
    log_p, log_q = math.log(2) + special.log_ndtr(-size), ebmt.log_q_value(size, fit.w)

    def rejected(log_t):
        line = log_t + np.log(np.arange(1, fit.n + 1) / (1 + np.sum(log_p > log_t)))
        passing = (log_q <= log_t) & (log_p <= np.minimum(line, log_t))
        return size[passing].min(initial=math.inf)

    for z, log_t in zip(hits, fit.log_q_values, strict=False):
        assert rejected(log_t * (1 - 1e-11)) <= z < rejected(log_t * (1 + 1e-11))
    np.testing.assert_allclose(np.exp(fit.log_q_values), fit.q_values, rtol=1e-11, atol=1e-300)


def estimates(n=1500, share=0.03):
    """Effects on one scale, with errors that vary tenfold, and a missing value."""
    rng = np.random.default_rng(0)
    se = 10 ** rng.uniform(-1, 0, n)
    x = rng.laplace(0, 2, n) * (rng.random(n) < share) + se * rng.standard_normal(n)
    return np.r_[x, np.nan], np.r_[se, 1]


FITTED_PRIORS = [
    {"slab": ebmt.Laplace("estimate")},
    {"slab": ebmt.Laplace("estimate"), "w": 0.5},
    {"prior_on": "x"},
    {"prior_on": "x", "slab": ebmt.Laplace(3)},
]


@pytest.mark.parametrize("prior", FITTED_PRIORS, ids=range(4))
def test_a_fitted_slab_changes_no_guaranteed_discovery(prior):
    plain, fit = (quiet_fit(*estimates(), nan_policy="omit", **each) for each in ({}, prior))
    np.testing.assert_array_equal(fit.log_q_values, plain.log_q_values)
    for row in PROCEDURES:
        rejected = fit.reject(0.1, row.name)
        assert np.array_equal(rejected, fit.adjusted(row.name) <= 0.1)
        assert rejected.sum() == fit.summary(0.1).discoveries[row.name]
        if not row.needs_sparsity:
            assert np.array_equal(rejected, plain.reject(0.1, row.name))
            assert fit.threshold(0.1, row.name) == plain.threshold(0.1, row.name)


@pytest.mark.parametrize("share", [0, 0.05])
@pytest.mark.parametrize("method", METHODS)
def test_equal_slabs_of_their_own_act_as_one_slab(method, share):
    z = sample(1000, share)
    own = quiet_fit(3 * z, np.full(1000, 3.0), slab=ebmt.Laplace(0.2), prior_on="x")
    one = quiet_fit(z) if method == "guarded" else quiet_fit(z, slab=ebmt.Laplace(0.6))
    np.testing.assert_allclose(own.adjusted(method), one.adjusted(method), rtol=1e-7)


@pytest.mark.parametrize("method", METHODS)
def test_a_change_of_units_changes_no_decision(method):
    x, se = estimates()
    one, other = (quiet_fit(c * x, c * se, prior_on="x", nan_policy="omit") for c in (1, 1e-6))
    assert one.reject(0.1, method).any()
    assert np.array_equal(one.reject(0.1, method), other.reject(0.1, method))


def test_each_value_is_judged_under_its_own_slab():
    x, se = (column[:-1] for column in estimates(40, 0.2))
    fit = quiet_fit(x, se, slab=ebmt.Laplace(0.5), prior_on="x", w=0.2)
    ell = [ebmt.l_value(a / b, 0.2, ebmt.Laplace(0.5 * b)) for a, b in zip(x, se, strict=True)]
    np.testing.assert_allclose(fit.l_values, ell, rtol=1e-9)
    means = np.cumsum(np.sort(ell)) / np.arange(1, 41)
    np.testing.assert_allclose(fit.adjusted("SC")[np.argsort(ell)], means, rtol=1e-9)
    with pytest.raises(ValueError, match="no common threshold"):
        fit.threshold(0.05, "EBayesq")

import itertools

import numpy as np
import pytest
from mpmath import mp

import ebmt
from ebmt.fast import posterior
from ebmt.fast.table import table
from ebmt.reference import posterior as reference
from tests.fast.compare import CAUCHY, LAPLACE, assert_close

SLABS = [CAUCHY, LAPLACE, ebmt.Laplace(1e-3), ebmt.Laplace(20)]


@pytest.mark.parametrize("slab", SLABS, ids=str)
def test_mean(slab):
    with mp.workdps(15):
        for x, w in itertools.product([0, 1e-8, -0.3, 2.9, 3.1, -12, 300], [1e-9, 1]):
            want = reference.posterior_mean(x, w, slab)
            assert_close(posterior.posterior_mean(x, w, slab), want, 1e-12, f"{x}, {w}")


@pytest.mark.parametrize("slab", SLABS, ids=str)
@pytest.mark.parametrize(
    ("x", "w", "prob"),
    [
        (1e-8, 1, 0.5),
        (1e-8, 0.5, 0.975),
        (0, 0.9, 1e-100),
        (-0.04, 1, 0.3),
        (0.06, 0.2, 1 - 1e-12),
        (1.5, 0.7, 0.5),
        (2, 0.01, 0.5),
        (2, 0.8, 0.001),
        (-4, 0.03, 0.5),
        (4.5, 0.03, 0.05),
        (-9, 0.5, 1 - 1e-9),
        (60, 1e-20, 1e-200),
        (1e4, 0.1, 0.9),
    ],
)
def test_quantile(x, w, prob, slab):
    with mp.workdps(22 if 0 < x < 1e-3 else 14):
        want = reference.posterior_quantile(x, w, prob, slab)
    assert_close(posterior.posterior_quantile(x, w, prob, slab), want, 1e-11)


@pytest.mark.parametrize("slab", SLABS, ids=str)
def test_quantiles_rise_with_x_and_with_the_probability(slab):
    far = np.geomspace(30, 1e300, 300)[1:]
    x = np.concatenate([[-np.inf], -far[::-1], np.linspace(-30, 30, 2001), far, [np.inf]])
    prob = np.array([1e-300, 1e-9, 0.02, 0.3, 0.5, 0.8, 0.99, 1 - 1e-15])[:, None]
    for w in [1e-200, 0.01, 0.6, 1]:
        q = posterior.posterior_quantile(x, w, prob, slab)
        assert (q[:, 1:] >= q[:, :-1]).all()
        assert (q[1:] >= q[:-1]).all()
        assert q[:, -1].tolist() == [np.inf] * len(prob)
        assert posterior.posterior_mean(x[[0, 1, -1]], w, slab).tolist() == x[[0, 1, -1]].tolist()


def test_a_prior_without_slab_stays_at_zero():
    x = [0, 5, np.inf]
    assert not posterior.posterior_mean(x, 0, CAUCHY).any()
    assert not posterior.posterior_quantile(x, 0, 0.99, CAUCHY).any()


@pytest.mark.parametrize("slab", SLABS, ids=str)
@pytest.mark.parametrize("prob", [1e-30, 0.025, 0.5, 0.9])
@pytest.mark.parametrize("w", [0.0, 1e-40, 0.03, 0.6, 1.0])
def test_many_values_get_the_quantiles_of_single_ones(w, prob, slab):
    x = np.r_[
        np.linspace(-30, 30, 48001), np.random.default_rng(0).normal(0, 5, 9000), 1e-8, np.inf
    ]
    one_by_one = posterior.posterior_quantile(x, np.full(len(x), w), prob, slab)
    np.testing.assert_allclose(posterior.posterior_quantile(x, w, prob, slab), one_by_one, 2e-12)


@pytest.mark.parametrize("slab", SLABS, ids=str)
@pytest.mark.parametrize(
    ("x", "w", "c"),
    [
        (0, 0.9, -7),
        (1e-8, 1, 0),
        (0.04, 1, 0.01),
        (-2, 0.3, 0),
        (-2, 0.3, -1e-9),
        (2, 0.8, 1.5),
        (4.5, 0.03, 6),
        (9, 0.5, 0.05),
        (-9, 0.5, -20),
        (30, 1e-20, 2),
        (1e4, 0.1, 9990),
    ],
)
def test_cdf(x, w, c, slab):
    with mp.workdps(18 if x > 100 else 14):
        want = reference.posterior_cdf(x, w, c, slab)
    assert_close(posterior.posterior_cdf(x, w, c, slab), want, 1e-9 if x > 100 else 1e-11)


@pytest.mark.parametrize("slab", [*SLABS, ebmt.Laplace(1e4)], ids=str)
def test_sd_given_a_signal(slab):
    x = np.array([0, -0.3, 2.9, -12, 21, 300])
    with mp.workdps(15):
        for one, got in zip(x, posterior.slab_sd(table(slab), x, 1.0), strict=True):
            assert_close(got, reference.posterior_sd(one, 1, slab), 1e-11, one)


@pytest.mark.parametrize("slab", SLABS, ids=str)
def test_many_values_get_the_sd_of_single_ones(slab):
    x = np.r_[np.linspace(-26, 26, 3001), 1e9, np.inf]
    many = posterior.slab_sd(table(slab), x, 1.0)
    few = posterior.slab_sd(table(slab), x[::19], 1.0)
    np.testing.assert_allclose(many[::19], few, 1e-9)
    np.testing.assert_allclose(many[-2:], 1, 1e-9)

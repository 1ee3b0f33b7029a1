"""A rate per value gives what the one slab of that rate gives."""

import numpy as np
import pytest

import ebmt
from ebmt.fast import posterior
from ebmt.fast.table import table
from ebmt.fitting.priors import OneSlab, OwnSlabs

X = np.array([0, 1e-12, -1e-4, 0.02, -0.7, 2, -3.5, 6, -11, 45, 1e4, -1e200, np.inf])
RATES = [1e-30, 1e-3, 0.5, 4.9, 5.2, 40, 1e4]


def pair(a, w):
    return OwnSlabs(X, w, np.full(len(X), a)), OneSlab(X, w, ebmt.Laplace(a))


@pytest.mark.parametrize("a", RATES)
@pytest.mark.parametrize("w", [0, 1e-20, 0.2, 1])
def test_values(a, w):
    own, one = pair(a, w)
    for kind, function in zip("lqm", (ebmt.l_value, ebmt.q_value, ebmt.m_value), strict=True):
        np.testing.assert_allclose(own.values(kind), function(X, w, one.slab), 1e-10, 1e-300)
    np.testing.assert_allclose(own.log_marginal(), one.log_marginal(), 1e-12)
    assert own.mean_G_bar(3.0) == pytest.approx(ebmt.G_bar(3.0, one.slab), rel=1e-12)


@pytest.mark.parametrize("a", RATES)
@pytest.mark.parametrize("w", [0, 1e-20, 0.2, 1])
def test_posterior(a, w):
    own, one = pair(a, w)
    np.testing.assert_allclose(own.mean(w), one.mean(w), 1e-7)
    for prob in (1e-30, 0.025, 0.5, 0.9, 1 - 1e-12):
        np.testing.assert_allclose(own.quantile(prob), one.quantile(prob), 1e-7, 1e-13)
    for c in (-8.0, -1e-4, 0.0, 0.3, 44.0):
        np.testing.assert_allclose(own.cdf(c), one.cdf(c), 1e-7, 1e-300)


def test_sd_with_many_rates():
    random = np.random.default_rng(0)
    x, rates = random.normal(0, 1, 5000), np.exp(random.uniform(0, 0.5, 5000))
    rates[:3] = 1e-200, 1e3, 1e100
    many = posterior.slab_sd(table(ebmt.Laplace(1)), x, rates)
    assert many[2] == pytest.approx(np.sqrt(2) / 1e100, rel=1e-10, abs=0)
    for i in (0, 1, *range(3, 12)):
        one = posterior.slab_sd(table(ebmt.Laplace(rates[i])), x[i : i + 1], 1.0)
        assert many[i] == pytest.approx(one[0], rel=1e-9)

"""A custom slab's posterior, which need not be log-concave, smooth or unimodal."""

import numpy as np
import pytest
from mpmath import mp

import ebmt
from ebmt.fitting import student
from ebmt.reference import posterior as reference
from tests.fitting.samples import quiet_fit
from tests.slabs.examples import DENSITIES, custom

HARD = {name: DENSITIES[name] for name in DENSITIES if name != "quasi-Cauchy"} | {
    "narrow Cauchy": (lambda m, x: -m.log1p(2000 * x * x), 2),
    "deep valleys": (lambda m, x: m.log(sum((1 + (x - c) ** 2 / 4) ** -40 for c in (-8, 0, 8))), 2),
}
X, W = np.array([0, 0.3, -1.7, 3.2, 5, -7, 11, 14, 25]), 0.3
PROBS, BOUNDS = (1e-9, 0.025, 0.3, 0.5, 0.9, 0.999), (-1, 0.5, 4)


def on_a_grid(log_density, x, slab, knots):
    """Return the posterior as atoms and their masses, from a fine rule that has these knots."""
    edges = np.r_[np.arange(3200) / 80, 0.5 ** np.arange(6, 50)]
    edges = np.unique(np.r_[edges, -edges, knots])
    nodes, weights = np.polynomial.legendre.leggauss(6)
    half = np.diff(edges)[:, None] / 2
    u = (edges[:-1, None] + half * (1 + nodes)).ravel()
    logs = log_density(np, u) - (x - u) ** 2 / 2
    masses = (half * weights).ravel() * np.exp(logs - logs.max())
    log_null = ebmt.log_l_value(x, W, slab)
    return np.r_[u, 0], np.r_[-np.expm1(log_null) * masses / masses.sum(), np.exp(log_null)]


@pytest.mark.parametrize("name", HARD)
def test_against_a_fine_grid(name):
    slab = custom(name) if name in DENSITIES else ebmt.CustomSlab(*HARD[name], name)
    fit, t = quiet_fit(X, slab=slab, w=W), student.t_values(X, 30.0)
    with_df = quiet_fit(t, df=30, slab=slab, w=W)
    quantiles = np.array([fit.posterior_quantile(prob) for prob in PROBS])
    cdfs = np.array([fit.posterior_cdf(c) for c in BOUNDS])
    for i, x in enumerate(X):
        u, masses = on_a_grid(HARD[name][0], x, slab, quantiles[:, i])
        for prob, q in zip(PROBS, quantiles[:, i], strict=True):
            assert masses[u < q].sum() < prob * (1 + 1e-8) < masses[u <= q].sum() * (1 + 2e-8)
        assert cdfs[:, i] == pytest.approx([masses[u <= c].sum() for c in BOUNDS], 1e-8, 1e-12)
        for got, theta in (fit, u), (with_df, t[i] - student.t_values(x - u, 30.0)):
            mean = masses @ theta
            assert got.posterior_mean[i] == pytest.approx(mean, 1e-8, 1e-9)
            assert got.posterior_sd[i] == pytest.approx(np.sqrt(masses @ (theta - mean) ** 2), 1e-7)


@pytest.mark.parametrize("name", ["Cauchy", "two peaks", "normal"])
def test_against_mpmath(name):
    slab = custom(name)
    fit = quiet_fit([-2.5], slab=slab, w=W)
    with mp.workdps(13):
        want = reference.posterior_sd(-2.5, W, slab), reference.posterior_cdf(-2.5, W, -3, slab)
        tail = reference.posterior_cdf(-2.5, W, fit.posterior_quantile(0.01)[0], slab)
    got = fit.posterior_sd[0], fit.posterior_cdf(-3)[0], 0.01
    assert got == pytest.approx([float(value) for value in (*want, tail)], 1e-10)


def test_the_quasi_cauchy_density_gives_the_built_in_posterior():
    x = np.r_[X, 1e3, -1e6, 1e9, np.inf]
    ours, built_in = quiet_fit(x, slab=custom("quasi-Cauchy"), w=W), quiet_fit(x, w=W)
    np.testing.assert_allclose(ours.posterior_sd, built_in.posterior_sd, 1e-9)
    np.testing.assert_allclose(ours.posterior_cdf(1), built_in.posterior_cdf(1), 1e-9)
    for prob in PROBS:
        np.testing.assert_allclose(*(f.posterior_quantile(prob) for f in (ours, built_in)), 1e-9)

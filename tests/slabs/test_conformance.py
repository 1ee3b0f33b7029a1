"""What every slab must satisfy. A new slab joins SLABS; the last test notices if it does not."""

import pickle
import pkgutil

import numpy as np
import pytest
from mpmath import mp
from scipy import integrate, stats

import ebmt
from ebmt import reference, slabs
from ebmt.fast.table import BULK, KINDS, table
from tests.fast.compare import around, assert_close, compare
from tests.slabs.examples import custom

SLABS = [
    *slabs.PAPER_SLABS,
    ebmt.Laplace(4),
    *map(custom, ["Cauchy", "stretched", "two peaks", "normal", "narrow normal"]),
]
every_slab = pytest.mark.parametrize("slab", SLABS, ids=str)
TOLERANCE = 1e-10


@every_slab
def test_a_slab_is_a_value(slab):
    copy = pickle.loads(pickle.dumps(slab))
    assert copy == slab
    assert hash(copy) == hash(slab)
    assert table(copy) is table(slab)
    assert reference.gamma(1, copy) == reference.gamma(1, slab)
    assert [other for other in SLABS if other == slab] == [slab]


@every_slab
def test_its_constants_describe_its_density(slab):
    assert slab.gamma_0 == pytest.approx(ebmt.gamma(0, slab), rel=1e-13)
    assert 2 * integrate.quad(ebmt.gamma, 0, np.inf, (slab,))[0] == pytest.approx(1, rel=1e-7)
    x = np.linspace(0, 30, 300_001)
    steepest = abs(np.diff(ebmt.log_gamma(x, slab))).max() / x[1]
    if "A45" not in slab.broken_assumptions:
        assert 0.999 * slab.Lambda < steepest < slab.Lambda * (1 + 1e-8)
    y = np.array([1e4, 1e5])
    growth = np.diff(ebmt.log_G_bar(y, slab) - ebmt.log_g(y, slab))[0] / np.log(10)
    assert (abs(growth - (slab.kappa - 1)) < 0.02) == ("A46" not in slab.broken_assumptions)


@every_slab
@pytest.mark.parametrize("name", ["gamma", "g", "G_bar", "g_minus", "beta"])
def test_fast_densities_match_the_reference(name, slab):
    x = [-30, -2, 0, 1e-9, *around(0.5, BULK)[1::2], 1, 5.5, 11, 36, 80, 900, 1e5, 1e60]
    compare(name, slab, x, tolerance=TOLERANCE)


@every_slab
@pytest.mark.parametrize("name", ["xi", "zeta", "chi"])
def test_fast_thresholds_match_the_reference(name, slab):
    compare(name, slab, [1e-300, 1e-3, 0.999], tolerance=TOLERANCE)


@every_slab
def test_thresholds_invert_their_ratios_at_every_depth(slab):
    depth = np.geomspace(1e-6, 1e270, 2000)
    deep = depth[depth > 1]
    np.testing.assert_allclose(ebmt.log_ratio(ebmt.xi_from_log(-deep, slab), slab), deep, 1e-11)
    log_q = ebmt.log_q_value(ebmt.chi_from_log(-depth, slab), 0.5, slab)
    np.testing.assert_allclose(log_q, -np.logaddexp(0, depth), 1e-11)


@every_slab
@pytest.mark.parametrize("w", [1e-40, 0.01, 1])
def test_moments_are_integrals_of_the_score(slab, w):
    x = np.linspace(0, 90, 18_001)
    log_ratio = ebmt.log_ratio(x, slab)
    score = -np.expm1(-log_ratio) / (w + (1 - w) * np.exp(-log_ratio))
    for mu in (0.5, 3, 14, 45):
        density = stats.norm.pdf(x - mu) + stats.norm.pdf(x + mu)
        assert ebmt.m1(mu, w, slab) == pytest.approx(np.trapezoid(score * density, x), rel=1e-9)
        assert ebmt.m2(mu, w, slab) == pytest.approx(np.trapezoid(score**2 * density, x), rel=1e-9)


@every_slab
def test_reference_moments(slab):
    with mp.workdps(11):
        assert_close(ebmt.m_tilde(0.01, slab), reference.m_tilde(0.01, slab), 1e-9)
        assert_close(ebmt.m1(0.25, 0, slab), reference.m1(0.25, 0, slab), 1e-9)


@every_slab
@pytest.mark.parametrize("value", [ebmt.l_value, ebmt.q_value, ebmt.m_value])
def test_values_never_rise_between_neighbouring_floats(slab, value):
    starts = np.linspace(0.3, 12, 400)
    x = starts[:, None] + np.spacing(starts)[:, None] * np.r_[0:200, 200:9000:61]
    for w in (0.001, 0.3):
        assert (np.diff(value(x, w, slab)) <= 0).all()


@every_slab
def test_draws_follow_the_density(slab):
    random = np.random.default_rng(0)
    x = slab.draw(random, 20_000) + random.normal(size=20_000)
    assert stats.kstest(x, lambda x: ebmt.G_bar(-x, slab)).pvalue > 1e-3


@every_slab
def test_a_fit_solves_the_score_equation_and_integrates_the_posterior(slab):
    random = np.random.default_rng(1)
    z = random.normal(size=3000) + np.r_[slab.draw(random, 900), np.zeros(2100)]
    fit = ebmt.fit(np.r_[4.0, z.clip(-30, 30)], slab=slab)
    beta = ebmt.beta(fit.z, slab)
    terms = beta / (1 + fit.w * beta)
    assert abs(terms.sum()) < 1e-10 * abs(terms).sum()

    def mass(f, high):
        def joint(u):
            return f(u) * stats.norm.pdf(4 - u) * ebmt.gamma(u, slab)

        return fit.w * integrate.quad(joint, -8, high, points=[0], epsabs=0, epsrel=1e-11)[0]

    null = (1 - fit.w) * stats.norm.pdf(4)
    total = null + mass(lambda u: 1, 14)
    assert fit.posterior_mean[0] == pytest.approx(mass(lambda u: u, 14) / total, rel=1e-9)
    top = fit.posterior_quantile(0.99)[0]
    assert (null + mass(lambda u: 1, top)) / total == pytest.approx(0.99, rel=1e-9)


def test_an_unknown_slab_is_an_error():
    class Stranger(ebmt.QuasiCauchy):
        folder = "stranger"

    for g in (ebmt.g, reference.g):
        with pytest.raises(ValueError, match="has no formulas"):
            g(1, Stranger())


def test_every_folder_is_covered():
    folders = {module.name for module in pkgutil.iter_modules(slabs.__path__) if module.ispkg}
    assert folders == set(KINDS) == {slab.folder for slab in SLABS}

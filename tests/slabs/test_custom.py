import math

import numpy as np
import pytest
from scipy import special, stats

import ebmt
from tests.fast.compare import compare
from tests.slabs.examples import custom

X = np.r_[np.linspace(-60, 60, 2401), np.geomspace(60, 1e140, 500)]


def assert_same_logs(got, want):
    """To 1e-10 wherever the value is a float; beyond, the logarithms agree to 1e-12."""
    assert (abs(got - want) < np.where(want > -745, 1e-10, 1e-12 * -want)).all()


def test_the_cauchy_slab_gives_the_voigt_profile():
    np.testing.assert_allclose(ebmt.g(X, custom("Cauchy")), special.voigt_profile(X, 1, 1), 1e-11)


def test_a_normal_slab_gives_a_normal():
    x, law = X[X < 1e100], stats.norm(scale=math.sqrt(5))
    assert_same_logs(ebmt.log_g(x, custom("normal")), law.logpdf(x))
    assert_same_logs(ebmt.log_G_bar(x[x > 0], custom("normal")), law.logsf(x[x > 0]))


@pytest.mark.parametrize("a", [None, 1e-6, 0.5, 4, 50])
def test_the_built_in_slabs_are_reproduced(a):
    if a is None:
        mine, built_in = custom("quasi-Cauchy"), ebmt.QuasiCauchy()
    else:
        mine, built_in = ebmt.CustomSlab(lambda m, x: 7 - a * abs(x), 1), ebmt.Laplace(a)
    assert mine.Lambda == pytest.approx(built_in.Lambda, rel=1e-6)
    assert not mine.broken_assumptions
    for f in (ebmt.log_gamma, ebmt.log_g, ebmt.log_g_minus):
        assert_same_logs(f(X, mine), f(X, built_in))
    assert_same_logs(ebmt.log_G_bar(abs(X), mine), ebmt.log_G_bar(abs(X), built_in))
    u = np.geomspace(1e-300, 0.999, 100)
    for f in (ebmt.xi, ebmt.zeta, ebmt.chi, ebmt.m_tilde):
        np.testing.assert_allclose(f(u, mine), f(u, built_in), 1e-10)
    for f in (ebmt.m1, ebmt.log_m2, ebmt.f_n):
        np.testing.assert_allclose(f(0.3, u, mine), f(0.3, u, built_in), 1e-10)
    z = ebmt.datasets.nci60()["z"]
    frames = [ebmt.fit(z, slab=slab, w=0.03).to_frame(0.05) for slab in (mine, built_in)]
    np.testing.assert_allclose(*(frame.to_numpy(float) for frame in frames), 1e-8, 1e-10)


@pytest.mark.parametrize("name", ["cusp", "corner"])
def test_a_density_that_is_not_smooth(name):
    for function in ("g", "G_bar", "g_minus"):
        compare(function, custom(name), [0.2, 3.5, 40], tolerance=1e-10)


def test_a_narrow_bump_is_convolved():
    def three_cauchy_laws(m, x):
        return m.log(sum(b / (b * b + (x - c) ** 2) for c, b in [(0, 1), (3, 0.01), (-3, 0.01)]))

    parts = [special.voigt_profile(X - c, 1, b) for c, b in [(0, 1), (3, 0.01), (-3, 0.01)]]
    slab = ebmt.CustomSlab(three_cauchy_laws, 2)
    np.testing.assert_allclose(ebmt.g(X, slab), sum(parts) / 3, 1e-10)


def test_a_cusp_takes_lambda_from_g():
    slab, x = custom("cusp"), np.linspace(0, 20, 20_001)
    steepest = abs(np.diff(ebmt.log_g(x, slab))).max() / x[1]
    assert slab.Lambda == pytest.approx(steepest, rel=1e-6)


@pytest.mark.parametrize(
    ("log_density", "kappa", "broken"),
    [
        (lambda m, x: -x * x / 2, 1, {"A45": "without bound", "A46": "no κ", "A50": "", "A51": ""}),
        (lambda m, x: -m.log1p(x * x), 1, {"A46": "κ = 2, and not κ = 1"}),
        (lambda m, x: -abs(x), 1.05, {"A46": "κ = 1, and not κ = 1.05"}),
        (lambda m, x: -(m.log1p(x * x) ** 2), 2, {"A46": "κ = 1.99"}),
        (lambda m, x: -0.75 * m.log1p(x * x), 2, {"A47": "1/y^1.5"}),
        (lambda m, x: -((1 + x * x) ** 0.25), 1.5, {}),
    ],
)
def test_broken_assumptions_are_named(log_density, kappa, broken):
    found = ebmt.CustomSlab(log_density, kappa).broken_assumptions
    assert list(found) == list(broken)
    assert all(words in found[name] for name, words in broken.items())


@pytest.mark.parametrize(
    ("log_density", "message"),
    [
        (lambda m, x: -abs(x - 1), "not symmetric"),
        (lambda m, x: -x, "not symmetric"),
        (lambda m, x: -abs(x) - m.maximum(x - 500, 0), "not symmetric"),
        (lambda m, x: 0, "not integrable"),
        (lambda m, x: -m.log1p(abs(x)), "not integrable"),
        (lambda m, x: abs(x), "not integrable"),
        (lambda m, x: 1 / (1 + x * x), "Is log_density the logarithm"),
        (lambda m, x: m.exp(-abs(x)), "Is log_density the logarithm"),
        (lambda m, x: m.exp(abs(x)), "not integrable"),
        (lambda m, x: -m.log(abs(x)) / 2 - abs(x), "not a finite real number at x = 0"),
        (lambda m, x: m.log(1 - x * x), "not a finite real number"),
        (lambda m, x: -(x**0.5), "not a finite real number at x = -"),
        (lambda m, x: None, "Write it as"),
        (lambda m, x: -np.log1p(x * x), "in place of NumPy's"),
        (lambda m, x: -math.log1p(x * x), "rounds its argument to float64"),
        (lambda m, x: -m.cosh(x), "m.exp, m.expm1"),
        (lambda x: -abs(x), "lambda m, x"),
        ("cauchy", "must be a function"),
        (lambda m, x: -1000 * abs(x), "narrower than the noise"),
        (lambda m, x: -1e30 * x * x, "narrower than the noise"),
        (lambda m, x: -1e-200 * abs(x), "of its mass within the noise"),
        (lambda m, x: -abs(x) - abs(x) % 1, "too many corners"),
    ],
)
def test_a_bad_density_gets_its_cause(log_density, message):
    with pytest.raises(ValueError, match=message):
        ebmt.CustomSlab(log_density, 2)


@pytest.mark.parametrize("kappa", [0.5, 3, "2", None])
def test_kappa_is_checked(kappa):
    with pytest.raises(ValueError, match=r"kappa must be a number in \[1, 2\]"):
        ebmt.CustomSlab(lambda m, x: -abs(x), kappa)


def test_a_simulation_is_that_of_the_built_in_slab():
    mine = ebmt.CustomSlab(lambda m, x: -abs(x) / 2, 1)
    slabs = [mine, ebmt.Laplace()]
    direct = [ebmt.simulate(1000, 20, 4, replications=50, seed=0, slab=slab) for slab in slabs]
    np.testing.assert_allclose(*(frame[["fdr", "fnr"]] for frame in direct), 1e-9)
    # The bins' edges differ by rounding, which changes the draws.
    binned = [ebmt.simulate(1e12, 20, 7, replications=400, seed=0, slab=slab) for slab in slabs]
    first, second = (frame.iloc[0] for frame in binned)
    for rate in ("fdr", "fnr"):
        assert abs(first[rate] - second[rate]) < 5 * first[f"{rate}_se"]

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mpmath import mp

import ebmt
from ebmt import reference
from tests.fast.compare import CAUCHY, LAPLACE, SLABS, assert_close, compare

US = [*np.geomspace(1e-300, 1e-4, 12), *np.linspace(0.01, 0.99, 12), 1 - 1e-6, 1 - 2e-16, 1]


@pytest.mark.parametrize("slab", SLABS, ids=str)
@pytest.mark.parametrize("name", ["xi", "zeta", "chi"])
def test_thresholds(name, slab):
    compare(name, slab, US)


@pytest.mark.parametrize("slab", SLABS, ids=str)
def test_xi_up_to_the_top_of_its_domain(slab):
    with mp.workdps(50):
        top = float(1 / (reference.g(0, slab) * mp.sqrt(2 * mp.pi)))
    shares = [0.1, 0.49, 0.51, 0.9, 1 - 1e-4, 1 - 1e-9, 1 - 1e-15]
    compare("xi", slab, [top * share for share in shares])
    assert ebmt.xi(top, slab) < 1e-7 * max(1, slab.Lambda)


@given(
    name=st.sampled_from(["xi", "zeta", "chi"]),
    log_depth=st.floats(-12, 6.5),
    slab=st.just(CAUCHY) | st.floats(-6, 3).map(lambda e: ebmt.Laplace(10**e)),
)
def test_random_thresholds(name, log_depth, slab):
    compare(name, slab, [np.exp(-np.exp(log_depth))])


@pytest.mark.parametrize("slab", [CAUCHY, LAPLACE], ids=str)
@pytest.mark.parametrize("name", ["xi", "zeta", "chi"])
@pytest.mark.parametrize("log_u", [-1, -800, -230258.5, -1e12, -1e18])
def test_thresholds_from_logarithms(name, log_u, slab):
    with mp.workdps(20):
        want = getattr(reference, name)(mp.exp(log_u), slab)
    assert_close(getattr(ebmt, f"{name}_from_log")(log_u, slab), want, 1e-14)


def test_r():
    for w, t in [(0, 0.5), (1e-300, 0.05), (0.3, 1e-9), (1 - 1e-15, 1 - 1e-15)]:
        assert_close(ebmt.r(w, t), reference.r(w, t), 1e-15)


@pytest.mark.parametrize("slab", SLABS, ids=str)
@pytest.mark.parametrize("name", ["xi", "zeta", "chi"])
def test_a_long_array_gets_the_thresholds_of_short_ones(name, slab):
    u = np.r_[np.exp(-np.exp(np.random.default_rng(0).uniform(-15, 6.5, 19_999))), 1]
    short = [getattr(ebmt, name)(part, slab) for part in u.reshape(20, -1)]
    np.testing.assert_allclose(getattr(ebmt, name)(u, slab), np.concatenate(short), 2e-13)


@pytest.mark.parametrize("slab", [*SLABS, ebmt.Laplace(1e-300)], ids=str)
@pytest.mark.parametrize("name", ["xi", "zeta", "chi"])
def test_thresholds_up_to_the_largest_logarithm(name, slab):
    depth = np.r_[np.geomspace(1e40, 1e308, 300), np.finfo(float).max]
    got = getattr(ebmt, f"{name}_from_log")(-depth, slab)
    np.testing.assert_allclose(got, np.sqrt(2) * np.sqrt(depth), 1e-13)


@pytest.mark.parametrize("a", [1e-300, 1e5])
def test_the_ends_of_the_range_of_rates(a):
    for name in ("xi", "zeta", "chi"):
        compare(name, ebmt.Laplace(a), [1e-9, 0.5])
    compare("beta", ebmt.Laplace(a), [0, 1, 4, 37])


def test_the_integrals_at_the_steepest_rate():
    a = 1e5
    compare("f_n", ebmt.Laplace(a), [0.01, 0.9], [1e-10], tolerance=1e-10)
    compare("m_tilde", ebmt.Laplace(a), [1e-10], tolerance=1e-10)
    compare("m1", ebmt.Laplace(a), [3], [1e-10], tolerance=1e-10)
    u = ebmt.u_star(1e-4, 1e-10, ebmt.Laplace(a))
    assert_close(1e-4, u * reference.f_n(u, 1e-10, ebmt.Laplace(a)), 1e-9)

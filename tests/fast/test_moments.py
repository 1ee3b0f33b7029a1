import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mpmath import mp

import ebmt
from ebmt import reference
from ebmt.fast.model import FastModel
from tests.fast.compare import CAUCHY, LAPLACE, SLABS, assert_close, compare

PAPER = [CAUCHY, LAPLACE]
OTHERS = SLABS[2:]


@pytest.mark.parametrize("slab", SLABS, ids=str)
def test_m_tilde(slab):
    compare("m_tilde", slab, [0, 1e-300, 1e-30, 1e-4, 0.3, 1 - 1e-6, 1], tolerance=1e-10)


@pytest.mark.parametrize("slab", PAPER, ids=str)
@pytest.mark.parametrize("name", ["m1", "m2"])
def test_moments(name, slab):
    mus = [0, 1e-9, -0.4, 0.999, 1, 5, 18, 37, 57, 1e300]
    compare(name, slab, mus, [0, 1e-300, 1e-20, 0.02, 1], tolerance=1e-10)


@pytest.mark.parametrize("slab", OTHERS, ids=str)
@pytest.mark.parametrize("name", ["m1", "m2"])
def test_moments_of_flat_and_steep_slabs(name, slab):
    compare(name, slab, [0.3, 4, slab.a + 2], [1e-100, 0.01, 1], tolerance=1e-10)


@pytest.mark.parametrize("slab", [*PAPER, *OTHERS[::2]], ids=str)
def test_f_n(slab):
    compare("f_n", slab, [1e-100, 0.2, 0.95, 1], [1e-200, 0.001, 0.9], tolerance=1e-10)


@settings(max_examples=30)
@given(
    name=st.sampled_from(["m1", "m2"]),
    mu=st.floats(-45, 45),
    log_depth=st.floats(-4, 6.5),
    slab=st.just(CAUCHY) | st.floats(-3, 2).map(lambda e: ebmt.Laplace(10**e)),
)
def test_random_moments(name, mu, log_depth, slab):
    compare(name, slab, [mu], [np.exp(-np.exp(log_depth))], tolerance=1e-10)


@pytest.mark.parametrize("slab", PAPER, ids=str)
def test_both_sides_work_far_below_float64(slab):
    fast, w = FastModel(slab), "1e-100000"
    calls = [("m_tilde",), ("m1", 0.6), ("m1", 679), ("m2", 300), ("f_n", 0.2)]
    with mp.workdps(18):
        for name, *first in calls:
            got = mp.mpf(str(getattr(fast, name)(*first, w)))
            assert abs(got / getattr(reference, name)(*first, w, slab) - 1) < 3e-10, name
        want = mp.log(reference.m2(40, 1e-300, slab))
    assert_close(ebmt.log_m2(40, 1e-300, slab), want, 1e-13)


@pytest.mark.parametrize("slab", PAPER, ids=str)
@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("w0", (1e4, 5)),
        ("w0", (10**250, 1)),
        ("w_star", (100, 20)),
        ("w1", (1e4, 2, [0, 4, -4, 4, 7] * 10, 0.3)),
        ("w2", (1e30, [11, 11], 0.5)),
        ("u_star", (0.2, 0.005)),
    ],
)
def test_weights(name, arguments, slab):
    with mp.workdps(15):
        want = getattr(reference, name)(*arguments, slab=slab)
    assert_close(getattr(ebmt, name)(*arguments, slab=slab), want, 1e-12)

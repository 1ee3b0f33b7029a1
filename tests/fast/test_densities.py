import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mpmath import mp

import ebmt
from ebmt import reference
from ebmt.fast.normal import _P, _Q, mills_pair
from ebmt.fast.table import BULK, ROOT_WINDOW, table
from ebmt.reference.densities import Phi_bar, phi
from tests.fast.compare import CAUCHY, LAPLACE, SLABS, around, assert_close, compare
from tests.fast.mills_coefficients import coefficients

OF_X = ["gamma", "g", "G_bar", "g_minus", "beta"]
VALUES = ["l_value", "q_value", "m_value"]
WEIGHTS = [0, 1e-300, 1e-40, 1e-3, 0.5, 1 - 1e-12, 1]


def xs(slab):
    root, a = table(slab)["root"][0], slab.Lambda
    seams = around(0.5, BULK, 9, root, root - ROOT_WINDOW, root + ROOT_WINDOW, a, abs(a - 5))
    decades = [1e-300, 1e-160, 1e-20, 1e-8, 1e-4, 100, 1400, 1e8, 1e20, 1e150, 1e160, 1e300]
    return [0, *decades, *np.linspace(0.1, 55, 36), 40, a + 8, a + 37, *seams]


@pytest.mark.parametrize("slab", SLABS, ids=str)
@pytest.mark.parametrize("name", OF_X)
def test_functions_of_x(name, slab):
    compare(name, slab, [*xs(slab), *(-x for x in xs(slab)[::3])])


@pytest.mark.parametrize("slab", SLABS, ids=str)
@pytest.mark.parametrize("name", VALUES)
def test_values(name, slab):
    compare(name, slab, [*xs(slab)[::2], -1e300, -40, -1], WEIGHTS)


@given(
    name=st.sampled_from(VALUES),
    x=st.floats(-60, 60),
    log_w=st.floats(-300, 0),
    slab=st.just(CAUCHY) | st.floats(-6, 3).map(lambda e: ebmt.Laplace(10**e)),
)
def test_random_values(name, x, log_w, slab):
    compare(name, slab, [x], [10**log_w])
    compare("beta", slab, [x])


@pytest.mark.parametrize("slab", [CAUCHY, LAPLACE, ebmt.Laplace(4)], ids=str)
@pytest.mark.parametrize("x", [0, 0.7, 4, 25])
def test_closed_forms_are_convolutions_of_gamma(x, slab):
    def against(kernel, knots):
        # quad's tolerance is absolute, so the integrand is scaled to a size near 1.
        scale = ebmt.g(x, slab)
        return scale * mp.quad(lambda u: kernel(x - u) * reference.gamma(u, slab) / scale, knots)

    negative = [-mp.inf, -8, -3, -1, 0]
    positive = sorted({0, *(u for u in (x - 9, x - 4, x, x + 4, x + 12) if u > 0)})
    with mp.workdps(17):
        g_minus = against(phi, negative)
        assert_close(ebmt.g(x, slab), g_minus + against(phi, positive), 1e-12)
        assert_close(
            ebmt.G_bar(x, slab), against(Phi_bar, [*negative, *positive[1:], mp.inf]), 1e-12
        )
        if x < 5:
            assert_close(ebmt.g_minus(x, slab), g_minus, 1e-12)


def test_the_mills_coefficients_are_those_of_their_generator():
    assert coefficients() == (_P, _Q)


def test_mills_ratio_is_exact_to_rounding():
    with mp.workdps(90):
        for y in [0, *np.geomspace(1e-3, 1e25, 150)]:
            exact = Phi_bar(y) / phi(y)
            ratio, fall = mills_pair(y)
            assert_close(ratio, exact, 1e-15)
            assert_close(fall, 1 - y * exact, 2e-15)


@pytest.mark.parametrize("slab", [CAUCHY, LAPLACE], ids=str)
@pytest.mark.parametrize("x", [-3, 45, 1e3, 1e100])
def test_log_forms_reach_past_underflow(x, slab):
    with mp.workdps(30):
        for name in ["gamma", "g", "G_bar", "g_minus"]:
            want = mp.log(getattr(reference, name)(x, slab))
            assert_close(getattr(ebmt, f"log_{name}")(x, slab), want, 1e-13, name)
        for name in VALUES:
            want = mp.log(getattr(reference, name)(x, 0.01, slab))
            assert_close(getattr(ebmt, f"log_{name}")(x, 0.01, slab), want, 1e-13, name)
        assert_close(ebmt.log_ratio(x, slab), mp.log1p(reference.beta(x, slab)), 1e-13)


@pytest.mark.parametrize("slab", [CAUCHY, LAPLACE], ids=str)
def test_infinite_x_gives_the_limits(slab):
    ends = [-np.inf, np.inf]
    for name in ["gamma", "g", "g_minus"]:
        assert getattr(ebmt, name)(ends, slab).tolist() == [0, 0]
    assert ebmt.G_bar(ends, slab).tolist() == [1, 0]
    assert ebmt.beta(ends, slab).tolist() == [np.inf, np.inf]
    for name in VALUES:
        assert getattr(ebmt, name)(np.inf, [0, 0.1, 1], slab).tolist() == [1, 0, 0]

"""What users see of the paper's functions: broadcasting, and errors that name the argument."""

import subprocess
import sys

import numpy as np
import pytest

import ebmt
from ebmt import reference

OUTSIDE = [
    ("xi", (0,), r"u must be in \(0, 2"),
    ("xi", (2.001,), r"u must be in \(0, 2"),
    ("chi", (1.5,), r"u must be in \(0, 1\]"),
    ("zeta", (0,), r"w must be in \(0, 1\]"),
    ("l_value", (1, -0.1), r"w must be in \[0, 1\]"),
    ("q_value", (float("nan"), 0.1), "x must be in"),
    ("m_value", (1, 2), r"w must be in \[0, 1\]"),
    ("beta", ("three",), "x must be a real number"),
    ("g", (1j,), "x must be a real number"),
    ("gamma", (None,), "x must be a real number"),
    ("r", (0.5, 1), r"t must be in \[0, 1\)"),
    ("m_tilde", (1.1,), r"w must be in \[0, 1\]"),
    ("m1", (float("nan"), 0.1), "mu must be in"),
    ("f_n", (0, 0.1), r"u must be in \(0, 1\]"),
    ("f_n", (0.2, 1), r"w must be in \(0, 1\)"),
    ("w0", (10, 9), r"M must be in \(0, n"),
    ("w_star", (10, 9), r"s must be in \(0, 0\.\d+·n\]"),
    ("w_star", (10, 12), r"s must be in \(0, 0\.\d+·n\]"),
    ("w1", (1e4, 5, [0, 0], 0.5), "theta must hold"),
    ("w1", (1e4, 50, [9], 0.5), "no root in"),
    ("w2", (3, [9, 9], 0.5), "no root in"),
    ("w2", (1e4, [4], 1), r"nu must be in \(0, 1\)"),
    ("u_star", (0.9, 0.9), r"t must be in \(0, f_n"),
    ("xi", (0.5, "cauchy"), "slab must be"),
    ("m1", (1, 0.5, ebmt.Laplace), "slab must be"),
]


@pytest.mark.parametrize("side", [ebmt, reference], ids=["fast", "reference"])
@pytest.mark.parametrize(("name", "arguments", "message"), OUTSIDE)
def test_an_argument_outside_its_domain_is_named(side, name, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(side, name)(*arguments)


@pytest.mark.parametrize("a", [0, -1, np.inf, np.nan, "1", True])
def test_laplace_needs_a_positive_rate(a):
    with pytest.raises(ValueError, match=r"a must be a number in \(0, inf\)"):
        ebmt.Laplace(a)


@pytest.mark.parametrize("a", [1e-310, 1.1e5, 1e10])
def test_a_rate_that_float64_cannot_resolve_is_refused(a):
    with pytest.raises(ValueError, match=r"a must be in \[1e-300, 1e5\]"):
        ebmt.chi(0.5, ebmt.Laplace(a))
    assert 0 < reference.l_value(1, 0.5, ebmt.Laplace(a)) <= 1


@pytest.mark.parametrize("name", ["l_value", "q_value", "m_value", "m1", "m2", "f_n", "u_star"])
def test_broadcasting_matches_scalar_calls(name):
    function = getattr(ebmt, name)
    first, w = np.array([[0.1], [0.2], [0.3]]), [0.001, 0.01]
    assert isinstance(function(0.1, 0.001), float)
    expected = [[function(a, b) for b in w] for a in first[:, 0]]
    np.testing.assert_allclose(function(first, w), expected, rtol=1e-14)
    assert function(np.empty((0, 1)), w).shape == (0, 2)


def test_any_real_array_is_taken():
    x = np.arange(24_000).reshape(6, -1) % 7
    frozen = x.astype(float)
    frozen.flags.writeable = False
    for held in (x, x.astype(np.float32), np.asfortranarray(x), frozen, x.tolist()):
        np.testing.assert_array_equal(ebmt.beta(held), ebmt.beta(np.arange(7.0))[x])


@pytest.mark.filterwarnings("error")
def test_broadcast_views_are_taken_and_inputs_stay_writable():
    x, w = np.broadcast_arrays(2.0, np.array([0.1, 0.2]))
    assert ebmt.m1(x, w).tolist() == ebmt.m1(2, w).tolist()
    assert ebmt.l_value(x, 0.1).tolist() == [ebmt.l_value(2, 0.1)] * 2
    own = np.ones(3)
    ebmt.beta(own)
    assert own.flags.writeable


def test_import_is_light():
    heavy = "{'matplotlib', 'pandas', 'mpmath', 'flint', 'scipy.stats', 'scipy.optimize'}"
    code = f"import sys, ebmt; print({heavy} & set(sys.modules)); print(ebmt.reference.r(0.5, 0.5))"
    out = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert out.stdout.split() == ["set()", "1.0"]


@pytest.mark.parametrize("slab", [ebmt.QuasiCauchy(), *map(ebmt.Laplace, [1e-9, 0.5, 40])], ids=str)
@pytest.mark.parametrize(
    "name", ["gamma", "g", "G_bar", "g_minus", "beta", "log_ratio", "log_G_bar", "log_q_value"]
)
def test_a_long_array_gets_the_values_of_short_ones(name, slab):
    x = np.r_[np.random.default_rng(0).normal(0, 6, 99_995), 0, 1e-300, 12, -np.inf, 1e300]
    settings = (0.01, slab) if "value" in name else (slab,)
    short = [getattr(ebmt, name)(part, *settings) for part in x.reshape(100, -1)]
    np.testing.assert_allclose(getattr(ebmt, name)(x, *settings), np.concatenate(short), 2e-13)

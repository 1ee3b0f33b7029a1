"""What algebra is told: the definitions and closed forms, against mpmath and against each other."""

import pytest
import sympy as sp
from mpmath import mp

from ebmt.reference.model import ReferenceModel
from ebmt.slabs import PAPER_SLABS
from ebmt.symbolic import primitives
from ebmt.symbolic.deciding import is_zero
from ebmt.symbolic.definitions import for_slab
from ebmt.symbolic.integrals import evaluate
from ebmt.symbolic.model import FUNCTIONS, LAMBDA, Larger
from ebmt.symbolic.primitives import phi

u, p = sp.Symbol("u", real=True), sp.Symbol("p", positive=True)
X, W = sp.Rational(-13, 10), sp.Rational(1, 7)
POINTS = {
    **dict.fromkeys(["phi", "Phi_bar", "gamma", "g", "G_bar", "g_minus", "beta"], (X,)),
    **dict.fromkeys(["beta_w", "l_value", "q_value", "m_value", "m1", "m2"], (X, W)),
    **dict.fromkeys(["Phi_bar_inv", "xi", "zeta", "chi", "zeta_minus_xi", "m_tilde"], (W,)),
    **dict.fromkeys(["r", "f_n"], (W, W / 2)),
    "log_g_slope": (X,),
}


def value(expression, m):
    """Evaluate an unfolded expression, with the reference back end for each primitive."""
    meanings = {
        "NormalTail": m.Phi_bar,
        "NormalQuantile": m.Phi_bar_inv,
        "AtRatio": lambda height: m.xi(1 / height),
        "AtTailRatio": lambda height: m.chi(1 / height),
        "SlabDensity": m.gamma,
        "SlabTail": m.G_bar,
        "UpperHalf": lambda x: m.g_minus(-x),
        "UpperHalfSlope": lambda x: mp.diff(lambda y: m.g_minus(-y), x),
        "Larger": max,
    }

    def integrate(integral):
        ((x, low, high),) = integral.limits
        f, low = sp.lambdify(x, integral.function, [meanings, "mpmath"]), value(low, m)
        high = low + 16 if high is sp.oo else value(high, m)
        return sp.Float(mp.quad(f, mp.linspace(low, high, 9), method="gauss-legendre"), 15)

    expression = sp.S(expression).subs(LAMBDA, sp.Rational(m.slab.Lambda))
    expression = expression.xreplace({i: integrate(i) for i in expression.atoms(sp.Integral)})
    return sp.lambdify([], expression, [meanings, "mpmath"])()


@pytest.mark.parametrize("slab", PAPER_SLABS, ids=str)
@pytest.mark.parametrize("name", POINTS)
def test_definition_agrees_with_the_reference(name, slab):
    m = ReferenceModel(slab)
    expected = getattr(m, name)(*(mp.mpf(x.p) / x.q for x in POINTS[name]))
    for definitions in for_slab(slab):
        found = value(definitions.unfold(FUNCTIONS[name](*POINTS[name])), m)
        assert float(found) == pytest.approx(float(expected), rel=1e-10)


@pytest.mark.parametrize("slab", PAPER_SLABS, ids=str)
@pytest.mark.parametrize("x", [p, sp.S.Zero, -p], ids=str)
def test_closed_forms_follow_from_the_convolution(slab, x):
    *_, known = for_slab(slab)
    half = evaluate(sp.Integral(phi(x - u) * known.gamma(u), (u, 0, sp.oo)))
    assert is_zero(half - known.g_minus(-x))
    assert is_zero(known.g(x) - known.g_minus(x) - known.g_minus(-x))
    assert is_zero(known.G_bar(x) + known.G_bar(-x) - 1)
    if x != 0:
        assert is_zero(known.G_bar(u).diff(u).subs(u, x) + known.g(x))


@pytest.mark.parametrize(
    ("integrand", "low", "high"),
    [
        (u**3 * phi(u - 1), -1, sp.oo),
        (u**2 * sp.exp(-3 * u), 0, sp.oo),
        (phi(u) * phi(2 * u + 1), -1, 2),
        (u * sp.exp(u) * primitives.NormalTail(u + 1), 0, sp.oo),
        (sp.exp(-2 * u) * primitives.NormalTail(1 - u), 0, sp.oo),
        (sp.exp(u) / u**3, 1, 3),
        (3 * primitives.g(u) - phi(u), -1, 2),
        (primitives.g(u).diff(u) / primitives.g(u), 1, 2),
        (phi(u - 2) * primitives.SlabDensity(u), 0, sp.oo),
    ],
    ids=str,
)
def test_integral_agrees_with_quadrature(integrand, low, high):
    m, integral = ReferenceModel(PAPER_SLABS[1]), sp.Integral(integrand, (u, low, high))
    assert float(value(evaluate(integral), m)) == pytest.approx(float(value(integral, m)), rel=1e-9)


def test_the_larger_of_two_has_only_the_signs_that_it_must():
    assert Larger(u, 0).is_nonnegative
    assert Larger(u, -1).is_nonnegative is None

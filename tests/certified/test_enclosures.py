"""Every enclosure holds mpmath's values, and its slopes hold their difference quotients."""

import math
import random

import pytest
from flint import arb, ctx
from mpmath import mp

from ebmt.certified.jets import Jet, Unsure
from ebmt.certified.model import CertifiedModel
from ebmt.certified.numbers import Enclosure, Inexact, logistic
from ebmt.reference.model import ReferenceModel
from ebmt.slabs import CAUCHY, PAPER_SLABS, Laplace

SLABS = [*PAPER_SLABS, Laplace(3.3)]

# A kind of argument: where a box may start, and its scale in Arb and in mpmath.
LINEAR, LOG = (Enclosure.of, mp.mpf), (Enclosure.exp, mp.exp)
ODDS = logistic, lambda s: 1 / (1 + mp.exp(-s))
X = (lambda r: math.sinh(r.uniform(-4.4, 4.4)), *LINEAR)
POSITIVE = (lambda r: r.uniform(-22, 3), *LOG)
MEAN = (lambda r: r.uniform(-4, 12), *LINEAR)
WEIGHT = (lambda r: -2.01 - math.expm1(r.uniform(0, 6.6)), *LOG)
MILD = (lambda r: -math.expm1(r.uniform(0, 3.3)) + 0.5, *ODDS)
LEVEL = (lambda r: r.uniform(-20, 18), *ODDS)


def method(name):
    return lambda m, *arguments: getattr(m, name)(*arguments)


def mixed(m, x, w):
    """Sums, signs, powers and kinks, with factors that cancel and factors that do not."""
    a = (m.Phi_bar(abs(x) + 1) - m.Phi_bar(abs(x))) / m.phi(x - 0.5) - w * x**3
    b = m.minimum(w, m.g(x)) - m.maximum(-w, -m.phi(x)) * abs(x - 1) + m.maximum(x, w)
    b = b * m.minimum(4 * w, m.num(1)) + m.maximum(4 * w, m.num(1))
    return a / (2 + m.log1p(w) + m.expm1(-w)) ** -2 - b * m.sqrt(w) + w ** m.g(x)


CHEAP = {
    **{
        name: (method(name), X)
        for name in ["phi", "Phi_bar", "gamma", "g", "G_bar", "g_minus", "log_g_slope", "beta"]
    },
    "g_minus near 0": (method("g_minus"), POSITIVE),
    "g near 0": (method("g"), POSITIVE),
    **{name: (method(name), X, WEIGHT) for name in ["l_value", "q_value", "m_value", "beta_w"]},
    "m_value near 1": (method("m_value"), X, LEVEL),
    **{name: (method(name), WEIGHT) for name in ["xi", "zeta", "chi", "zeta_minus_xi"]},
    **{f"{name} near 1": (method(name), LEVEL) for name in ["zeta", "chi", "Phi_bar_inv"]},
    "Phi_bar_inv": (method("Phi_bar_inv"), WEIGHT),
    "r": (method("r"), WEIGHT, LEVEL),
    "mixed": (mixed, X, MILD),
}
COSTLY = {
    "m_tilde": (method("m_tilde"), WEIGHT),
    "m_tilde near 1": (method("m_tilde"), MILD),
    "m1": (method("m1"), MEAN, MILD),
    "m2": (method("m2"), MEAN, MILD),
    "f_n": (method("f_n"), MILD, WEIGHT),
    "integral": (
        lambda m, x, w: m.integral(lambda u: w * m.phi(u - x) + u * w * w, m.num(-1), m.num(0), x),
        MEAN,
        MILD,
    ),
}


@pytest.fixture(autouse=True)
def precision():
    with ctx.workprec(128), mp.workdps(30):
        yield


def as_ball(value):
    """mpmath's value, with room for its own error."""
    return arb(value) * (1 + arb(0, 1e-24))


def check_boxes(function, kinds, slab, boxes, seed, noise=0):
    random_, reference, enclosed = random.Random(seed), ReferenceModel(slab), 0
    for _ in range(boxes):
        starts = [round(kind[0](random_) * 2**30) / 2**30 for kind in kinds]
        widths = [2.0 ** random_.choice([1, 0, -1, -3, -8, -20]) for _ in kinds]
        arguments = [
            kind[1](Jet.variable(i + 1, arb(start), arb(start + width)))
            for i, (kind, start, width) in enumerate(zip(kinds, starts, widths, strict=True))
        ]
        try:
            jet = function(CertifiedModel(slab, len(kinds)), *arguments).jet
        except Unsure:
            continue
        enclosed += 1

        def value(*ts, starts=starts, widths=widths):
            rows = zip(kinds, starts, widths, ts, strict=True)
            point = [kind[2](a + mp.mpf(h) * (1 + t) / 2) for kind, a, h, t in rows]
            return as_ball(function(reference, *point)) + arb(0, noise)

        centre, where = value(*[0] * len(kinds)), (starts, widths)
        assert jet.centre.overlaps(centre), where
        for _ in range(2):
            ts = [random_.choice([-1, 1, random_.randint(-64, 64) / 64]) for _ in kinds]
            there = value(*ts)
            assert not there < jet.low, where
            assert not there > jet.high, where
            moved = sum(jet.slopes[i + 1] * t for i, t in enumerate(ts))
            assert moved.overlaps(there - centre), where
            trends = [jet.trend(i + 1) for i in range(len(kinds))]
            if None not in trends:
                ways = [t * trend for t, trend in zip(ts, trends, strict=True)]
                assert min(ways) < 0 or not there < centre, where
                assert max(ways) > 0 or not there > centre, where
    return enclosed


@pytest.mark.parametrize("slab", SLABS, ids=str)
@pytest.mark.parametrize("name", CHEAP)
def test_closed_forms_on_random_boxes(name, slab):
    function, *kinds = CHEAP[name]
    assert check_boxes(function, kinds, slab, 16, name) > 8


@pytest.mark.parametrize("slab", PAPER_SLABS, ids=str)
@pytest.mark.parametrize("name", COSTLY)
def test_integrals_on_random_boxes(name, slab):
    function, *kinds = COSTLY[name]
    assert check_boxes(function, kinds, slab, 4, name + str(slab)) > 2


def random_formula(random_, steps):
    """Return a function of x and w in which earlier values recur, so that some of them cancel."""
    operations = [
        lambda m, a, b: a + b,
        lambda m, a, b: a - b,
        lambda m, a, b: a * b,
        lambda m, a, b: a / b,
        lambda m, a, b: 1 - a,
        lambda m, a, b: -a,
        lambda m, a, b: abs(a),
        lambda m, a, b: a**3,
        lambda m, a, b: a**-2,
        lambda m, a, b: m.sqrt(a),
        lambda m, a, b: m.log(a),
        lambda m, a, b: m.maximum(a, b),
        lambda m, a, b: m.minimum(a, b),
        lambda m, a, b: m.phi(a / (1 + abs(a) / 4)),
        lambda m, a, b: m.Phi_bar(a / (1 + abs(a) / 4)),
    ]
    program = [
        (random_.choice(operations), -random_.randint(1, 2), random_.randrange(4 + i))
        for i in range(steps)
    ]

    def formula(m, x, w):
        with mp.workdps(150):
            values = [m.phi(x), m.Phi_bar(x - 1), x, w]
            for operation, i, j in program:
                values.append(operation(m, values[i], values[j]))
            return values[-1]

    return formula


@pytest.mark.parametrize("seed", range(4))
def test_arithmetic_on_random_formulas(seed):
    random_ = random.Random(seed)
    formulas = [random_formula(random_, 7) for _ in range(60)]
    # Where terms cancel exactly, mpmath is left with its rounding error.
    counts = [check_boxes(f, (MEAN, MILD), CAUCHY, 2, random_.random(), 1e-140) for f in formulas]
    assert sum(counts) > 40


@pytest.mark.parametrize("slab", PAPER_SLABS, ids=str)
@pytest.mark.parametrize(
    ("name", "arguments", "bits"),
    [
        ("g_minus", ["0"], 90),
        ("g_minus", ["1e-40"], 90),
        ("gamma", ["1000"], 60),
        ("zeta", ["1"], 90),
        ("xi", ["1e-100000"], 90),
        ("chi", ["1e-100000"], 90),
        ("Phi_bar_inv", ["1e-100000"], 90),
        ("zeta_minus_xi", ["1e-300"], 60),
        ("m_tilde", ["1"], 20),
        ("m_tilde", ["1e-300"], 20),
        ("m1", ["3", "0.001"], 20),
        ("m1", ["-20", "1"], 20),
        ("m1", ["30", "1e-300"], 20),
        ("m2", ["0", "1e-10"], 15),
        ("m2", ["1", "0.9"], 15),
        ("f_n", ["0.2", "0.001"], 20),
        ("f_n", ["1", "0.5"], 20),
    ],
)
def test_a_point_is_enclosed_tightly(name, arguments, bits, slab):
    found = getattr(CertifiedModel(slab), name)(*arguments).jet
    enclosure = found.low.union(found.high)
    assert enclosure.overlaps(as_ball(getattr(ReferenceModel(slab), name)(*map(mp.mpf, arguments))))
    assert enclosure.rel_accuracy_bits() >= bits


def test_weights_solve_their_equations():
    m, exact = CertifiedModel(CAUCHY), ReferenceModel(CAUCHY)
    signals = [(m.num(100), m.num(4))]

    def balance(share):
        return lambda w: share * 9900 * exact.m_tilde(w) - 100 * exact.m1(4, w)

    for found, rising in [
        (m.w0(10**4, 2), lambda w: 10**4 * w * exact.m_tilde(w) - 2),
        (m.w_star(10**7, 10**4), lambda w: (10**7 - 10**4) * w * exact.m_tilde(w) - 10**4),
        (m.w1(m.num(10**4), signals, m.num(0.5)), balance(0.5)),
        (m.w2(m.num(10**4), signals, m.num(0.5)), balance(1.5)),
        (m.u_star(0.25, "0.001"), lambda u: u * exact.f_n(u, mp.mpf("0.001")) - 0.25),
    ]:
        low, high = map(mp.mpf, found.jet.range)
        assert rising(low) < 0 < rising(high)
        assert high / low < 1 + 1e-5


def test_common_factors_cancel_exactly():
    m = CertifiedModel(CAUCHY, 2)
    w = Enclosure.exp(Jet.variable(1, arb(-700), arb(0)))
    x = Enclosure.of(Jet.variable(2, arb(2), arb(40)))
    assert (w * (1 / w)).jet.range == (1, 1)
    assert m.log(w).jet.range == (-700, 0)
    low, high = (m.Phi_bar(x) / m.phi(x)).jet.range
    assert 0.0249 < low < high < 0.422


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("log", [0]),
        ("sqrt", [-1]),
        ("log1p", [-1]),
        ("Phi_bar_inv", [1]),
        ("xi", [2.5]),
        ("zeta", [1.5]),
        ("chi", [1.5]),
        ("l_value", [0, 2]),
        ("r", [0.5, 1]),
        ("m1", [1, -0.5]),
        ("w0", [10, 100]),
    ],
)
def test_no_enclosure_outside_the_domain(name, arguments):
    with pytest.raises(Unsure):
        getattr(CertifiedModel(CAUCHY), name)(*arguments)


@pytest.mark.parametrize(
    "value", [0.1, 1 / 3, math.pi, 1e100, 123456789012.1, 1e-320, math.inf, math.nan]
)
def test_a_rounded_float_is_refused(value):
    m = CertifiedModel(CAUCHY)
    for use in (m.num, lambda v: m.pi * v, lambda v: v - m.pi, lambda v: m.pi**v):
        with pytest.raises(Inexact):
            use(value)


def test_a_number_cannot_steer_a_branch():
    m = CertifiedModel(CAUCHY)
    for branch in (bool, lambda x: x == 0, lambda x: x < 1, lambda x: max(x, 1), float):
        with pytest.raises(TypeError):
            branch(m.pi)

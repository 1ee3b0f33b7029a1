"""An expansion must hold the true value at every point of its tail, and be worth having."""

import random
from functools import cache

import pytest
from flint import arb, ctx, fmpq
from mpmath import mp

from ebmt.asymptotic.coefficients import Coefficient, forget
from ebmt.asymptotic.expansions import Tail
from ebmt.asymptotic.intervals import Interval
from ebmt.asymptotic.model import TailModel
from ebmt.asymptotic.orders import Exponents, extent, order
from ebmt.asymptotic.slopes import Sloped, SlopeModel
from ebmt.certified.jets import Unsure
from ebmt.claims.charts import charts
from ebmt.claims.ranges import Weight
from ebmt.reference.model import ReferenceModel
from ebmt.slabs import PAPER_SLABS, Laplace

SLABS = pytest.mark.parametrize("slab", [*PAPER_SLABS, Laplace(2)], ids=str)
TAILS = [Tail(5, 2), Tail(8, 2), Tail(8, 6), Tail(16, 4)]
POINTS = (5, 8, 11, 16, 40, 2150)  # ζ(1e-1000000) is below the last, under each slab
DIGITS = 45  # more than the 128 bits of an enclosure


@pytest.fixture(autouse=True)
def _precision():
    forget()
    with ctx.workprec(128), mp.workdps(DIGITS):
        yield


def holds(enclosure, value, digits=30):
    """Whether an interval holds a value that is right to this many digits."""
    ball = arb(mp.nstr(value, DIGITS)) * (1 + arb(0, 10.0**-digits))
    return not (ball < enclosure.low or ball > enclosure.high)


# Functions of y and of the weight w whose ζ is y.
FUNCTIONS = {
    "w": lambda m, y, w: w,
    "Φ̄": lambda m, y, w: m.Phi_bar(y),
    "Φ̄(−y)": lambda m, y, w: m.Phi_bar(-y),
    "Φ̄ shifted": lambda m, y, w: m.Phi_bar(y * 0.75 - 1 + 1 / y),
    "Φ̄ bounded": lambda m, y, w: m.Phi_bar(1 - 3 / y),
    "γ": lambda m, y, w: m.gamma(-y),
    "γ(0)": lambda m, y, w: m.gamma(m.num(0)) * m.Lambda,
    "g": lambda m, y, w: m.g(y),
    "g bounded": lambda m, y, w: m.g(2 + m.log(y) / y),
    "Ḡ": lambda m, y, w: m.G_bar(y),
    "Ḡ(−y)": lambda m, y, w: m.G_bar(-y),
    "g₋": lambda m, y, w: m.g_minus(y),
    "g₋(−y)": lambda m, y, w: m.g_minus(-y),
    "slope": lambda m, y, w: m.log_g_slope(-y),
    "β(y, w)": lambda m, y, w: m.beta_w(y + 1 / y, w),
    "ℓ": lambda m, y, w: m.l_value(y + 1 / y, w),
    "q": lambda m, y, w: m.q_value(-y, w),
    "m": lambda m, y, w: m.m_value(y, w),
    "ξ": lambda m, y, w: m.xi(w),
    "ξ(r)": lambda m, y, w: m.xi(m.r(w, m.num("0.9"))),
    "ζ(w²/3)": lambda m, y, w: m.zeta(w * w / 3),
    "ζ bounded": lambda m, y, w: m.zeta(0.25 + 1 / y),
    "ζ − ξ": lambda m, y, w: m.zeta_minus_xi(w),
    "χ": lambda m, y, w: m.chi(w),
    "Ḡ(χ(r))": lambda m, y, w: m.G_bar(m.chi(m.r(w, m.num("0.05")))),
    "Φ̄⁻¹": lambda m, y, w: m.Phi_bar_inv(w),
    "φ(Φ̄⁻¹)": lambda m, y, w: m.phi(m.Phi_bar_inv(w)),
    "m̃": lambda m, y, w: m.m_tilde(w),
    "m̃(w/5)": lambda m, y, w: m.m_tilde(w / 5),
    "m₂": lambda m, y, w: m.m2(m.num(0), w),
}
INTEGRALS = {"m̃", "m̃(w/5)", "m₂"}


@cache
def truth(name, slab, y):
    m = ReferenceModel(slab)
    with mp.workdps(22 if name in INTEGRALS else DIGITS):
        return FUNCTIONS[name](m, mp.mpf(y), 1 / m.beta(mp.mpf(y)))


@SLABS
@pytest.mark.parametrize("name", FUNCTIONS)
def test_enclosure_holds_the_reference_value(name, slab):
    checked = 0
    for tail in TAILS:
        m = TailModel(slab, tail)
        try:
            found = FUNCTIONS[name](m, m.y, m.weight)
        except Unsure:
            assert tail.start <= 8, "only the earliest starts may be too early"
            continue
        for y in (y for y in POINTS if y >= tail.start):
            digits = 12 if name in INTEGRALS else 30
            assert holds(found.at(arb(y)), truth(name, slab, y), digits), (tail, y)
            checked += 1
    assert checked >= 3
    far = found.at(arb(POINTS[-1]))
    assert far.high - far.low < abs(far.middle) / 100


def test_the_last_point_is_beyond_a_millionth_decade():
    assert all(truth("w", slab, POINTS[-1]) < mp.mpf("1e-1000000") for slab in PAPER_SLABS)


@pytest.mark.parametrize("slab", PAPER_SLABS, ids=str)
@pytest.mark.parametrize("name", ["Φ̄", "g", "Ḡ", "β(y, w)", "ξ", "ζ(w²/3)", "χ", "Φ̄⁻¹", "q"])
def test_slope_holds_a_difference_quotient(name, slab):
    plain, m = TailModel(slab, Tail(12, 4)), ReferenceModel(slab)
    one = plain.num(1)
    y, w = Sloped(plain.y, one), Sloped(plain.weight, plain.weight)
    slope = FUNCTIONS[name](SlopeModel(plain), y, w).slope
    for at in map(mp.mpf, (12, 30)):
        h, weight = mp.mpf("1e-14"), 1 / m.beta(at)
        before, after = (FUNCTIONS[name](m, at + s, weight * mp.exp(s)) for s in (-h, h))
        assert holds(slope.at(arb(int(at))), (after - before) / (2 * h), digits=20)


@SLABS
@pytest.mark.parametrize("start", [5, 12, 1024])
def test_a_box_ends_inside_the_tail(slab, start):
    cut = mp.mpf(charts(Weight())[0][0].cut(slab, start))
    assert start <= ReferenceModel(slab).zeta(cut) < start + 0.1


def test_extent_holds_every_value_of_an_order():
    draw, bounded = random.Random(1), 0
    for _ in range(400):
        scales = (fmpq(1, 64), fmpq(1, 4), fmpq(1, 2), fmpq(1))
        found = order(Exponents(*(Coefficient.of(draw.randint(-3, 3) * s) for s in scales)))
        start = draw.choice([3, 8, 50])
        try:
            top = extent(found, start).high
        except Unsure:
            continue
        bounded += 1
        assert not any(found.on(Interval.of(start * 1.25**k)).low > top for k in range(40)), found
    assert bounded > 80


class Balls:
    """The elementary part of a model, on Arb's balls."""

    num, exp, log, sqrt, maximum = arb, *map(staticmethod, (arb.exp, arb.log, arb.sqrt, arb.max))


_UNARY = [
    lambda m, x: m.exp(-x),
    lambda m, x: m.exp(x / 4),
    lambda m, x: m.log(x),
    lambda m, x: m.sqrt(x),
    lambda m, x: abs(x - 1),
    lambda m, x: x**-1.5,
    lambda m, x: x**3,
    lambda m, x: 1 - x,
    lambda m, x: 1 / x,
]
_BINARY = [
    lambda m, a, b: a + b,
    lambda m, a, b: a + b,
    lambda m, a, b: a - b,
    lambda m, a, b: a * b,
    lambda m, a, b: a / b,
    lambda m, a, b: a**b,
    lambda m, a, b: m.maximum(a, b),
]


def formula(draw, size):
    """Return a random function of a model, y and a parameter t."""
    if size <= 1:
        leaf = draw.choice(["y", "y", "y", "t", "0.3", "2", "-1.5", "7"])
        return lambda m, y, t: y if leaf == "y" else t if leaf == "t" else m.num(leaf)
    if draw.random() < 0.45:
        f, inner = draw.choice(_UNARY), formula(draw, size - 1)
        return lambda m, y, t: f(m, inner(m, y, t))
    k = draw.randint(1, size - 1)
    f, left, right = draw.choice(_BINARY), formula(draw, k), formula(draw, size - k)
    return lambda m, y, t: f(m, left(m, y, t), right(m, y, t))


@pytest.mark.parametrize("seed", range(4))
def test_random_formulas_are_enclosed_and_their_signs_are_right(seed):
    draw, expanded = random.Random(seed), 0
    for _ in range(400):
        f, tail = (
            formula(draw, draw.randint(3, 11)),
            Tail(draw.choice([3, 8, 32]), draw.choice([2, 4])),
        )
        low, high = draw.choice([(0.5, 0.5), (0.25, 0.75), (-1, 2), (2, 100)])
        m, t = TailModel(PAPER_SLABS[0], tail), Coefficient.within("t", Interval.of(low, high))
        try:
            found = f(m, m.y, tail.constant(t))
            sign, enclosures = found.sign, {k: found.at(arb(tail.start * k)) for k in (1, 2, 30)}
        except Unsure:
            continue
        expanded += 1
        for k, enclosure in enclosures.items():
            for value in (low, (low + 3 * high) / 4, high):
                with ctx.workprec(1024):
                    true = f(Balls, arb(tail.start * k), arb(value))
                assert not true < enclosure.low, (found, k, value)
                assert not true > enclosure.high, (found, k, value)
                assert not (sign and true * sign <= 0), (found, k, value)
    assert expanded > 150

"""Proofs to the limit, on claims whose truth is known. A false one must never hold."""

import random

import pytest
from mpmath import mp

from ebmt.claims import (
    FAR,
    INF,
    Among,
    Cut,
    Decades,
    Decreasing,
    Formula,
    Increasing,
    Le,
    Level,
    Result,
    Size,
    Span,
    Tends,
    Weight,
)
from ebmt.claims.prover import prove
from ebmt.reference.model import ReferenceModel
from ebmt.report import check
from ebmt.slabs import CAUCHY, LAPLACE, PAPER_SLABS, Laplace

SLABS = pytest.mark.parametrize("slab", PAPER_SLABS, ids=str)


def verdict(function, slab=CAUCHY, budget=5000, **declaration):
    return prove(Result("mine", "A test").claim("it", **declaration)(function), slab, budget)


def depth(m, w):
    return -m.log(w)


@pytest.mark.parametrize("slab", [*PAPER_SLABS, Laplace(0.1), Laplace(2)], ids=str)
@pytest.mark.parametrize(
    ("function", "declaration", "domain"),
    [
        (lambda m, w: Le(m.chi(w), m.zeta(w)), {"w": Weight()}, "w in (0, 1]"),
        (lambda m, w: Le(2 * depth(m, w), m.zeta(w) ** 2), {"w": Weight()}, "w in (0, 1]"),
        (lambda m, w: Le(m.G_bar(m.zeta(w)), m.m_tilde(w)), {"w": Weight(0.1)}, "w in (0, 0.1]"),
        (lambda m, w: Le(m.xi(w), m.zeta(w)), {"w": Weight("1e-60")}, "w in (0, 1e-60]"),
        (lambda m, w: Decreasing(m.chi(w), "w"), {"w": Weight(0.5)}, "w in (0, 0.5]"),
        (lambda m, x: Le(m.g(x), 0.5), {"x": Span(-INF, INF)}, "x in (−∞, ∞)"),
        (lambda m, x: Le(m.Phi_bar(x), m.G_bar(x)), {"x": Span(1, INF)}, "x in [1, ∞)"),
        (
            lambda m, x: Le(m.Phi_bar(x), m.phi(x) / x),
            {"x": Decades(Cut("1e-9"), INF)},
            "x in (0, ∞)",
        ),
        (lambda m, x: Le(m.exp(-1 / x), x), {"x": Decades(Cut("1e-9"), 1)}, "x in (0, 1]"),
        (lambda m, n: Le(m.log(n), m.zeta(1 / n) ** 2), {"n": Size(1, INF)}, "n in [1, ∞)"),
    ],
)
def test_a_true_conjecture_is_proved_with_no_hints(function, declaration, domain, slab):
    found = verdict(function, slab, **declaration)
    assert (found.status, found.evidence, found.domain) == ("holds", "proved", domain), found


@SLABS
@pytest.mark.parametrize(
    ("function", "declaration"),
    [
        (lambda m, w: Le(m.m_tilde(w / 2), m.m_tilde(w)), {}),
        (lambda m, w: Le(m.xi(w), m.zeta(w)), {}),  # the sides agree ever more closely
        (lambda m, w, c: Le(m.zeta(w**c), m.zeta(w)), {"c": Span(0.25, 0.75)}),
    ],
)
def test_harder_conjectures_are_proved_too(function, declaration, slab):
    found = verdict(function, slab, w=Weight(0.1), **declaration)
    assert (found.status, found.evidence) == ("holds", "proved")


def tail_at_chi(m, w, t):
    return Le(m.G_bar(m.chi(m.r(w, t))) / m.G_bar(m.zeta(w)), 1 + m.num("1e-5"))


@pytest.mark.parametrize("box", [None, {"w": FAR}])
def test_a_failure_on_a_far_window_is_found(box):
    """Equation (S-21) at t = 0.0005 holds to 1e-226000, fails, and holds again in the limit."""
    found = verdict(tail_at_chi, LAPLACE, w=Weight("0.01"), t=Among("0.0005"), certify=box)
    assert found.status == "fails"
    with mp.workdps(40):
        sides = tail_at_chi(ReferenceModel(LAPLACE), mp.mpf(found.worst["w"]), mp.mpf("0.0005"))
        assert mp.mpf(found.worst["w"]) < mp.mpf("1e-226000")
        assert sides.left > sides.right


@pytest.mark.parametrize("box", [None, {"w": FAR}])
@pytest.mark.parametrize(
    ("slab", "function", "status"),
    [
        # No C will do, although 700 does down to the sampler's cut.
        (LAPLACE, lambda m, w: Le(m.chi(w) ** 2, 2 * depth(m, w) + 700), "fails"),
        # These fail only once log ζ is 2.5e8, and 2.5e29.
        (CAUCHY, lambda m, w: Le(m.xi(w) ** 2, 2 * depth(m, w) + 10**9), "fails"),
        (CAUCHY, lambda m, w: Le(m.xi(w) ** 2, 2 * depth(m, w) + 10**30), "undecided"),
        (CAUCHY, lambda m, w: Le(m.num("1e-400"), m.m_tilde(w)), "fails"),
        (CAUCHY, lambda m, w: Increasing(1 / m.zeta(w) + m.zeta(w) / 10**8, "w"), "fails"),
        # True in the limit and on every box, but false where ζ is near 1e12.
        (CAUCHY, lambda m, w: Le(3 * m.zeta(w), 10**12 + m.zeta(w) ** 2 / 10**12), "fails"),
    ],
)
def test_a_claim_that_is_false_only_far_out_never_holds(slab, function, status, box):
    assert verdict(function, slab, w=Weight("0.01"), certify=box).status == status


def test_a_failure_in_the_tail_names_a_point_that_fails():
    def relation(m, w, t):
        return Le(m.chi(w) ** 2, 2 * depth(m, w) + 700 / t)

    found = verdict(relation, LAPLACE, w=Weight("0.01"), t=Among("0.5"))
    assert found.note.startswith("it fails wherever w ≤ ")
    assert found.worst["t"] == 0.5
    sides = relation(ReferenceModel(LAPLACE), mp.mpf(found.worst["w"]), 0.5)
    assert sides.left > sides.right


@SLABS
@pytest.mark.parametrize("centre", ["4.99", "5", "5.01", "7.99", "12", "47.9", "700", "30000"])
def test_no_hole_is_left_where_the_box_meets_the_tail(slab, centre):
    def dented(height):
        def relation(m, w):
            offset = (m.zeta(w) / m.num(centre) - 1) * 10**6
            return Le(height / (1 + offset * offset), 1)

        return verdict(relation, slab, w=Weight("0.5")).status

    assert (dented(1.0625), dented(0.5)) == ("fails", "holds")


QUANTITIES = [
    lambda m, w: m.zeta(w) - m.chi(w),
    lambda m, w: m.xi(w / 3) - m.zeta(w),
    lambda m, w: m.chi(w) ** 2 + 2 * m.log(w),
    lambda m, w: m.g(m.xi(w)) / m.g(m.chi(w)),
    lambda m, w: m.G_bar(m.chi(w * w)),
    lambda m, w: m.Phi_bar(m.zeta(w) - 1) / w,
    lambda m, w: m.zeta(w) - m.Phi_bar_inv(w),
]


@SLABS
@pytest.mark.parametrize("seed", range(12))
def test_a_random_false_claim_is_never_proved(slab, seed):
    """Its constant misses the value at one point, which is anywhere down to 1e-1000000."""
    draw = random.Random(seed)
    f, g = draw.choice(QUANTITIES), draw.choice(QUANTITIES)
    power, side = draw.choice([-2, -1, -0.5, 0.5, 1, 2]), draw.choice([-1, 1])

    def value(m, w):
        return side * f(m, w) * g(m, w) * m.zeta(w) ** power

    with mp.workdps(40):
        seen = value(ReferenceModel(slab), mp.mpf(10) ** -int(10 ** draw.uniform(1, 6)))
        bound = mp.nstr(seen - abs(seen) * 10 ** -draw.uniform(1, 8), 25)
    found = verdict(lambda m, w: Le(value(m, w), m.num(bound)), slab, w=Weight("1e-3"))
    assert found.status != "holds", found


@pytest.mark.parametrize(("constant", "status"), [("26.4", "fails"), ("40", "holds")])
def test_the_third_term_of_m_tilde_is_resolved(constant, status):
    """The scaled remainder falls to 8π²/3 = 26.32, and is above 26.4 where ζ is 30."""

    def relation(m, w):
        zeta = m.zeta(w)
        excess = m.m_tilde(w) / (2 * m.G_bar(zeta)) - 1
        return Tends(zeta**4 * excess, m.pi**2 / 2, zeta**-2, m.num(constant))

    assert verdict(relation, w=Weight("1e-50")).status == status


@pytest.mark.parametrize(
    ("function", "declaration", "status"),
    [
        # A parameter: false only at one end, only inside, or only in the limit for some values.
        (lambda m, x, c: Le(x**c, 2 * x), {"c": Span(0.25, 0.75)}, "holds"),
        (lambda m, x, c: Le(x**c, 2 * x), {"c": Span(0.25, 1.03125)}, "fails"),
        (lambda m, x, c: Le(c * x, x + 10**6), {"c": Level()}, "holds"),
        (lambda m, x, c: Le(c * (2 - c) * x, 0.9375 * x + 10**6), {"c": Span(0, 3)}, "fails"),
        (lambda m, x, c: Le(c * x, x + 10**6), {"c": Among(0, 1, 2)}, "fails"),
        # A range that follows the open variable, and a condition that ends or begins far out.
        (lambda m, x, c: Le(c, 3 * x), {"c": Span(0, Formula("2x", lambda x: 2 * x))}, "holds"),
        (lambda m, x, c: Le(c, x + 10**6), {"c": Span(0, Formula("2x", lambda x: 2 * x))}, "fails"),
        (lambda m, x: Le(x, 101), {"given": Formula("x ≤ 100", lambda x: 100 - x)}, "holds"),
        (lambda m, x: Le(x, 99), {"given": Formula("x ≤ 100", lambda x: 100 - x)}, "fails"),
        (lambda m, x: Le(99, x), {"given": Formula("x ≥ 100", lambda x: x - 100)}, "holds"),
        (lambda m, x: Le(1, 0), {"given": Formula("never", lambda x: -x)}, "undecided"),
        # A side that is undefined far out.
        (lambda m, x: Le(0, m.sqrt(10**6 - x)), {}, "undecided"),
        (lambda m, x: Le(0 * m.log(10**6 - x), 1), {}, "undecided"),
        (lambda m, x: Le(0, m.zeta(x / 10**6)), {}, "undecided"),
        (lambda m, x: Le(0.1 * x, x), {}, "undecided"),
        # A monotonicity along a parameter.
        (lambda m, x, c: Increasing(c * x, "c"), {"c": Span(0, 1)}, "holds"),
        (lambda m, x, c: Increasing(c * (10**6 - x), "c"), {"c": Span(0, 1)}, "fails"),
    ],
)
def test_small_claims_on_a_half_line(function, declaration, status):
    assert verdict(function, x=Span(1, INF), **declaration).status == status


def test_each_end_of_the_line_is_examined():
    assert verdict(lambda x: Le(-(10**6), x), x=Span(-INF, INF)).status == "fails"
    assert verdict(lambda x: Le(x, 10**6), x=Span(-INF, INF)).status == "fails"
    assert verdict(lambda x: Le(x, 10**6), x=Span(-INF, 5)).evidence == "proved"


@pytest.mark.parametrize("budget", [0, 1, 5])
def test_an_exhausted_budget_is_undecided(budget):
    def relation(m, x, c):
        return Le(c * (2 - c) * x, 1.0625 * x)

    # On x ≥ 10 the tail is the whole proof, and it has to halve the range of c.
    where = {"x": Span(10, INF), "c": Span(0, 3)}
    found = verdict(relation, budget=budget, **where)
    assert (found.status, "budget" in found.note) == ("undecided", True)
    assert verdict(relation, **where).evidence == "proved"


@pytest.mark.parametrize(
    ("function", "declaration", "why"),
    [
        (lambda m, x: Le(0, m.integral(m.phi, m.num(0), 1 + 1 / x)), {}, "an integral has no"),
        (lambda m, x, z: Le(1, x + z), {"z": Span(1, INF)}, "x and z have open ends"),
    ],
)
def test_a_box_short_of_the_limit_counts_only_if_it_is_asked_for(function, declaration, why):
    found = verdict(function, x=Span(1, INF), **declaration)
    assert (found.status, why in found.note) == ("undecided", True)
    found = verdict(function, x=Span(1, INF), certify={"x": (None, 40)}, **declaration)
    assert (found.status, found.evidence, why in found.note) == ("holds", "certified", True)
    assert found.domain.startswith("x in [1, 40]")


def test_an_open_end_at_one_is_not_taken_for_infinity():
    found = verdict(lambda m, t: Le(m.exp(t), 3), t=Level("0.1", Cut("0.999")))
    assert (found.status, "an open end at 1" in found.note) == ("undecided", True)


def test_a_gap_is_not_trusted_on_a_box_that_leaves_the_domain():
    def relation(m, x):
        return Le(m.log(x + 7) + 100 * m.maximum(-x, 0) * (x + 1), 7, gap=7 - m.log(x + 7))

    assert verdict(relation, x=Span(0, 10), certify={"x": (-1, None)}).status == "fails"


def test_a_box_that_leaves_out_a_closed_end_is_never_a_proof():
    found = verdict(lambda x: Le(2, x), x=Span(1, INF), certify={"x": (3, 40)})
    assert (found.status, found.evidence, found.domain) == ("holds", "certified", "x in [3, 40]")


def test_a_report_is_false_for_a_claim_that_only_the_tail_refutes():
    mine = Result("mine", "χ² is 2 log(1/w) and a constant")
    declare = mine.claim("it", w=Weight("0.5"), slabs=(LAPLACE,))
    declare(lambda m, w: Le(m.chi(w) ** 2, 2 * depth(m, w) + 700))
    assert check(mine)
    assert {v.status for v in check(mine, "certified").verdicts} == {"fails"}

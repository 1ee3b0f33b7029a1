"""The prover, on claims whose truth is known. Above all it must never certify a false one."""

import subprocess
import sys

import pytest

from ebmt.claims import (
    FAR,
    Among,
    Decades,
    Decreasing,
    Eq,
    Formula,
    Increasing,
    Le,
    Level,
    Onset,
    Result,
    Span,
    Tends,
    Upper,
    Weight,
)
from ebmt.claims.prover import prove
from ebmt.claims.sampler import evaluate, grid
from ebmt.fast.model import FastModel
from ebmt.report import check, verify
from ebmt.slabs import CAUCHY, LAPLACE, Laplace


def claim(function, **declaration):
    return Result("mine", "A test").claim("it", **declaration)(function)


def verdict(function, budget=5000, **declaration):
    return prove(claim(function, **declaration), CAUCHY, budget)


def dented(depth):
    """χ ≤ ξ, but for a dent in ξ around w = 0.00123 whose relative width is 1e-9."""

    def relation(m, w):
        offset = m.log(w / m.num("0.00123")) / m.num("5e-10")
        return Le(m.chi(w), m.xi(w) - (m.xi(w) - m.chi(w)) * 2 * depth / (1 + offset**2))

    return relation


def test_a_narrow_window_escapes_the_grid_but_not_the_prover():
    false = claim(dented(1), w=Weight("0.5", low="1e-30"))
    assert not evaluate(false, FastModel(CAUCHY), grid(false)).refuted
    found = prove(false, CAUCHY)
    assert (found.status, found.evidence) == ("fails", "certified")
    assert found.worst["w"] == pytest.approx(0.00123, rel=5e-10)
    assert verdict(dented(0.25), w=Weight("0.5", low="1e-30")).status == "holds"


def test_a_narrow_dip_breaks_a_monotonicity():
    def relation(m, x):
        offset = (x - m.num("0.7")) * 10**9
        return Increasing(x - offset / (1 + offset**2) / 10**8, "x")

    found = verdict(relation, x=Span(0, 40))
    assert found.status == "fails"
    assert found.worst["x"] == pytest.approx(0.7, abs=1e-9)


def test_a_failure_in_one_corner_is_found():
    found = verdict(lambda m, x, y: Le(x + y, m.num("1.999999999999")), x=Span(0, 1), y=Span(0, 1))
    assert (found.status, found.worst) == ("fails", {"x": 1, "y": 1})


def mills(m, x):
    return Le(x * m.phi(x) / (1 + x * x), m.Phi_bar(x))


@pytest.mark.parametrize("budget", [0, 1, 10, 300])
def test_an_exhausted_budget_is_undecided(budget):
    found = verdict(mills, budget, x=Span(0, 40))
    assert found.status == "undecided"
    assert found.note.startswith("not settled on x in [")
    assert "budget" in found.note


def test_the_same_claim_holds_with_budget_enough():
    found = verdict(mills, x=Span(0, 1000), certify={"x": (None, 40)})
    assert (found.status, found.domain) == ("holds", "x in [0, 40]")
    assert found.margin == pytest.approx(2 / 40**4, rel=0.01)


@pytest.mark.parametrize(
    ("function", "declaration", "status"),
    [
        # The sides meet at an end, where a monotone difference is exactly 0; or touch inside.
        (lambda m, x: Le(m.log1p(x) / 2, x), {"x": Span(0, 1)}, "holds"),
        (lambda m, x: Le(2 * x, x * x / 3 + 3), {"x": Span(0, 7)}, "undecided"),
        (lambda m, x: Le(0, m.sqrt(x)), {"x": Span(-1, 1)}, "undecided"),
        (lambda m, x: Le(x / x, 2), {"x": Span(-1, 2)}, "undecided"),
        (lambda m, x: Le(0 * m.log(x), 1), {"x": Span(-1, 2)}, "undecided"),
        (lambda m, x: Le(x, 5), {"x": Span(2, 1)}, "undecided"),
        (lambda m, x: Le(x, 2), {"x": Among(1, 2)}, "holds"),
        (lambda m, x: Le(x, 2), {"x": Among(1, 2, 3)}, "fails"),
        (lambda m, x: Le(x, 3), {"x": Among(4, 2, 3)}, "fails"),
        (lambda m, t: Le(t, 1), {"t": Level()}, "holds"),
        (lambda m, x: Eq(m.g(x), m.phi(x)), {"x": Span(0, 1)}, "fails"),
        (lambda m, x: Eq(m.exp(m.log(x)), x), {"x": Span(1, 2)}, "undecided"),
        (lambda m, x: Tends(x / (1 + x), 1, 1 / x, 1.25), {"x": Decades(1, 100)}, "holds"),
        (lambda m, x: Tends(x / (1 + x), 1, 1 / x**2, 50), {"x": Decades(1, 100)}, "fails"),
        (lambda m, x: Decreasing(m.l_value(x, m.num("0.01")), "x"), {"x": Span(1, 40)}, "holds"),
        (lambda m, x: Increasing(m.g(x), "x"), {"x": Span(-1, 1)}, "fails"),
        (lambda m, x: Increasing(x, "x"), {"x": Among(1, 2)}, "undecided"),
        (lambda m, x: Le(x, 3, gap=3 - x), {"x": Span(0, 4)}, "fails"),
        (lambda m, x: Le(x, 3, gap=x + 2), {"x": Span(0, 4)}, "fails"),
        (lambda m, x: Le(0.1 * x, 1), {"x": Span(0, 1)}, "undecided"),
        (lambda m, x: Le(x, 2), {"x": Span(0, "inf")}, "fails"),
        (lambda m, x: Le(x, m.num("nan")), {"x": Span(0, 1)}, "undecided"),
        (lambda m, x: Le(m.zeta(m.minimum(x, 1)), 4), {"x": Span(0.5, 3)}, "holds"),
    ],
)
def test_small_claims(function, declaration, status):
    assert verdict(function, **declaration).status == status


@pytest.mark.parametrize(("bound", "status"), [("1.42", "holds"), ("1.41", "fails")])
def test_a_condition_limits_the_domain(bound, status):
    disc = Formula("x² + y² ≤ 1", lambda x, y: 1 - x * x - y * y)
    found = verdict(lambda m, x, y: Le(x + y, m.num(bound)), x=Span(0, 2), y=Span(0, 2), given=disc)
    assert found.status == status
    assert status == "holds" or found.worst["x"] ** 2 + found.worst["y"] ** 2 <= 1


def test_a_range_may_depend_on_an_earlier_variable():
    ranges = {"x": Span(0, 3), "y": Span(Formula("x", lambda x: x), 2)}
    assert verdict(lambda x: Le(x, 2.125), **ranges).status == "holds"
    assert verdict(lambda x, y: Le(y - x, 1.875), **ranges).status == "fails"


def test_a_monotonicity_is_not_read_off_a_moving_or_broken_domain():
    # With y = x + const, y − x/2 rises along the box although it falls with x.
    tied = Span(Formula("x", lambda x: x), Formula("x + 1", lambda x: x + 1))
    assert verdict(lambda x, y: Increasing(y - x / 2, "x"), x=Span(0, 1), y=tied).status != "holds"
    # x³ − 3x rises on each side of the hole, and falls across it.
    hole = Formula("|x| ≥ 1.25", lambda x: abs(x) - 1.25)
    found = verdict(lambda x: Increasing(x**3 - 3 * x, "x"), x=Span(-2, 2), given=hole)
    assert found.status != "holds"


@pytest.mark.parametrize(("x", "status"), [(3, "fails"), (1, "undecided"), (5, "undecided")])
def test_a_counter_example_must_fail_inside_the_domain(x, status):
    found = verdict(lambda x: Le(x, 2), x=Span(0, 4), counter_example={"x": x})
    assert (found.status, found.domain) == (status, f"x = {x}")


@pytest.mark.parametrize(
    ("later", "status"), [(1.5, "fails"), (-2, "undecided"), (3, "undecided"), (5, "undecided")]
)
def test_a_monotonicity_is_refuted_only_further_along_its_domain(later, status):
    # The value is lower at each of these: one lies behind, one in the hole, one past the end.
    hole = Formula("|x − 3| ≥ 1/2", lambda x: abs(x - 3) - 0.5)
    stated = {"x": -1, "next": later}
    found = verdict(
        lambda x: Increasing(-x * x, "x"), x=Span(-4, 4), given=hole, counter_example=stated
    )
    assert found.status == status


def test_a_gap_that_is_not_proved_is_ignored():
    def wrong_on_a_window(m, x):
        return Le(x + 5 * m.exp(-(((x - m.num("0.7")) * 10**9) ** 2)), 3, gap=3 - x)

    assert verdict(wrong_on_a_window, x=Span(0, 2)).status == "fails"


@pytest.mark.parametrize("earlier", [Span(0, 1), Upper("C", "1")])
def test_a_witness_end_is_not_shadowed_by_a_name(earlier):
    found = verdict(lambda y: Le(y, 2), K=earlier, y=Span(0, Upper("K", "5")))
    assert found.status == "fails"
    assert found.domain.endswith("y in [0, 5]")


def test_a_slab_whose_name_is_rounded_is_given_in_full():
    above_half = claim(lambda m: Le(m.num("0.50000005"), m.Lambda))
    assert prove(above_half, Laplace(0.5000001)).note.startswith("a is the float 0.50000009999")
    assert "float" not in prove(above_half, LAPLACE).note


@pytest.mark.parametrize(
    ("onset", "domain"),
    [
        ("0.5", "w in [1e-300, 0.5]"),
        ("1e-200", "w in [1e-300, 1e-200]"),
        ("2.5e-12597", "w in [2.5e-12697, 2.5e-12597]"),
    ],
)
def test_the_domain_is_the_range_proved(onset, domain):
    w = Weight(Onset("ω₀", onset))
    # An integral has no expansion, so the box is all that can be proved.
    found = verdict(
        lambda m, w: Le(m.integral(m.phi, m.num(0), m.num(1)), m.xi(w)), w=w, certify={"w": FAR}
    )
    assert (found.status, found.evidence, found.domain) == ("holds", "certified", domain)


def test_a_float_end_is_the_decimal_that_is_shown():
    # The float 0.1 is above a tenth, so it would miss the failure at the end.
    found = verdict(lambda m, x: Le(m.num("0.100000000000000001"), x), x=Span(0.1, 1.23456789))
    assert (found.status, found.domain) == ("fails", "x in [0.1, 1.23456789]")


@pytest.mark.parametrize(
    "box",
    [True, {"y": (0, 1)}, {"x": 3}, {"x": (0, 1, 2)}, {"s": (0, 1)}, {"x": (0, Upper("C", "1"))}],
)
def test_a_bad_box_is_refused(box):
    with pytest.raises(ValueError, match="certify"):
        claim(lambda x: Le(x, 2), x=Span(0, 1), s=Among(1), certify=box)


def test_each_verdict_says_what_its_evidence_is():
    evidence = {v.kind: v.evidence for v in check("S-11", "certified").verdicts}
    assert evidence == {"inequality": "proved", "identity": "proved"}
    rows = [(v.evidence, v.domain) for v in verify("S-11").verdicts if v.name == "χ(w) ≤ ξ(w)"]
    sampled = ("sampled", "w in (0, 0.999999999] cut at 1e-100000")
    assert rows == [sampled] * 2 + [("proved", "w in (0, 0.999999999]")] * 2


def test_a_claim_of_ones_own_is_attempted_on_its_whole_domain():
    mine = Result("mine", "ζ stays above 2")
    mine.claim("2 ≤ ζ(w)", w=Weight())(lambda m, w: Le(2, m.zeta(w)))
    found = {(v.status, v.evidence, v.domain) for v in check(mine, "certified").verdicts}
    assert found == {("holds", "proved", "w in (0, 1]")}


def test_a_report_says_certified_only_of_what_was_proved():
    mine = Result("mine", "Not proved")
    mine.claim("false", x=Span(0, 4))(lambda x: Le(x, 2))
    mine.claim("touching", x=Span(0, 7))(lambda m, x: Le(m.log(x / 3 + 2**-9), x / 3 + 2**-9 - 1))
    text = repr(check(mine, "certified"))
    assert "certified false somewhere on x in [0, 4]" in text
    assert "not certified on x in [0, 7]" in text
    assert "not settled on x in an interval of width" in text


def test_flint_is_loaded_only_for_a_certificate():
    code = "import sys, ebmt.report as r; r.check('S-13'); sys.exit('flint' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], timeout=300).returncode == 0

"""The engine on small claims whose truth is known."""

from dataclasses import replace

import pytest

from ebmt.claims import (
    Among,
    Decreasing,
    Eq,
    Estimate,
    Formula,
    Increasing,
    Le,
    Level,
    Lower,
    Onset,
    Result,
    Size,
    Span,
    Tends,
    Upper,
    Weight,
)
from ebmt.claims.judge import judge, models
from ebmt.claims.search import search
from ebmt.slabs import CAUCHY


def declare(function, **options):
    return Result("X", "a test").claim("claim", **options)(function)


def verdict(function, backend="fast", **options):
    return judge(declare(function, **options), models(CAUCHY), backend)


@pytest.mark.parametrize("backend", ["fast", "reference"])
def test_a_true_claim_reports_its_least_margin(backend):
    found = verdict(lambda x: Le(x, 4), backend, x=Span(-1, 3))
    assert (found.status, found.margin, found.worst) == ("holds", 0.25, {"x": 3})
    assert (found.evidence, found.domain) == ("sampled", "x in [-1, 3]")


def test_refinement_finds_a_dip_between_grid_points():
    found = verdict(lambda m, x: Le(1 + 2**-26, 1 + (x - m.num("0.7003")) ** 2), x=Span(0, 1))
    assert found.status == "fails"
    assert found.worst["x"] == pytest.approx(0.7003, abs=2e-4)


def test_a_failure_far_below_float64_is_found_and_named():
    found = verdict(lambda m, w: Le(m.zeta(w), 600), w=Weight())
    assert (found.status, found.worst) == ("fails", {"w": "1e-100000"})


@pytest.mark.parametrize(("sign", "status"), [(1, "holds"), (-1, "fails")])
def test_a_margin_below_rounding_goes_to_mpmath(sign, status):
    assert verdict(lambda w: Le(1, 1 + sign * w), w=Weight("1e-20", low="1e-200")).status == status


def test_equal_sides_are_undecided_unless_the_claim_explains_them():
    assert verdict(lambda x: Le(x * x, x), x=Span(0, 1)).status == "undecided"
    explained = verdict(lambda x: Le(x * x, x), x=Span(0, 1), ties="equal at the ends")
    assert explained.status == "holds"
    assert "equal at the ends" in explained.note


def test_a_claim_that_judges_nothing_fails():
    assert verdict(lambda x: Le(x, x), x=Span(0, 1), ties="always").status == "undecided"
    assert verdict(lambda x: Le(x, 9), x=Span(1, 0)).status == "fails"
    nowhere = Formula("x < 0", lambda x: -1 - x)
    assert verdict(lambda x: Le(x, 9), x=Span(0, 1), given=nowhere).status == "fails"


@pytest.mark.parametrize("high", [-1, 1])
def test_an_undefined_side_fails(high):
    found = verdict(lambda m, x: Le(m.sqrt(x), 9), x=Span(-2, high))
    assert (found.status, found.note) == ("fails", "a side is undefined here")


def test_a_gap_must_be_the_difference_of_the_sides():
    assert verdict(lambda w: Le(1, 1 + w, gap=w), w=Weight()).status == "holds"
    assert verdict(lambda w: Le(1, 1 - w, gap=w), w=Weight()).status == "fails"
    assert verdict(lambda w: Le(1, 1 - w, gap=-w), w=Weight("1e-999")).status == "fails"


def test_an_identity_is_held_to_each_back_ends_precision():
    def nearly(m, x):
        return Eq(m.exp(m.log(x)), x * (1 + 2**-40))

    assert verdict(nearly, x=Span(1, 9)).status == "holds"
    assert verdict(nearly, "reference", x=Span(1, 9)).status == "fails"


def test_monotonicity():
    assert verdict(lambda m, x: Decreasing(m.g(x), "x"), x=Span(0.5, 40)).status == "holds"
    assert verdict(lambda m, x: Decreasing(m.g(x), "x"), x=Span(-1, 40)).status == "fails"
    assert verdict(lambda m, w, t: Increasing(m.r(w, t), "w"), w=Weight(0.5), t=Level()).as_expected


def test_a_limit_needs_its_rate():
    assert verdict(lambda n: Tends(1 / n, 0, 1 / n, 2), n=Size(1, 1e100)).status == "holds"
    slow = verdict(lambda m, n: Tends(m.log(n) / n, 0, 1 / n, 100), n=Size(1, 1e100))
    assert slow.status == "fails"


def test_a_range_can_depend_on_earlier_variables():
    low = Formula("ζ(w)/K", lambda m, w, K: m.zeta(w) / K)
    domain = {"K": Among(1, 2), "w": Weight(), "mu": Span(low, 1000)}
    assert verdict(lambda mu: Le(1, mu), **domain).worst["K"] == 2
    assert verdict(lambda mu: Le(2, mu), **domain).status == "fails"


def test_a_counter_example_must_fail_and_lie_in_the_domain():
    def false(x):
        return Le(x, 1)

    assert verdict(false, x=Span(0, 3), counter_example={"x": 2}).as_expected
    assert not verdict(false, x=Span(0, 3), counter_example={"x": 0.5}).as_expected
    with pytest.raises(ValueError, match="outside the domain"):
        verdict(false, x=Span(0, 3), counter_example={"x": 4})


def test_a_monotonicity_is_broken_only_by_a_later_point_of_its_range():
    def rises(x):
        return Increasing(x * x, "x")

    assert verdict(rises, x=Span(-2, 2), counter_example={"x": -2, "next": 0}).as_expected
    for second in ({"next": 0}, {"next": 3}, {}):
        with pytest.raises(ValueError, match='needs a "next" x'):
            verdict(rises, x=Span(-2, 2), counter_example={"x": 1, **second})


@pytest.mark.parametrize("committed", ["0.01", "500"])
def test_the_search_finds_known_constants_from_either_side(committed):
    upper, lower = Upper("C", committed), Lower("c", committed)
    claim = declare(lambda x, C: Le(x, C), x=Span(2, 7), C=upper)
    assert float(search(claim, CAUCHY, upper).best) == pytest.approx(7, rel=2e-3)
    claim = declare(lambda x, c: Le(c, x), x=Span(2, 7), c=lower)
    assert float(search(claim, CAUCHY, lower).best) == pytest.approx(2, rel=2e-3)


def test_the_search_finds_a_deep_onset():
    onset = Onset("ω₀", "1e-20000")
    claim = declare(lambda m, w: Le(w, m.num("1e-12597")), w=Weight(onset))
    assert search(claim, CAUCHY, onset).best.endswith(("e-12597", "e-12598"))
    assert search(replace(claim, function=lambda w: Le(w, 2)), CAUCHY, onset).at_limit
    assert not search(replace(claim, function=lambda w: Le(2, w)), CAUCHY, onset).best


@pytest.mark.parametrize(
    ("bound", "status"), [(0.14, "holds"), (0.11, "undecided"), (0.06, "fails")]
)
def test_a_simulated_claim_compares_confidence_limits(bound, status):
    @Result("X", "a test").cases("claim", "one case")
    def claim():
        yield {"n": 1000}, Le(Estimate.proportion(100, 1000), bound)

    found = judge(claim, models(CAUCHY))
    assert (found.status, found.evidence) == (status, "simulated")


def test_seeing_nothing_does_not_prove_a_tiny_bound():
    assert Estimate.mean(0, 0, 1000).high == pytest.approx(Estimate.proportion(0, 1000).high)
    assert Estimate.proportion(0, 1000).high == pytest.approx(1 - 1e-4**0.001)

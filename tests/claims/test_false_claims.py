"""Ways in which a false claim might pass, or a true verdict might say too much."""

import pytest

from ebmt.claims import (
    INF,
    Estimate,
    Formula,
    Le,
    Lower,
    Reduction,
    Result,
    Size,
    Span,
    Upper,
    Weight,
)
from ebmt.claims.engine import BACKENDS
from ebmt.report import best_constants, check
from ebmt.slabs import CAUCHY, LAPLACE, Laplace


def mine(function, slab=CAUCHY, **declaration):
    result = Result("mine", "A test")
    result.claim("it", slabs=(slab,), **declaration)(function)
    return result


def verdict(function, backend="fast", **declaration):
    (found,) = check(mine(function, **declaration), backend).verdicts
    return found


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_gap_of_the_wrong_sign_does_not_reverse_s11(backend):
    def reverse(m, w):
        return Le(m.zeta(w), m.xi(w), gap=m.zeta_minus_xi(w))

    assert verdict(reverse, backend, w=Weight("1e-60", low="1e-300")).status == "fails"
    assert verdict(reverse, w=Weight("1e-999")).status == "undecided"


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_gap_that_is_right_only_at_some_points_is_ignored(backend):
    def cubic(m, x):
        return Le(100 * x * (x - 1) * (x - 2), 1, gap=m.num(1))

    assert verdict(cubic, backend, x=Span(0, 2)).status == "fails"


@pytest.mark.parametrize("backend", ["fast", "reference"])
@pytest.mark.parametrize("power", [0, 1, 20])
def test_a_reason_for_ties_does_not_cover_a_region(backend, power):
    def false_below_1e_30(m, w):
        return Le(1, 1 + w**power * (w - m.num("1e-30")))

    assert verdict(false_below_1e_30, backend, w=Weight(), ties="they meet").status != "holds"


def test_a_region_of_ties_is_taken_out_of_the_verdict():
    region = Formula("w ≤ 1e-6", lambda m, w: m.num("1e-6") - w)
    found = verdict(lambda w: Le(1, 1 + w), w=Weight(), ties=region)
    assert found.status == "holds"
    assert found.domain == "w in (0, 1] cut at 1e-100000, but for ties where w ≤ 1e-6"
    assert verdict(lambda w: Le(1, 1 + w**20), w=Weight(), ties=region).status == "holds"
    assert verdict(lambda w: Le(1, 1 + w**999), w=Weight(), ties=region).status == "undecided"


@pytest.mark.parametrize("second", ["1", "9"])
def test_two_witnesses_cannot_share_a_symbol(second):
    with pytest.raises(ValueError, match="two witnesses have the symbol C"):
        mine(lambda x, a, b: Le(a * x, b), x=Span(0, 2), a=Upper("C", "1"), b=Upper("C", second))
    with pytest.raises(ValueError, match="two witnesses have the symbol C"):
        mine(lambda x, a: Le(x, a), x=Span(0, Lower("C", second)), a=Upper("C", "1"))


def test_a_variable_does_not_shadow_a_witness():
    assert verdict(lambda y: Le(y, 2), K=Span(0, 1), y=Span(0, Lower("K", "5"))).status == "fails"


def test_a_witness_serves_only_its_own_slab():
    C = Upper("C", cauchy="1", laplace="2", others={Laplace(3): 4})
    assert [C.value(slab) for slab in (CAUCHY, LAPLACE, Laplace(3))] == ["1", "2", "4"]
    with pytest.raises(ValueError, match=r"no value for the Laplace\(2\) slab"):
        check(mine(lambda C: Le(0, C), Laplace(2), C=C))
    assert Upper("C", laplace="2", every="5").value(Laplace(2)) == "5"


def test_a_repeated_name_is_an_error_in_the_book_and_a_warning_elsewhere():
    def first():
        return Le(2, 1)

    def second():
        return Le(1, 2)

    in_book, own = Result("X", "A test", page="tools/x"), Result("mine", "A test")
    for result in (in_book, own):
        result.claim("it")(first)
    with pytest.raises(ValueError, match="already has a claim named 'it'"):
        in_book.claim("it")(second)
    with pytest.warns(UserWarning, match="already has a claim named 'it'"):
        own.claim("it")(second)


@pytest.mark.filterwarnings("error")
def test_running_a_cell_again_replaces_its_claim():
    result = Result("mine", "A test")
    for bound in (0, 2):

        @result.claim("it")
        def it(bound=bound):
            return Le(1, bound)

    assert [claim.function for claim in result.claims] == [it.function]


@pytest.mark.parametrize("evidence", ["certified", "proved", "exact"])
def test_floats_cannot_call_themselves_a_proof(evidence):
    with pytest.raises(ValueError, match="evidence must be"):
        Result("mine", "A test").cases("it", "one case", evidence=evidence)


@pytest.mark.parametrize(("bound", "status"), [(3, "holds"), (2.05, "undecided"), (1, "fails")])
def test_a_computed_claim_counts_its_error(bound, status):
    result = Result("mine", "A test")
    declare = result.cases("it", "one case", evidence="computed")
    declare(lambda: [({}, Le(Estimate.within(2, 0.1), bound))])
    assert {(v.status, v.evidence) for v in check(result).verdicts} == {(status, "computed")}
    declare(lambda: [({}, Le(2, bound))])
    with pytest.raises(ValueError, match=r"Estimate\.within"):
        check(result)


def test_a_report_is_true_only_if_all_is_as_expected():
    assert check(mine(lambda x: Le(x, 2), x=Span(0, 1)))
    assert not check(mine(lambda x: Le(x, 2), x=Span(0, 3)))
    assert not check(mine(lambda x: Le(x, x), x=Span(0, 3)))
    assert not check(Result("mine", "No claims"))


def test_and_does_not_drop_a_relation():
    with pytest.raises(ValueError, match="one claim for each"):
        verdict(lambda x: Le(2, x) and Le(x, 2), x=Span(0, 1))


def test_a_box_does_not_hide_a_failure_beyond_it():
    found = verdict(lambda x: Le(x, 2), "certified", x=Span(0, 3), certify={"x": (0, 1)})
    assert found.status == "fails"


def test_a_sampled_verdict_states_its_cuts():
    found = verdict(lambda x, n: Le(0, n + x * x), x=Span(-INF, INF), n=Size(3, INF))
    assert found.domain == "x in (−∞, ∞) cut at -1000 and 1000, n in [3, ∞) cut at 1e100000"
    assert found.note == "first grid 41 × 41"


def reduced(bound, premise_bound, **premise):
    result = Result("mine", "A test")
    step = result.claim("step", slabs=(CAUCHY,), step=True, x=Span(1, 2), **premise)(
        lambda m, x: Le(m.g(x), premise_bound)
    )
    by = Reduction("g decreases", step)
    result.claim("it", slabs=(CAUCHY,), x=Span(1, INF), by=by)(lambda m, x: Le(m.g(x), bound))
    return check(result, "certified").verdicts[1]


def test_a_reduction_is_no_stronger_than_its_premise():
    found = reduced(0.25, 0.25)
    assert (found.status, found.evidence, found.domain) == ("holds", "proved", "x in [1, ∞)")
    assert reduced(0.25, 0.125).status == "undecided"
    assert reduced(0.125, 0.25).status == "fails"


def test_a_users_wrong_step_is_still_refuted():
    premise = mine(lambda x: Le(0, x + 1), x=Span(0, 1)).claims[0]
    found = verdict(lambda x: Le(x, 2000), "certified", x=Span(0, INF), by=Reduction("so", premise))
    assert found.status == "fails"


def test_a_step_that_stands_is_named():
    premise = mine(lambda m, x: Le(m.phi(x), 0.5), x=Span(0, INF)).claims[0]
    by = Reduction("it depends on x + y", premise)
    ranges = {"x": Span(0, INF), "y": Span(0, INF), "certify": {"x": (0, 1), "y": (0, 1)}}
    found = verdict(lambda m, x, y: Le(m.phi(x + y), 0.5), "certified", by=by, **ranges)
    assert found.evidence == "proved"
    assert found.note.startswith("by a step of yours, which is not checked: it depends on x + y")


def test_an_end_is_shown_with_all_its_digits():
    assert verdict(lambda x: Le(x, 2), x=Span(0, 0.9999999)).domain == "x in [0, 0.9999999]"


def best(function, slab, **declaration):
    ((found,),) = best_constants([mine(function, slab, **declaration)])
    return found


def test_the_search_says_when_no_constant_may_exist():
    def chi_bound(m, u, C):
        return Le(m.chi(u) ** 2, C - 2 * m.log(u))

    def zeta_bound(m, u, C):
        return Le(m.zeta(u) ** 2, C - 2 * m.log(u))

    declaration = {"u": Weight("0.5"), "C": Upper("C", every="5")}
    assert best(chi_bound, LAPLACE, **declaration).growing  # like √log(1/u)
    assert best(zeta_bound, CAUCHY, **declaration).growing  # like log log(1/u)
    assert "still growing at the cut" in repr(
        check(mine(chi_bound, LAPLACE, **declaration)).constants()
    )
    falling = best(lambda m, x, c: Le(c, 1 / m.log(x)), CAUCHY, x=Span(2, INF), c=Lower("c", "1"))
    assert falling.growing


@pytest.mark.parametrize("power", [0.5, 1, 2])
def test_a_constant_that_settles_is_not_called_growing(power):
    found = best(lambda x, C: Le(1 - 1 / x**power, C), CAUCHY, x=Span(1, INF), C=Upper("C", "2"))
    assert found.best
    assert not found.growing

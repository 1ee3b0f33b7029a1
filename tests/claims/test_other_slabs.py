"""Claims under a slab that their declarations give no witnesses for."""

import pytest

from ebmt.claims import INF, Le, Lower, Onset, Result, Span, Upper, Weight
from ebmt.report import best_constants, check
from ebmt.slabs import CAUCHY, LAPLACE, CustomSlab, Laplace
from tests.slabs.examples import custom


def under(slab, function, **declaration):
    result = Result("mine", "A test")
    result.claim("it", **declaration)(function)
    (found,) = check(result, slab=slab).verdicts
    return found


@pytest.mark.parametrize("a", [0.01, 3, 500])
def test_constants_are_found_close_to_the_best(a):
    def between(m, x, c, C):
        return Le(c * m.maximum(x * m.Lambda / C, 1 / m.Lambda), 1)

    upper = under(Laplace(a), lambda m, x, C: Le(x * m.Lambda, C), x=Span(0, 2), C=Upper("C", "3"))
    assert (upper.status, upper.slab) == ("holds", str(Laplace(a)))
    assert 2 * a < float(upper.witnesses["C"]) < 2.5 * a
    both = under(Laplace(a), between, x=Span(0, 2), c=Lower("c", "1"), C=Upper("C", "3"))
    assert both.status == "holds"


def test_an_onset_beyond_the_cut_moves_the_cut():
    def late(m, w):
        return Le(w, m.exp(-200_000 * m.Lambda))

    found = under(Laplace(4), late, w=Weight(Onset("ω₀", "0.1", "0.1")))
    assert found.status == "holds"
    onset, cut = (int(text.split("e-")[-1]) for text in (found.witnesses["ω₀"], found.domain))
    assert 347_435 < onset < 400_000
    assert cut > 3 * onset


def test_no_witness_rescues_a_false_claim():
    C = Upper("C", every="1")
    assert under(Laplace(2), lambda m, C: Le(m.Lambda, C), C=C).status == "fails"
    never = under(Laplace(2), lambda w: Le(2, w), w=Weight(Onset("ω₀", "0.1")))
    assert (never.status, "found no witnesses" in never.note) == ("fails", True)


def test_a_constant_that_only_the_cut_bounds_is_no_witness():
    found = under(Laplace(2), lambda m, x, C: Le(m.log(x), C), x=Span(1, INF), C=Upper("C", "9"))
    assert found.status == "fails"
    assert "no C seems to exist" in found.note


def test_the_papers_slabs_keep_their_witnesses():
    both = check("S-14").verdicts
    for slab in (CAUCHY, LAPLACE):
        assert check("S-14", slab=slab).verdicts == [v for v in both if v.slab == str(slab)]


@pytest.mark.parametrize("name", ["S-12", "S-15", "S-23", "A46"])
def test_a_lemma_holds_under_another_rate(name):
    report = check(name, slab=Laplace(2))
    assert report, report
    assert {verdict.slab for verdict in report.verdicts} == {"Laplace(2)"}


def test_the_search_runs_under_another_rate():
    # Far out, Ḡ/g is 1/a.
    lower = next(b for b in best_constants(["A46"], slab=Laplace(0.25))[0] if b.witness.bolder > 0)
    assert float(lower.best) == pytest.approx(4, rel=0.005)


def test_a_misprint_may_be_true_under_another_slab():
    def printed(slab):
        return next(v for v in check("S-38", slab=slab).verdicts if "as printed" in v.name)

    assert (printed(Laplace(0.25)).status, printed(Laplace(0.25)).expected) == ("fails", "fails")
    assert (printed(Laplace(2)).status, printed(Laplace(2)).expected) == ("holds", "holds")


def test_a_result_that_is_about_other_slabs_is_refused():
    with pytest.raises(ValueError, match=r"R1 .* Laplace\(0.5\) alone"):
        check("R1", slab=CAUCHY)
    with pytest.raises(ValueError, match="slab must be"):
        check("S-11", slab="laplace")


@pytest.mark.parametrize("name", ["Cauchy", "stretched"])
def test_a_lemma_holds_under_a_custom_slab(name):
    for result in ("A46", "S-11", "S-13"):
        report = check(result, slab=custom(name))
        assert report, report
        assert not report.caution


def test_a_normal_slab_breaks_its_assumptions():
    normal = custom("normal")
    for name in ("A45", "A46", "A50", "A51"):
        assert check(name, slab=normal).verdicts[0].status == "fails"
    report = check("A47", slab=normal)
    assert report
    assert "breaks the assumptions A45, A46" in repr(report)
    found = under(normal, lambda m, x: Le(x, m.Lambda), x=Span(0, 1))
    assert (found.status, "has none" in found.note) == ("undecided", True)


def test_a_wrong_kappa_is_seen_by_the_search_too():
    wrong = CustomSlab(lambda m, x: -m.log1p(x * x), kappa=1.5)
    far, *sampled = check("A46", slab=wrong).verdicts
    assert (far.status, "κ = 2" in far.note) == ("fails", True)
    assert any(v.status == "fails" and "no C seems to exist" in v.note for v in sampled)


def test_floats_alone_say_what_they_could_not_decide():
    found = under(custom("Cauchy"), lambda m, w: Le(m.zeta(w), m.zeta(w) + w), w=Weight())
    assert found.domain.endswith("points too close to call")
    tied = under(custom("Cauchy"), lambda m, w: Le(m.zeta(w), m.zeta(w)), w=Weight())
    assert tied.status == "undecided"


def test_cases_for_listed_slabs_are_not_carried_to_their_family():
    result = Result("mine", "A test")
    result.cases("it", "one case", evidence="sampled", slabs=(LAPLACE,))(lambda: [({}, Le(1, 2))])
    assert result.is_about(LAPLACE)
    assert not result.is_about(Laplace(2))


def test_an_onset_keeps_out_sides_that_are_equal():
    def equal_at_first(m, w):
        return Le(1, 1 + m.maximum(m.num("0.01") - w, m.num(0)))

    found = under(Laplace(2), equal_at_first, w=Weight(Onset("ω₀", "0.5")))
    assert found.status == "holds"
    assert 0.005 < float(found.witnesses["ω₀"]) < 0.01


def test_a_slab_that_leaves_no_case_is_undecided():
    result = Result("mine", "A test")
    declare = result.cases("it", "gentle slabs", evidence="sampled")
    declare(lambda slab: [({}, Le(1, 2))] * (slab.Lambda < 2))
    assert check(result)
    assert [v.status for v in check(result, slab=Laplace(4)).verdicts] == ["undecided"]

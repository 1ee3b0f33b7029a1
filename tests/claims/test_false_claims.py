"""Claims that are false only where the sampler does not look. No proof of one may be reported."""

import pytest

from ebmt import QuasiCauchy
from ebmt.claims import INF, Among, Cut, Decades, Eq, Le, Level, Reduction, Result, Span
from ebmt.claims.engine import PROOFS, verdict


def declare(function, **options):
    return Result("false", "A false claim").claim("the claim", **options)(function)


def strongest(claim):
    return verdict(claim, QuasiCauchy(), "certified")


def is_proved(claim):
    found = strongest(claim)
    return found.status == "holds" and found.evidence in PROOFS


@pytest.mark.parametrize(
    ("range_", "function"),
    [
        (Span(Cut("1e-300"), 1), lambda x: Le(0, x)),
        (Span(0, Cut("1")), lambda x: Le(x, 2)),
        (Decades(Cut("1"), 10), lambda x: Le(1, 2 * x)),
    ],
)
def test_a_cut_is_no_end_of_the_domain(range_, function):
    assert is_proved(declare(function, x=range_.closed()))
    assert not is_proved(declare(function, x=range_))


def test_a_proof_does_not_outlive_a_value_that_the_claim_reads():
    weights = [0]
    claim = declare(lambda x: Le(weights[-1] * x * x, 1 + x), x=Span(0, INF))
    assert is_proved(claim)
    weights.append(2.0**-20)
    assert strongest(claim).status == "fails"


def test_a_listed_float_is_the_decimal_that_is_shown():
    claim = declare(lambda m, x: Le(m.num("0.1") + m.num("1e-20"), x), x=Among(0.1))
    assert not is_proved(claim)


def test_the_stated_domain_is_not_rounded_outwards():
    found = strongest(declare(lambda m, x: Le(x, m.num("0.99999995")), x=Span(-INF, 0.9999999)))
    assert (found.evidence, found.domain) == ("proved", "x in (−∞, 0.9999999]")


def test_algebra_does_not_vouch_for_a_side_that_is_undefined_far_out():
    found = strongest(declare(lambda m, x: Eq(m.sqrt(2000 - x) ** 2, 2000 - x), x=Span(0, INF)))
    assert "defined" in f"{found.domain} {found.note}"


def test_a_gap_is_not_trusted_outside_the_domain_of_its_proof():
    def dented(m, x):
        dent = 100 * m.maximum(-x, m.num(0)) * (x + 1)
        return Le(m.log(x + 7) + dent, 7, gap=7 - m.log(x + 7))

    assert is_proved(declare(dented, x=Span(0, 10)))
    assert not is_proved(declare(dented, x=Span(0, 10), certify={"x": (-1, None)}))


def test_a_step_by_hand_does_not_outweigh_a_refutation():
    premise = declare(lambda x: Le(0, x + 1), x=Span(0, 1))
    claim = declare(lambda x: Le(x, 2000), x=Span(0, INF), by=Reduction("a slip", premise))
    assert strongest(claim).status == "fails"


def test_a_level_is_not_refuted_beyond_one():
    claim = declare(lambda m, t: Le(m.exp(t), 3), t=Level("0.1", Cut("0.999")))
    assert strongest(claim).status != "fails"

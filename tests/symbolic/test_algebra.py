"""Computer algebra as a prover: it proves the book's identities and gaps, and nothing false."""

import random
import subprocess
import sys
from dataclasses import replace

import pytest

from ebmt import lemmas
from ebmt.claims import (
    INF,
    Among,
    Claim,
    Cut,
    Decades,
    Decreasing,
    Eq,
    Formula,
    Increasing,
    Le,
    Result,
    Span,
    Weight,
)
from ebmt.claims.algebra import Statement, prove_gap, prove_identity, prove_sign
from ebmt.claims.judge import models
from ebmt.claims.rehearsal import rehearse
from ebmt.claims.sampler import sample
from ebmt.lemmas.integrals import to_infinity
from ebmt.slabs import CAUCHY, LAPLACE, Laplace

LINE = Span(-INF, INF)
DECLARED = [
    pytest.param(claim, claim.slabs[0], id=f"{result.id}-{claim.function.__name__}")
    for result in lemmas.results().values()
    for claim in result.claims
    if isinstance(claim, Claim)
]
IDENTITIES = [p for p in DECLARED if isinstance(rehearse(*p.values), Eq) and not p.values[0].by]
GAPS = [p for p in DECLARED if getattr(rehearse(*p.values), "gap", None) is not None]
NUDGE = 2.0**-200  # far below what any sampler sees


def declare(function, **ranges):
    return Result("mine", "").claim("it", **ranges)(function)


@pytest.mark.parametrize(("claim", "slab"), IDENTITIES)
def test_identity_is_proved_and_its_neighbour_is_not(claim, slab):
    assert prove_identity(claim, slab)
    assert not prove_identity(replace(claim, twist=lambda r: Eq(r.left + NUDGE, r.right)), slab)


@pytest.mark.parametrize(("claim", "slab"), GAPS)
def test_gap_is_proved_and_its_neighbour_is_not(claim, slab):
    assert prove_gap(claim, slab)
    assert not prove_gap(replace(claim, twist=lambda r: replace(r, gap=r.gap + NUDGE)), slab)


@pytest.mark.parametrize(("claim", "slab"), DECLARED)
def test_every_claim_can_be_written_in_symbols(claim, slab):
    assert Statement.of(claim, slab).relation.kind == rehearse(claim, slab).kind


def test_the_papers_functions_stay_named():
    claim = declare(lambda m, w: Le(m.chi(w), m.zeta(w) / 4), w=Weight())
    relation = Statement.of(claim, CAUCHY).relation
    assert (str(relation.left), str(relation.right)) == ("chi(w)", "zeta(w)/4")


@pytest.mark.parametrize(
    "function",
    [
        lambda m, x: Le(m.zeta(x), m.xi(x), gap=m.zeta_minus_xi(x)),
        lambda m, x: Le(100 * x * (x - 1) * (x - 2), 1, gap=m.num(1)),
        lambda m, x: Le(m.exp(-(((x - 0.5) * 10**9) ** 2)), 0.5, gap=m.num(0.5)),
        lambda m, x: Le(x + 2.0**-60 + 1 - 1, x, gap=m.num(0)),
    ],
)
def test_false_gap(function):
    assert not prove_gap(declare(function, x=Weight()), CAUCHY)


@pytest.mark.parametrize(
    ("function", "true_on", "false_on"),
    [
        (lambda x: Eq(abs(x), x), Span(0, 1), Span("-1e-300", 1)),
        (lambda m, x: Eq(m.sqrt(x * x), x), Span(0, INF), LINE),
        (lambda m, x: Eq(m.minimum(x, m.num(1)), x), Weight(), Span(0, "1.000001")),
        (lambda m, x: Eq(m.maximum(x, m.num(1)), x), Span(1, 2), Span("0.999999", 2)),
        (lambda m, x: Eq(m.g_minus(abs(x)), m.g_minus(x)), Span(0, 1), LINE),
        (lambda x: Eq(abs(1 - x), 1 - x), Span(0, 1), Span(0, Cut("1"))),
        (lambda x: Eq(abs(x), x), Span(2, 3), Span(Cut("2"), 3)),
        (lambda m, x: Eq(m.maximum(x**1001, m.num(0)), x**1001), Span(0, 1), LINE),
        (lambda x: Eq(x * x, x), Among(0, 1), Among(0, "0.2", "0.5", "0.7", 1)),
        (lambda m, x: Eq(m.integral(abs, m.num(0), x), x * x / 2), Span(0, 1), LINE),
        (lambda x: Eq(abs(2 - x), 2 - x), Weight(), Weight(Formula("3", lambda m: m.num(3)))),
    ],
)
def test_an_identity_is_proved_only_where_it_is_true(function, true_on, false_on):
    assert prove_identity(declare(function, x=true_on), LAPLACE)
    assert not prove_identity(declare(function, x=false_on), LAPLACE)


def test_a_proof_says_which_slabs_it_covers():
    general = declare(lambda m, x: Eq(m.G_bar(x) + m.G_bar(-x), 1), x=LINE)
    assert prove_identity(general, CAUCHY).note.count("for every slab")
    special = declare(lambda m, x: Eq(m.G_bar(x), m.Phi_bar(x) + x * m.g(x)), x=LINE)
    assert prove_identity(special, CAUCHY).note.count("for the quasi-Cauchy slab")
    assert not prove_identity(special, Laplace(2))


def test_a_divergent_integral_has_no_value():
    def growing(m):
        return Eq(to_infinity(m, m.exp, m.num(0), m.num(1)), -1)

    assert not prove_identity(declare(growing), CAUCHY)


@pytest.mark.parametrize(
    ("function", "true_on", "false_on"),
    [
        (lambda x: Le(1, 2 * x), Decades(1, 10), Decades(Cut("1"), 10)),
        (lambda m, x: Le(m.num("0.1") + m.num("1e-20"), x), Among(0.2), Among(0.1)),
        (lambda x: Le(x * x, x), Weight(), Span(0, 2)),
        (lambda m, x: Le(0, x * m.g(x)), Span(0, INF), LINE),
        (lambda x: Decreasing(1 / x, "x"), Span(1, 2), Span(-1, 1)),
        (lambda x: Decreasing(1 / (x - 2), "x"), Weight(), Span(0, 3)),
        (lambda x: Increasing(x * x, "x"), Span(0, 1), LINE),
    ],
)
def test_a_sign_is_proved_only_where_it_is_true(function, true_on, false_on):
    assert prove_sign(declare(function, x=true_on), CAUCHY)
    assert not prove_sign(declare(function, x=false_on), CAUCHY)


def test_a_proof_is_not_kept_when_a_global_changes():
    factor = 0
    claim = declare(lambda x: Le(factor * x * x, 1 + x), x=Span(0, INF))
    assert prove_sign(claim, CAUCHY)
    factor = 2.0**-20
    assert not prove_sign(claim, CAUCHY)


def random_formula(generator, depth):
    if depth == 0:
        return generator.choice(["x", "-x", "w", "(1 - w)", "m.num(2)", "m.zeta(w)", "m.chi(w)"])
    shapes = ["({} + {})", "({} - {})", "({} * {})", "m.minimum({}, {})", "m.maximum({}, {})"]
    shapes += ["abs({})", "m.g({})", "m.G_bar({})", "m.Phi_bar({})", "m.g_minus({})", "m.beta({})"]
    parts = (random_formula(generator, generator.randrange(depth)) for _ in range(2))
    return generator.choice(shapes).format(*parts)


def test_random_claims_that_are_proved_survive_sampling():
    generator, proved = random.Random(0), 0
    for _ in range(60):
        text = f"Le(0, {random_formula(generator, 2)})"
        function = eval(f"lambda m, x, w: {text}")
        claim = declare(function, x=Span(-3, 3), w=Weight(low="1e-9"), points=81)
        if prove_sign(claim, LAPLACE):
            proved += 1
            assert not sample(claim, models(LAPLACE).fast).refuted, text
    assert 10 <= proved <= 50


@pytest.mark.parametrize(
    "function",
    [
        lambda x: Eq((x + 1) ** 10**9, x),
        lambda m, x: Eq(m.num(2) ** 10**12, x),
        lambda m, x: Eq(m.g(m.exp(10**9 * x) + m.exp(x)), 1),
        lambda m, x: Eq((m.g(x) + m.G_bar(x) + m.gamma(x) + m.phi(x) + x + 1) ** 60, 1),
        lambda x: Eq(x if x == 0 else -x, x),
    ],
)
def test_what_algebra_cannot_handle_is_refused(function):
    assert not prove_identity(declare(function, x=LINE), CAUCHY)


def test_declarations_load_without_sympy():
    code = "import sys, ebmt.lemmas as l; l.results(); sys.exit('sympy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)

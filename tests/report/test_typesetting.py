"""A claim as mathematics, and the explicit version of a result."""

import re

import pytest

from ebmt import lemmas
from ebmt.claims import (
    INF,
    Among,
    Claim,
    Decreasing,
    Eq,
    Formula,
    Le,
    Onset,
    Result,
    Size,
    Span,
    Tends,
    Upper,
    Weight,
)
from ebmt.report import check, verify
from ebmt.report.statements import Typeset
from ebmt.slabs import CAUCHY, LAPLACE


def typeset(function, name="it", slab=CAUCHY, **declaration):
    ranges = declaration or dict.fromkeys("abc", Span(1, 2))
    return Typeset.of(Result("mine", "A test").claim(name, **ranges)(function), slab)


@pytest.mark.parametrize(
    ("side", "text"),
    [
        (lambda m, a, b, c: a - (b - c), "a - (b - c)"),
        (lambda m, a, b, c: a - (b + c), "a - (b + c)"),
        (lambda m, a, b, c: a + (-b - c), "a - b - c"),
        (lambda m, a, b, c: a - -b, "a - (-b)"),
        (lambda m, a, b, c: -(a + b) * c, "-(a + b)c"),
        (lambda m, a, b, c: a * -b, "a(-b)"),
        (lambda m, a, b, c: (-a) ** 2, "(-a)^{2}"),
        (lambda m, a, b, c: -(a**2), "-a^{2}"),
        (lambda m, a, b, c: (a**b) ** c, "(a^{b})^{c}"),
        (lambda m, a, b, c: (a * b) ** c, "(ab)^{c}"),
        (lambda m, a, b, c: a ** (1 / (b * c)), "a^{1/(bc)}"),
        (lambda m, a, b, c: a ** (m.log(b) / c), r"a^{(\log b)/c}"),
        (lambda m, a, b, c: a / b / c, r"\frac{a}{bc}"),
        (lambda m, a, b, c: c * (a / b) / b, r"c\frac{a}{b^{2}}"),
        (lambda m, a, b, c: a / (b / c), r"\frac{ac}{b}"),
        (lambda m, a, b, c: m.log(a) * b, r"\log a \cdot b"),
        (lambda m, a, b, c: m.log(a) ** 2, r"(\log a)^{2}"),
        (lambda m, a, b, c: -m.log(a), r"\log(1/a)"),
        (lambda m, a, b, c: m.num(2) * 3, r"2 \cdot 3"),
        (lambda m, a, b, c: a * m.num("0.999999999"), "a(1 - 10^{-9})"),
        (lambda m, a, b, c: m.num("2.50e-12597") ** a, r"(2.5 \cdot 10^{-12597})^{a}"),
        (lambda m, a, b, c: m.num("1.2e10") + 100, r"1.2 \cdot 10^{10} + 100"),
        (lambda m, a, b, c: m.num("10e20") + 0.1, "10^{21} + 0.1"),
        (lambda m, a, b, c: a ** (m.slab.kappa - 1), r"a^{\kappa - 1}"),
        (lambda m, a, b, c: m.integral(lambda u: u + a, b, c), r"\int_{b}^{c} (u + a)du"),
    ],
)
def test_brackets_keep_the_meaning(side, text):
    (found,) = typeset(lambda m, a, b, c: Eq(side(m, a, b, c), 0)).formula()
    assert found.replace(r"\,", "") == f"{text} = 0"


def test_each_kind_of_relation():
    assert typeset(lambda a, b: Le(a, b)).formula() == [r"a \le b"]
    assert typeset(lambda a, b: Le(a, b), "b ≥ a, for c ≤ 2").formula() == [r"b \ge a"]
    assert typeset(lambda a, b: Le(a, b), "a bound, for c ≥ 1").formula() == [r"a \le b"]
    assert typeset(lambda a: Decreasing(a, "a")).formula() == [r"a \text{ decreases with } a"]
    assert typeset(lambda a, b, c: Tends(a, 1, b, c)).formula() == [r"\lvert a - 1\rvert  \le c\,b"]


def test_a_claim_that_asks_for_its_slab_is_typeset_for_that_slab():
    def bound(m, a):
        return Le(a, 2 if m.slab == CAUCHY else 3)

    assert typeset(bound).formula() == [r"a \le 2"]
    assert typeset(bound, slab=LAPLACE).formula() == [r"a \le 3"]


def test_quantifiers_come_from_the_ranges():
    found = typeset(
        lambda w: Le(w, 1),
        w=Weight(Onset("ω₀", "0.1")),
        mu=Span(-INF, INF),
        n_per_s=Size(Formula("1/w", lambda w: 1 / w), INF),
        eps=Among("0.1"),
        given=Formula("μ ≥ w", lambda mu, w: mu - w),
    )
    assert found.quantifiers() == (
        r"for all $w \le \omega_{0}$, all $\mu$, all $n/s \ge 1/w$ and $\varepsilon = 0.1$ "
        r"such that $\mu \ge w$"
    )


@pytest.mark.parametrize("result", lemmas.results().values(), ids=lemmas.results())
def test_every_claim_of_the_paper_is_typeset(result):
    for claim in result.claims:
        for slab in claim.slabs if isinstance(claim, Claim) else ():
            found = Typeset.of(claim, slab)
            text = " ".join([found.quantifiers(), *found.formula()])
            assert text.isascii()
            assert text.count("{") == text.count("}")
            assert text.count(r"\left") == text.count(r"\right")
            assert not re.search(r"#|\+ -|- -|\\mathit", text), text


def bound_on_zeta(C, **more):
    mine = Result("mine", "A test")
    ranges = {"w": Weight(Onset("ω₀", "0.01", "0.001")), "C": Upper("C", every=C)}
    mine.claim("it", **ranges, **more)(lambda m, w, C: Le(m.zeta(w) ** 2, -C * m.log(w)))
    return mine


def test_the_explicit_version_says_no_more_than_the_verdicts():
    sampled = check(bound_on_zeta("3.25")).explicit().latex()
    assert r"Laplace(0.5): for all $w \le 0.001$, with $C = 3.25$. Sampled, not proved." in sampled
    proved = verify(bound_on_zeta("3.25", certify={})).explicit().latex()
    assert r"quasi-Cauchy: for all $w \le 0.01$, with $C = 3.25$. Proved." in proved
    partly_false = check(bound_on_zeta("3")).explicit().latex()
    assert "Laplace" in partly_false
    assert "Cauchy" not in partly_false


def test_a_certificate_on_a_box_is_cited_with_its_box():
    mine = Result("mine", "A test")
    ranges = {"x": Span(0, INF), "y": Span(0, INF), "certify": {"x": (None, 2), "y": (None, 3)}}
    mine.claim("it", **ranges)(lambda m, x, y: Le(m.phi(x + y), 0.5))
    cited = r"Certified for all $x \in [0, 2]$ and all $y \in [0, 3]$, and sampled beyond."
    assert cited in verify(mine).explicit().latex()


def test_a_report_shows_the_claim_its_evidence_and_its_source():
    html = verify("S-11")._repr_html_()
    assert r"\[\chi(w) \le \xi(w)\]" in html
    assert 'href="../start/evidence.html#evidence-proved"' in html
    assert "return Le(m.chi(w), m.xi(w))" in html


def test_sides_are_given_in_the_order_written():
    mine = Result("mine", "A test")
    mine.claim("x ≥ 2", x=Among(1))(lambda x: Le(2, x))
    assert check(mine).verdicts[0].note.startswith("left 1.0, right 2.0")


def test_a_users_text_stays_text():
    mine = Result("<i>", "A test")
    C = Upper(r"\href{<i>}$", every="2")
    mine.claim("<i> w^c $x$ 100%", x=Span(0, 1), C=C)(lambda x, C: Le(x, C))
    mine.cases("<i> & $", "<i>_#", evidence="sampled")(lambda: [({}, Le(1, 2))])
    report = check(mine)
    for shown in (report, report.explicit(), report.constants()):
        assert "<i>" not in shown._repr_html_()
    assert "w<sup>c</sup>" in report._repr_html_()
    assert r"\href" not in report.explicit().latex()
    assert r"\textless{}i\textgreater{} \& \$" in report.explicit().latex()


def test_the_constants_lead_with_values_that_hold_together():
    (row,) = check(bound_on_zeta("3")).constants().rows
    assert row[1].text == "C = 3, ω₀ = 0.01 (fails)"
    assert row[2].text == "C = 3, ω₀ = 0.001"
    assert row[2].detail.startswith("best seen, moving one alone: C = 2.7")


def test_a_citation_names_a_step_by_hand():
    assert (
        "$C = 4.6$. Proved, with a step by hand." in check("S-26", "certified").explicit().latex()
    )

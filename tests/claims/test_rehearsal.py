"""Each usual slip in a declaration gets an error that says what to write."""

import math

import numpy as np
import pytest

import ebmt
from ebmt.claims import Decades, Formula, Increasing, Le, Level, Result, Size, Span, Upper, Weight
from ebmt.claims.engine import BACKENDS
from ebmt.report import best_constants, check


def mine(function, **declaration):
    result = Result("mine", "A test")
    result.claim("it", **declaration)(function)
    return result


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("function", "advice"),
    [
        (lambda w: Le(np.log(w), 1), "for np.log(x) write m.log(x)"),
        (lambda w: Le(np.abs(w), 1), "write abs(x)"),
        (lambda w: Le(math.log(w), 1), "m.log(x) for math.log(x)"),
        (lambda m, w: m.chi(w) <= m.xi(w), "Return Le(a, b) for a <= b"),
        (lambda m, w: Le(max(w, 0.5), 1), "m.maximum"),
        (lambda m, w: Le(w if w else 0, 1), "cannot compare or branch"),
        (lambda m, w: Le(ebmt.chi(w), m.xi(w)), "m.chi(...) for ebmt.chi(...)"),
        (lambda m, w: Le(ebmt.m_tilde(w), 1), "m.m_tilde(...) for ebmt.m_tilde(...)"),
        (lambda m, w: Le(m.zetta(w), 1), "try m.zeta"),
        (lambda m, w: Le(2**w, 3), "m.num(2) ** x"),
        (lambda m, w, t: Le(w, t), "t has no range or value; add t=Span(0, 1)"),
        (lambda m, w: m.xi(w) - m.chi(w), "return a relation"),
        (lambda m, w: Increasing(w, w), 'one of "w"'),
    ],
)
def test_a_slip_in_the_function(function, advice, backend):
    with pytest.raises(ValueError, match=r"^it: ") as caught:
        check(mine(function, w=Weight()), backend)
    assert advice in str(caught.value)


@pytest.mark.parametrize(
    ("range_", "advice"),
    [
        (Span(3, 1), "ends reversed; write Span(1, 3)"),
        (Weight("1e-9", low="0.1"), "write Weight(0.1, low=1e-9)"),
        (Weight("1e-200000"), "give a farther low="),
        (Span(5000, math.inf), "beyond the cut at 1000; give a farther high="),
        (Weight(2), "numbers in (0, 1]; got 2"),
        (Decades(0, 1), "numbers in (0, inf); got 0"),
        (Level(0, 1), "numbers in (0, 1)"),
        (Size(0.5, 9), "numbers in [1, inf)"),
        (Span(0, "ten"), "got ten"),
        (Span(0, math.nan), "got nan"),
        (Span(0, Formula("y", lambda y: y)), "declare y before"),
    ],
)
def test_a_slip_in_a_range(range_, advice):
    result = mine(lambda x, C: Le(x, C), x=range_, y=Span(0, 1), C=Upper("C", every="9"))
    for run in (check, lambda result: best_constants([result])):
        with pytest.raises(ValueError, match=r"^it: ") as caught:
            run(result)
        assert advice in str(caught.value)


def test_a_weight_takes_its_low_end_by_name():
    with pytest.raises(TypeError, match=r"Weight\(high, low="):
        Weight("1e-9", "0.1")


@pytest.mark.parametrize("value", ["", "-1", "big", "inf"])
def test_a_witness_needs_a_positive_value(value):
    with pytest.raises(ValueError, match="the witness C"):
        Upper("C", value)

import operator

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mpmath import mp

from ebmt.fast.model import FastModel
from ebmt.fast.wide import Wide
from tests.fast.compare import CAUCHY

OPERATIONS = [operator.add, operator.sub, operator.mul, operator.truediv]
ordinary = st.floats(1e-100, 1e100) | st.floats(-1e100, -1e-100)
wide = st.builds(Wide, ordinary, st.integers(-(10**6), 10**6))


def exact(x):
    return mp.ldexp(float(x.mantissa), int(x.exponent)) if x.mantissa else mp.zero


@pytest.mark.parametrize("operation", OPERATIONS)
@given(x=ordinary | st.just(0.0), y=ordinary)
def test_it_rounds_as_float64_does(operation, x, y):
    for left, right in [(Wide(x), Wide(y)), (x, Wide(y)), (Wide(x), y), (np.array(x), Wide(y))]:
        assert float(operation(left, right)) == operation(x, y)


@pytest.mark.parametrize("operation", OPERATIONS)
@given(x=wide, y=wide)
def test_it_rounds_as_a_53_bit_mpf_does(operation, x, y):
    with mp.workprec(53):
        assert exact(operation(x, y)) == operation(exact(x), exact(y))


@given(x=wide, power=st.sampled_from([0, 2, -1, 0.5, 1.5, 700]))
def test_powers_and_logarithms(x, power):
    x = abs(x)
    assert abs(exact(x**power) / exact(x) ** power - 1) < (1e-6 if power == 700 else 1e-15)
    assert x.log() == pytest.approx(float(mp.log(exact(x))), rel=1e-15)
    assert abs(exact(Wide.exp(x.log())) / exact(x) - 1) < 1e-9


@pytest.mark.parametrize("text", ["1e-12597", "-2.5e+100000", "0.25", "0"])
def test_decimal_strings_come_back(text):
    assert str(Wide.of(text)) == text


def test_the_model_keeps_tiny_arguments():
    m = FastModel(CAUCHY)
    assert str(m.log1p("1e-5000")) == str(m.expm1("1e-5000")) == "1e-5000"
    assert float(m.log1p("1e5000")) == pytest.approx(5000 * np.log(10))
    assert str(m.maximum("1e-5000", "1e-6000")) == str(m.sqrt("1e-10000")) == "1e-5000"

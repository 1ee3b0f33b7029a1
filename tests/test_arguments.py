"""The checks on arguments, on input that is too large to read."""

import itertools
import math
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from ebmt.arguments import listed, real, within


@pytest.mark.parametrize("check", [real, within])
def test_open_and_closed_ends(check):
    for value in (5e-324, 1, Fraction(1, 2), Decimal("0.5"), np.array(0.5), np.float32(0.5)):
        assert check("w", value, "(0, 1]") == float(value)
    for value in (0, math.nextafter(1, 2), math.nan, True, "1", None, 10**5000, -(10**400)):
        with pytest.raises(ValueError, match=r"w must be .*in \(0, 1\]"):
            check("w", value, "(0, 1]")


@pytest.mark.parametrize(
    "make", [lambda: range(10**15), lambda: range(10**400), lambda: np.broadcast_to(1.0, 10**15)]
)
def test_too_many_values_are_refused_unread(make):
    with pytest.raises(ValueError, match=r"memory.*x has .* values"):
        within("x", make(), "[0, inf]")
    with pytest.raises(ValueError, match="at most 100,000"):
        listed("x", make(), float)


def test_an_endless_list_is_refused():
    with pytest.raises(ValueError, match="at most 100,000"):
        listed("mu", itertools.count(), float)


@pytest.mark.skipif(sys.platform != "linux", reason="sets a limit on the address space")
def test_a_cap_on_the_process_counts_as_its_memory():
    code = (
        "import resource; from ebmt.arguments import memory; cap = int(memory()) - 1; "
        "resource.setrlimit(resource.RLIMIT_AS, (cap, cap)); assert memory() == cap"
    )
    subprocess.run([sys.executable, "-c", code], check=True)

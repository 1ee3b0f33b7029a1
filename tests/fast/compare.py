"""One comparison of the fast side with the reference. A reference that raises fails the test."""

import itertools
import sys

import numpy as np
from mpmath import mp

import ebmt
from ebmt import reference

CAUCHY, LAPLACE = ebmt.QuasiCauchy(), ebmt.Laplace()
SLABS = [CAUCHY, LAPLACE, *(ebmt.Laplace(a) for a in (1e-30, 1e-4, 0.03, 2.5, 9, 60, 1e5))]


def assert_close(got, want, tolerance, label=""):
    """Compare relatively where `want` is a normal float64; beyond, ask for its limit."""
    if abs(want) > sys.float_info.max:
        assert got == float(want), label
    elif abs(want) < sys.float_info.min:
        assert abs(got) <= sys.float_info.min, label
    else:
        error = abs(got / want - 1)
        assert error <= tolerance, (
            f"{label}: {got} for {mp.nstr(want, 17)}, off by {float(error):.1e}"
        )


def compare(name, slab, *ranges, tolerance=1e-12):
    """Compare on every combination of the ranges, with one broadcast call on the fast side."""
    points = [[float(v) for v in point] for point in itertools.product(*ranges)]
    got = getattr(ebmt, name)(*np.array(points).T, slab=slab)
    with mp.workdps(18):
        for point, value in zip(points, got, strict=True):
            want = getattr(reference, name)(*point, slab=slab)
            assert_close(value, want, tolerance, f"{name}{point}")


def around(*points):
    """Return each point with neighbours on both sides, as for a change of formula."""
    return [x * (1 + side) for x in points for side in (-1e-3, -3e-16, 0, 3e-16, 1e-3)]

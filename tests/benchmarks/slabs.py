"""A slab of one's own, beside the built-in one with the same tail."""

from functools import partial
from itertools import count

import ebmt
from ebmt.fast.table import table
from ebmt.slabs import CAUCHY
from tests.benchmarks.fitting import FIT, SPARSE, ours, sample
from tests.benchmarks.harness import Case


def cauchy(scale=1.0):
    return ebmt.CustomSlab(lambda m, x: -m.log1p(x * x / scale), 2, "Cauchy")


def fits(n):
    x, _ = sample(SPARSE, n)
    return partial(ours, x, None, CAUCHY), partial(ours, x, None, cauchy())


def set_up():
    scales = count(2)  # a slab's tables are kept, so each turn needs a new one
    return partial(ebmt.reference.m_tilde, 0.01), lambda: table(cauchy(next(scales)))


def cases(quick):
    for power in (2, 4, 6):
        text = f"{SPARSE}, n = 1e{power}"
        yield Case(FIT, text, "custom", "the built-in slab", partial(fits, 10**power), limit=2)
    yield Case("set-up of a slab", "Cauchy", "custom", "one m̃ in mpmath", set_up)

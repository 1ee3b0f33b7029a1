"""Thresholds far out: ξ, ζ, χ and Φ̄⁻¹ are roots of functions that grow as x²/2 does."""

from collections.abc import Callable

from ebmt.asymptotic.densities import Densities
from ebmt.asymptotic.expansions import Expansion
from ebmt.asymptotic.intervals import ZERO_TO_ONE, Interval


def _proposal(x: Expansion) -> Expansion:
    """Drop the remainder and the exponentially small terms. Any point will do as a proposal."""
    rate = x.order.size[:2]
    return Expansion(x.tail, {order: c for order, c in x.terms.items() if order.size[:2] == rate})


def _slope(x: Expansion, slab: Densities) -> Expansion:
    within = x.tail.within
    return x + within(Interval.of(-slab.a, 0)) + within(Interval.of(-slab.p, 1)) / x.rough()


def root(rising: Callable[[Expansion], Expansion], target: Expansion, slab: Densities) -> Expansion:
    """Return the x at which `rising` meets the target. Its slope is in [x − a − p/x, x + 1/x].

    Newton's method only proposes a point. The mean value theorem then encloses the root (fact 22).
    """
    x = _proposal((2 * target) ** 0.5 + slab.a)
    miss = rising(x) - target
    for _ in range(x.tail.depth):
        better = _proposal(x - miss / (x - slab.a))
        if better.terms == x.terms:
            break
        x, miss = better, rising(better) - target
    (x - 2).require_positive("a threshold")
    (x - (slab.a + slab.p + 1) - abs(miss.rough())).require_positive("a threshold")
    # The root is within 1 of x. The first pass narrows that, and the second uses it.
    step = x.tail.within(Interval.of(-1, 1))
    for _ in range(2):
        step = -miss / _slope(x + step.rough() * x.tail.within(ZERO_TO_ONE), slab)
    return x + step

"""Thresholds far out: ξ, ζ, χ and Φ̄⁻¹ are roots of functions that grow as x²/2 does."""

from collections.abc import Callable

from ebmt.asymptotic.densities import Densities
from ebmt.asymptotic.expansions import Expansion
from ebmt.asymptotic.intervals import Interval


def _proposal(x: Expansion) -> Expansion:
    """Drop the remainder and the exponentially small terms. Any point will do as a proposal."""
    rate = x.order.size[:2]
    return Expansion(x.tail, {order: c for order, c in x.terms.items() if order.size[:2] == rate})


def root(rising: Callable[[Expansion], Expansion], target: Expansion, slab: Densities) -> Expansion:
    """Return the x at which `rising`, whose slope is in [x − a − p, x + 1], meets the target.

    Newton's method only proposes a point. The mean value theorem then encloses the root (fact 22).
    """
    x = _proposal((2 * target) ** 0.5 + slab.a)
    miss = rising(x) - target
    for _ in range(x.tail.depth):
        better = _proposal(x - miss / (x - slab.a))
        if better.terms == x.terms:
            break
        x, miss = better, rising(better) - target
    least = x - (slab.a + slab.p + 1)
    (x - 2).require_positive("a threshold")
    (least - abs(miss.rough())).require_positive("a threshold")
    return x - miss / (x + x.tail.within(Interval.of(-slab.a - slab.p - 1, 2)))

"""Numbers of (0, 1] that solve a monotone equation: w₀, w₁, w₂, w* and u*."""

from collections.abc import Callable

from flint import arb, ctx

from ebmt.certified.jets import Jet, Unsure
from ebmt.certified.numbers import Enclosure


def root(rising: Callable[[Enclosure], Enclosure], *parameters: Enclosure) -> Enclosure:
    """Bracket the root of an increasing function, for all values of its parameters in the box."""

    def sign(depth: arb) -> int:
        return rising(Enclosure.exp(Jet.constant(-depth))).sign

    # Only points of known sign are kept. A function may have no value at 1 itself.
    shallow, deep = arb(1) / 2, arb(1)
    while sign(shallow) <= 0:
        if shallow < 2**-40:
            raise Unsure("a root was not bracketed")
        shallow /= 16
    while (found := sign(deep)) >= 0:
        if deep > 2**24:
            raise Unsure("a root was not bracketed")
        shallow, deep = deep if found else shallow, 2 * deep

    def approach(sure: arb, limit: arb, wanted: int, other: arb) -> arb:
        """Move a point of known sign towards the root, until that gains little."""
        while abs(limit - sure) > max((abs(other - limit) / 8).mid(), arb(2) ** (-ctx.prec // 5)):
            half = ((sure + limit) / 2).mid()
            sure, limit = (half, limit) if sign(half) == wanted else (sure, half)
        return sure

    while deep - shallow > arb(2) ** (-ctx.prec // 5):
        half = ((shallow + deep) / 2).mid()
        if not (found := sign(half)):
            shallow, deep = approach(shallow, half, 1, deep), approach(deep, half, -1, shallow)
            break
        shallow, deep = (half, deep) if found > 0 else (shallow, half)
    return Enclosure.exp(Jet.within((-deep, -shallow), *(p.jet for p in parameters)))

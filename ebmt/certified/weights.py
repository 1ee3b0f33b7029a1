"""Numbers of (0, 1) that solve a monotone equation: w₀, w₁, w₂, w* and u* (fact 13)."""

from collections.abc import Callable
from functools import cache

from flint import arb

from ebmt.certified.jets import Jet, Unsure
from ebmt.certified.numbers import Enclosure

_SHALLOWEST, _DEEPEST = 2.0**-40, 2.0**24  # in log(1/w)


def root(rising: Callable[[Enclosure], Enclosure], *parameters: Enclosure) -> Enclosure:
    """Bracket the root of an increasing function, for all values of its parameters in the box.

    Floats only propose the ends of the bracket. The sign at each end is proved.
    """
    from scipy.optimize import brentq

    @cache
    def at(depth: float) -> Enclosure:
        if not _SHALLOWEST < depth < _DEEPEST:
            raise Unsure("a root was not bracketed")
        return rising(Enclosure.exp(Jet.constant(-arb(depth))))

    def rough(depth: float) -> float:
        return float(at(depth).centre.mid().asinh())

    def end(guess: float, sign: int) -> arb:
        step = 2.0**-32
        while at(depth := guess * (1 + step) ** -sign).sign != sign:
            step *= 8
        return -arb(depth)

    shallow = deep = 1.0
    while not rough(shallow) > 0:
        shallow, deep = shallow / 8, shallow
    while not rough(deep) < 0:
        shallow, deep = deep if rough(deep) > 0 else shallow, deep * 8
    guess = brentq(rough, shallow, deep, rtol=2.0**-36, disp=False)
    return Enclosure.exp(Jet.within((end(guess, -1), end(guess, 1)), *(p.jet for p in parameters)))

"""Theorems 1 and 2, whose statements are recalled, at the least favourable θ that was found."""

import itertools
import math
from collections.abc import Callable
from fractions import Fraction

from ebmt.claims import Cases, Estimate, Le, Result, Tends, Upper
from ebmt.lemmas.fdr.theorems import slow_rate
from ebmt.lemmas.fdr.worst import LEVELS, SIZES, UPSILONS, Setting
from ebmt.slabs import Slab

Bound = Callable[[Setting, Estimate, float], Le | Tends]


def at_the_worst(
    result: Result,
    name: str,
    method: str,
    bound: Bound,
    *,
    cauchy: tuple[str, str, str],
    laplace: tuple[str, str, str],
    levels: tuple[float, ...] = (),
    least_n: float = 1e3,
) -> None:
    """Declare a bound with a constant C for each υ, at the worst θ of each n and level."""
    levels = levels or LEVELS[method]
    in_words = (
        f"the worst θ found, for n from 1e{math.log10(least_n):.0f} to 1e100 and "
        f"t in {{{', '.join(map(str, levels))}}}"
    )

    def declare(upsilon: Fraction, C: Upper) -> None:
        @result.cases(f"{method}, υ = {upsilon}: {name}", in_words, evidence="computed", C=C)
        def worst_fdr(slab: Slab, C: float) -> Cases:
            for n, t in itertools.product(SIZES, levels):
                if n >= least_n:
                    one = Setting(slab, upsilon, n, method, t)
                    yield {"n": n, "t": t}, bound(one, one.fdr, C)

    for upsilon, for_cauchy, for_laplace in zip(UPSILONS, cauchy, laplace, strict=True):
        declare(upsilon, Upper("C", cauchy=for_cauchy, laplace=for_laplace))


VANISHES = "FDR ≤ C·log log n/(log n)^(κ/2)"


def vanishes(one: Setting, fdr: Estimate, C: float) -> Tends:
    """The bound of Theorems 1 and 5."""
    return Tends(fdr, limit=0, rate=slow_rate(one.n, one.slab), constant=C)


_WEIGHT = ("S-1", "S-2", "S-3", "S-4", "S-5")
_COUNTS = ("P3", "S-7", "S-14", "S-16", "S-18", "S-23", "S-25", "S-30", "S-44")

T1 = Result(
    "T1",
    "The FDR of EBayesL tends to 0",
    label="Theorem 1",
    uses=(*_WEIGHT, *_COUNTS, "S-17"),
    page="fdr/t1_t2",
)


at_the_worst(
    T1,
    VANISHES,
    "EBayesL",
    vanishes,
    cauchy=("0.95", "1.4", "2.5"),
    laplace=("0.52", "0.64", "0.9"),
)
# The least sparse settings, at n = 1000, set the constants above.
at_the_worst(
    T1,
    "the same from n = 1e7",
    "EBayesL",
    vanishes,
    least_n=1e7,
    cauchy=("0.73", "0.95", "1.4"),
    laplace=("0.4", "0.44", "0.53"),
)

T2 = Result(
    "T2",
    "The FDR of EBayesq is of the order of the level",
    label="Theorem 2",
    uses=(*_WEIGHT, *_COUNTS, "S-15"),
    page="fdr/t1_t2",
)


def _t_log_t(one: Setting, fdr: Estimate, C: float) -> Le:
    return Le(fdr, -C * one.level * math.log(one.level))


def _t(one: Setting, fdr: Estimate, C: float) -> Le:
    return Le(fdr, C * one.level)


at_the_worst(
    T2,
    "FDR ≤ C·t·log(1/t)",
    "EBayesq",
    _t_log_t,
    cauchy=("4", "4.2", "4.3"),
    laplace=("4", "4.2", "4.3"),
)
# The constant that t = 3/4 needs takes the bound above 1 at t = 0.2, so small t has its own.
at_the_worst(
    T2,
    "the same for t from 0.01 to 0.2",
    "EBayesq",
    _t_log_t,
    levels=(0.01, 0.05, 0.2),
    cauchy=("0.7", "0.75", "1.4"),
    laplace=("0.8", "1.5", "3.3"),
)
at_the_worst(
    T2, "FDR ≤ C·t", "EBayesq.0", _t, cauchy=("1.9", "3.3", "6.4"), laplace=("3.6", "7", "15.5")
)

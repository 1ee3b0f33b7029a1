"""Section S-2.1: the Bayes FDR of the two rules, when θ comes from the prior and w is known."""

import itertools
import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from ebmt.claims import (
    ALMOST_ONE,
    Eq,
    Estimate,
    Formula,
    Le,
    Level,
    Model,
    R,
    Reduction,
    Result,
    Weight,
)
from ebmt.fast.model import FastModel
from ebmt.fitting.estimate import fit
from ebmt.lemmas.integrals import to_infinity
from ebmt.lemmas.values.assumptions import tail_ratio_is_larger
from ebmt.lemmas.values.formulas import q_below_l
from ebmt.slabs import Slab

P1 = Result(
    "P1",
    "The Bayes FDR of the ℓ- and q-value rules",
    label="Proposition 1",
    uses=("S-10", "A49"),
    page="values/p1",
)

REPLICATIONS = 20_000
_METHODS = {"ℓ": "EBayesL", "q": "EBayesq"}

# Past the largest value, which is the one at x = 0, a rule rejects everything.
_W = Weight("0.999999")
_UP_TO_L = Level(high=Formula("ℓ(0; w)", lambda m, w: m.l_value(m.num(0), w) * m.num(ALMOST_ONE)))
_UP_TO_Q = Level(high=Formula("1 − w", lambda m, w: (1 - w) * m.num(ALMOST_ONE)))


def _rejected(m: Model[R], x: R, w: R) -> tuple[R, R]:
    """The probabilities that a coordinate is beyond ±x and null, and beyond ±x and a signal."""
    return 2 * (1 - w) * m.Phi_bar(x), 2 * w * m.G_bar(x)


@P1.claim(
    "ℓ rule: the odds of θ = 0, given a rejection, are ≤ α/(1 − α)",
    w=_W,
    alpha=_UP_TO_L,
    by=Reduction("the odds at ξ are α/(1 − α), with densities for tails", tail_ratio_is_larger),
)
def l_rule_odds(m: Model[R], w: R, alpha: R) -> Le:
    null, signal = _rejected(m, m.xi(m.r(w, alpha)), w)
    return Le(null / signal, alpha / (1 - alpha))


@P1.claim("q rule: the mean ℓ-value of a rejection is α", w=_W, alpha=_UP_TO_Q, points=200)
def q_rule_mean(m: Model[R], w: R, alpha: R) -> Eq:
    def weighted(x: R) -> R:
        return m.l_value(x, w) * ((1 - w) * m.phi(x) + w * m.g(x))

    chi = m.chi(m.r(w, alpha))
    null, signal = _rejected(m, chi, w)
    return Eq(2 * to_infinity(m, weighted, chi, chi + 1, chi + 45) / (null + signal), alpha)


def bayes_fdr(slab: Slab, n: int, w: float, alpha: float, rule: str) -> tuple[float, float]:
    """Return the BFDR of rule "ℓ" or "q", summed over every outcome, and P(some rejection)."""
    from scipy.stats import binom

    m = FastModel(slab)
    value, threshold = (m.l_value, m.xi) if rule == "ℓ" else (m.q_value, m.chi)
    x = threshold(m.r(w, alpha)) if alpha < float(value(0, w)) else m.num(0)
    null, signal = map(float, _rejected(m, x, m.num(w)))
    false, true = np.ogrid[: n + 1, : n + 1]
    # Given the false discoveries, each other coordinate is a true one with the same chance.
    law = binom.pmf(false, n, null) * binom.pmf(true, n - false, min(1, signal / (1 - null)))
    return float((law * false / np.maximum(false + true, 1)).sum()), float(law.ravel()[1:].sum())


_EXACT = "every n, w and α; tried for n in {1, 7, 60}, w from 1e-9 to 0.9, α from 1e-9 to 0.99"
_ONE_COORDINATE = "given the decisions, the coordinates are independent"


@cache
def _sums(slab: Slab) -> list[tuple[dict[str, float], tuple[float, float], tuple[float, float]]]:
    settings = itertools.product((1, 7, 60), (1e-9, 0.02, 0.4, 0.9), (1e-9, 0.05, 0.5, 0.99))
    return [
        ({"n": n, "w": w, "alpha": a}, bayes_fdr(slab, n, w, a, "ℓ"), bayes_fdr(slab, n, w, a, "q"))
        for n, w, a in settings
    ]


@P1.cases(
    "ℓ rule: BFDR ≤ α·P(some ℓ ≤ α), by exact sums",
    _EXACT,
    evidence="sampled",
    by=Reduction(_ONE_COORDINATE, l_rule_odds),
)
def l_rule_exact(slab: Slab) -> Iterator[tuple[dict[str, float], Le]]:
    for case, (bfdr, some), _ in _sums(slab):
        yield case, Le(bfdr, case["alpha"] * some)


@P1.cases(
    "q rule: BFDR = α·P(some q ≤ α), by exact sums",
    f"{_EXACT}, α ≤ 1 − w",
    evidence="sampled",
    by=Reduction(_ONE_COORDINATE, q_rule_mean),
)
def q_rule_exact(slab: Slab) -> Iterator[tuple[dict[str, float], Eq]]:
    for case, _, (bfdr, some) in _sums(slab):
        if case["alpha"] <= 1 - case["w"]:
            yield case, Eq(bfdr, case["alpha"] * some)


@P1.cases(
    "P(some ℓ ≤ α) ≤ P(some q ≤ α), by exact sums",
    _EXACT,
    evidence="sampled",
    ties="both rules reject everything, or something all but surely",
    by=Reduction("the q rule rejects whatever the ℓ rule does", q_below_l),
)
def rules_in_order(slab: Slab) -> Iterator[tuple[dict[str, float], Le]]:
    for case, (_, l_some), (_, q_some) in _sums(slab):
        yield case, Le(l_some, q_some)


@cache
def simulated(
    slab: Slab, n: int, w: float, alphas: tuple[float, ...], seed: int
) -> dict[tuple[str, float], Estimate]:
    """Return the mean FDP of `ebmt.fit` on data from the prior, by rule and level."""
    random = np.random.default_rng(seed)
    signal = random.random((REPLICATIONS, n)) < w
    x = random.normal(size=signal.shape)
    x[signal] += slab.draw(random, int(signal.sum()))
    # With w fixed each decision depends on its own value alone, so one fit serves every row.
    fitted, found = fit(x, slab=slab, w=w), {}
    for (rule, method), alpha in itertools.product(_METHODS.items(), alphas):
        rejected = fitted.reject(alpha, method)
        fdp = (rejected & ~signal).sum(axis=1) / np.maximum(rejected.sum(axis=1), 1)
        se = fdp.std(ddof=1) / math.sqrt(len(fdp))
        found[rule, alpha] = Estimate.mean(fdp.mean(), se, len(fdp))
    return found


@P1.cases(
    "the simulated BFDR of both rules is within 0.02 of the exact sum",
    f"n = 40, w = 0.05, α in {{0.1, 0.3, 0.6}}, θ from the prior, {REPLICATIONS} replications",
)
def simulation_agrees(slab: Slab, seed: int) -> Iterator[tuple[dict[str, float | str], Le]]:
    for (rule, alpha), estimate in simulated(slab, 40, 0.05, (0.1, 0.3, 0.6), seed).items():
        exact, _ = bayes_fdr(slab, 40, 0.05, alpha, rule)
        yield {"rule": rule, "alpha": alpha}, Le(abs(estimate - exact), 0.02)

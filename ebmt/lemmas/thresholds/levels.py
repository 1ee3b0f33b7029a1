"""Section S-4.3: the thresholds at a level t, against ζ(w).

Each onset depends on t, so a claim is declared for several ranges of t, each with its own onset.
The rows give the quasi-Cauchy onset, then the Laplace one.
"""

from collections.abc import Callable
from typing import Any

from ebmt.claims import (
    ALMOST_ONE,
    Among,
    Cut,
    Formula,
    Le,
    Level,
    Lower,
    Model,
    Onset,
    R,
    Reduction,
    Result,
    Upper,
    Weight,
)
from ebmt.lemmas.thresholds.sizes import chi_below_xi, xi_below_zeta
from ebmt.lemmas.values.assumptions import (
    HALF_LINE,
    LINE,
    g_decreasing,
    g_positive,
    ratio_increasing,
    tail_ratio_increasing,
)
from ebmt.model import absolute

S15 = Result(
    "S-15",
    "The q-value threshold falls below ζ",
    uses=("S-13", "S-14", "S-40", "A45", "A46"),
    page="thresholds/s15",
)


def chi_below_zeta(m: Model[R], w: R, t: R) -> Le:
    return Le(m.chi(m.r(w, t)), m.zeta(w))


def _levels_from(low: str) -> Level:
    """Up to 1 − w, past which r > 1 and χ(r) is not defined."""
    return Level(low, Formula("1 − w", lambda m, w: (1 - w) * m.num(ALMOST_ONE)))


S15.claim(
    "χ(r(w, t)) ≤ ζ(w), for 1/2 ≤ t < 1 − w",
    w=Weight("0.499999"),
    t=_levels_from("0.5"),
    by=Reduction("r ≥ w, and χ falls", tail_ratio_increasing, chi_below_xi, xi_below_zeta),
)(chi_below_zeta)

for low, cauchy, laplace in [
    ("0.1", "0.89", "1e-3"),
    ("0.05", "2e-3", "1e-18"),
    ("0.01", "1e-20", "1e-550"),
    ("0.001", "1e-230", "1e-57000"),
]:
    small = Weight(Onset("ω₀", cauchy, laplace, limit="0.89"))
    strictest = S15.claim(f"χ(r(w, {low})) ≤ ζ(w)", step=True, w=small, t=Among(low), certify={})
    S15.claim(
        f"χ(r(w, t)) ≤ ζ(w), for {low} ≤ t < 1 − w",
        w=small,
        t=_levels_from(low),
        by=Reduction("χ(r) falls as t grows", tail_ratio_increasing, strictest(chi_below_zeta)),
    )(chi_below_zeta)


S16 = Result(
    "S-16",
    "The level barely moves the thresholds",
    uses=("S-8", "S-12", "S-13", "S-14", "S-15", "A45", "A46"),
    page="thresholds/s16",
)


def xi_near_zeta(m: Model[R], w: R, t: R, C: R) -> Le:
    xi, zeta = m.xi(m.r(w, t)), m.zeta(w)
    return Le(abs(zeta - xi), (2 * abs(m.log(t / (1 - t))) + C) / (zeta + xi))


def density_at_xi(m: Model[R], w: R, t: R, eps: R) -> Le:
    return Le(m.g(m.xi(m.r(w, t))) / m.g(m.zeta(w)), 1 + eps)


def tail_at_chi(m: Model[R], w: R, t: R, eps: R) -> Le:
    return Le(m.G_bar(m.chi(m.r(w, t))) / m.G_bar(m.zeta(w)), 1 + eps)


for low, high, *onsets in [
    ("0.05", "0.95", "2e-3", "3e-3"),
    ("0.01", "0.99", "5e-5", "3e-6"),
    ("1e-9", ALMOST_ONE, "1e-23", "1e-105"),
]:
    S16.claim(
        f"(S-19): ξ(r(w, t)) is near ζ(w), for t and 1 − t ≥ {low}",
        w=Weight(Onset("ω₀", *onsets)),
        t=Level(low, high),
        C=Upper("C", cauchy="1", laplace="1"),
        certify={},
    )(xi_near_zeta)


_MONOTONE = ratio_increasing, tail_ratio_increasing, g_decreasing, g_positive


def _up_to_level(
    ratio: str, function: Callable[..., Le], high: str, eps: str, onset: Onset
) -> None:
    """Declare a bound on a ratio that grows with t, for every level up to `high`."""
    common: dict[str, Any] = {"w": Weight(onset), "eps": Among(eps)}
    name = f"{ratio} ≤ 1 + {eps}"
    top = S16.claim(f"{name}, at t = {high}", step=True, t=Among(high), certify={}, **common)(
        function
    )
    S16.claim(
        f"{name}, for t ≤ {high}",
        t=Level(Cut("1e-9"), high),
        by=Reduction("the ratio grows with t", top, *_MONOTONE),
        **common,
    )(function)


for high, eps, *onsets in [
    ("0.75", "0.1", "4e-5", "4e-8"),
    ("0.99", "0.1", "1e-22", "1e-140"),
    ("0.99", "0.01", "1e-220", "1e-12500"),
]:
    _up_to_level("(S-20): g(ξ(r))/g(ζ)", density_at_xi, high, eps, Onset("ω₀", *onsets))

for high, eps, *onsets in [
    ("0.05", "0.1", "0.6", "0.6"),
    ("0.2", "0.1", "1.8e-3", "1e-11"),
    ("0.2", "0.01", "1e-110", "1e-13500"),
    ("0.99", "0.1", "1e-23", "1e-540"),
]:
    _up_to_level("(S-21): Ḡ(χ(r))/Ḡ(ζ)", tail_at_chi, high, eps, Onset("ω₀", *onsets))


S17 = Result(
    "S-17",
    "A signal passes ξ almost as often as ζ",
    uses=("S-16", "S-41"),
    page="thresholds/s17",
)


def passes_xi(m: Model[R], w: R, t: R, mu: R, C: R) -> Le:
    return Le(C * t * m.Phi_bar(m.zeta(w) - mu), m.Phi_bar(m.xi(m.r(w, t)) - mu))


def passes_xi_on_its_side(m: Model[R], w: R, t: R, mu: R, sign: R, C: R) -> Le:
    return passes_xi(m, w, t, absolute(sign * mu), C)


S17.claim(
    "as printed: Φ̄(ξ(r) − μ) ≥ C·t·Φ̄(ζ − μ)",
    w=Weight("1e-100"),
    t=Level(high="0.9"),
    mu=LINE,
    C=Lower("C", cauchy="1e-50", laplace="1e-50"),
    counter_example={"w": "1e-100", "t": "0.05", "mu": -1000},
)(passes_xi)


def null_passes_xi(m: Model[R], w: R, t: R, C: R) -> Le:
    return Le(C * t, m.minimum(m.Phi_bar(m.xi(m.r(w, t))) / m.Phi_bar(m.zeta(w)), m.num(1)))


for low, *onsets in [("0.01", "4e-3", "4e-4"), ("1e-9", "1e-14", "1e-56")]:
    common: dict[str, Any] = {
        "w": Weight(Onset("ω₀", *onsets)),
        "t": Level(low, "0.9"),
        "C": Lower("C", cauchy="0.5", laplace="0.5"),
    }
    where = f"for {low} ≤ t ≤ 0.9"
    null = S17.claim(f"C·t ≤ 1 ∧ Φ̄(ξ(r))/Φ̄(ζ), {where}", step=True, certify={}, **common)
    S17.claim(
        f"repaired: Φ̄(ξ(r) − |μ|) ≥ C·t·Φ̄(ζ − |μ|), {where}",
        **common,
        mu=HALF_LINE,
        sign=Among(-1, 1),
        by=Reduction("μ = 0 is the worst case", null(null_passes_xi)),
    )(passes_xi_on_its_side)

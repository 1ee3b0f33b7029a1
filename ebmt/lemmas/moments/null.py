"""Section S-5.2: the size of m̃, with the next term of its expansion."""

from ebmt.claims import (
    Cut,
    Le,
    Level,
    Lower,
    Model,
    Onset,
    R,
    Reduction,
    Result,
    Tends,
    Upper,
    Weight,
)
from ebmt.slabs import CAUCHY, LAPLACE

S23 = Result(
    "S-23",
    "The null mean of the score is the slab's tail",
    uses=("S-14", "S-21", "S-22", "S-40", "A46", "A50"),
    page="moments/s23",
)


def _ratio(m: Model[R], w: R) -> R:
    return m.m_tilde(w) / (2 * m.G_bar(m.zeta(w)))


@S23.claim(
    "(S-31): m̃/(2Ḡ(ζ)) → 1 at the rate 1/ζ^(2κ)",
    w=Weight(Onset("ω₀", "1", "1")),
    C=Upper("C", cauchy="18.5", laplace="4.3"),
    certify={},
)
def tail_limit(m: Model[R], w: R, C: R) -> Tends:
    return Tends(_ratio(m, w), limit=1, rate=1 / m.zeta(w) ** (2 * m.slab.kappa), constant=C)


# Further down, what is left after the next term sinks into the rounding error of the ratio.
@S23.claim(
    "next term: ζ⁴·(m̃/(2Ḡ(ζ)) − 1) → π²/2 at the rate 1/ζ²",
    slabs=(CAUCHY,),
    w=Weight(low=Cut("1e-3000")),
    C=Upper("C", cauchy="64"),
    certify={},
)
def next_term_cauchy(m: Model[R], w: R, C: R) -> Tends:
    zeta = m.zeta(w)
    return Tends(zeta**4 * (_ratio(m, w) - 1), limit=m.pi**2 / 2, rate=1 / zeta**2, constant=C)


@S23.claim(
    "next term: ζ²·(m̃/(2Ḡ(ζ)) − 1) → π²a²/6 at the rate 1/ζ",
    slabs=(LAPLACE,),
    w=Weight(),
    C=Upper("C", laplace="7.7"),
    certify={},
)
def next_term_laplace(m: Model[R], w: R, C: R) -> Tends:
    zeta, limit = m.zeta(w), (m.pi * m.Lambda) ** 2 / 6
    return Tends(zeta**2 * (_ratio(m, w) - 1), limit, rate=1 / zeta, constant=C)


def _order(m: Model[R], w: R) -> R:
    zeta = m.zeta(w)
    return zeta ** (m.slab.kappa - 1) * m.g(zeta)


@S23.claim(
    "c·ζ^(κ−1)·g(ζ) ≤ m̃(w)",
    w=Weight(Onset("ω₀", "1", "1")),
    c=Lower("c", "1.6", "3.2"),
    certify={},
)
def order_lower(m: Model[R], w: R, c: R) -> Le:
    return Le(c * _order(m, w), m.m_tilde(w))


@S23.claim(
    "m̃(w) ≤ C·ζ^(κ−1)·g(ζ)",
    w=Weight(Onset("ω₀", "1", "1")),
    C=Upper("C", "4.5", "9.3"),
    certify={},
)
def order_upper(m: Model[R], w: R, C: R) -> Le:
    return Le(m.m_tilde(w), C * _order(m, w))


_EVERY_POWER = Level(Cut("1e-9"))
_ENVELOPE = "take the largest left side over c"
_POWER = Lower("C", cauchy="0.5", laplace="0.65")


@S23.claim("C·exp(−2Λ√L) ≤ m̃(w), L = log(1/w)", step=True, w=Weight(), C=_POWER, certify={})
def above_envelope(m: Model[R], w: R, C: R) -> Le:
    return Le(C * m.exp(-2 * m.Lambda * m.sqrt(-m.log(w))), m.m_tilde(w))


@S23.claim(
    "m̃(w) ≳ w^c, with the constant C·exp(−Λ²/c)",
    c=_EVERY_POWER,
    w=Weight(),
    C=_POWER,
    points=841,
    by=Reduction(_ENVELOPE, above_envelope),
)
def above_powers(m: Model[R], w: R, c: R, C: R) -> Le:
    return Le(C * m.exp(-(m.Lambda**2) / c) * w**c, m.m_tilde(w))


_ROOT = Lower("C", cauchy="0.5")


@S23.claim("C/√(1 + 2L) ≤ m̃(w)", step=True, slabs=(CAUCHY,), w=Weight(), C=_ROOT, certify={})
def above_root_envelope(m: Model[R], w: R, C: R) -> Le:
    return Le(C / m.sqrt(1 - 2 * m.log(w)), m.m_tilde(w))


@S23.claim(
    "m̃(w) ≳ w^c, with the constant C·√c",
    slabs=(CAUCHY,),
    c=_EVERY_POWER,
    w=Weight(),
    C=_ROOT,
    points=841,
    by=Reduction(_ENVELOPE, above_root_envelope),
)
def above_powers_cauchy(m: Model[R], w: R, c: R, C: R) -> Le:
    return Le(C * m.sqrt(c) * w**c, m.m_tilde(w))

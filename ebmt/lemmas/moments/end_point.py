"""Lemma S-22, in section S-5.1: the integral of (g/φ)² up to z is ruled by its end."""

from ebmt.claims import INF, Among, Decades, Formula, Le, Model, R, Reduction, Result, Upper
from ebmt.lemmas.values.assumptions import HALF_LINE
from ebmt.slabs import CAUCHY

S22 = Result("S-22", "An integral ruled by its end point", uses=("A45",), page="moments/s22")

_START = Formula("4Λ", lambda m: 4 * m.Lambda)
_SPLIT = Formula("4Λ + 2", lambda m: 4 * m.Lambda + 2)
_PRINTED = 8
_METHOD = "μ = 0 is the worst case, and far out the right side grows faster"


def integral_against_end(m: Model[R], z: R, mu: R, C: R | int) -> Le:
    def height(u: R) -> R:
        return (m.g(u) / m.phi(u)) ** 2 * m.phi(u - mu)

    return Le(m.integral(height, m.num(0), z), C / z * height(z))


def bound_is_steeper(m: Model[R], z: R, C: R) -> Le:
    """The right side's slope over the left's. The printed constant follows from a smaller one."""
    growth = 1 + 2 * m.log_g_slope(z) / z - 1 / z**2
    return Le(1, m.minimum(C, m.num(_PRINTED)) * growth)


def _start_holds(m: Model[R], z: R, C: R) -> Le:
    return integral_against_end(m, z, m.num(0), m.minimum(C, m.num(_PRINTED)))


_BEST = Upper("C", cauchy="1.6", laplace="2.8")
_FROM_LAMBDA = Reduction(
    _METHOD,
    S22.claim(
        "(S-30) with C ∧ 8, at μ = 0",
        step=True,
        z=Decades(_START, _SPLIT),
        C=_BEST,
        points=33,
        certify={},
    )(_start_holds),
    S22.claim(
        "1 ≤ (C ∧ 8)·(1 + 2(log g)′/z − 1/z²)",
        step=True,
        z=Decades(_SPLIT, INF),
        C=_BEST,
        certify={},
    )(bound_is_steeper),
)


@S22.claim(
    "(S-30), with its constant 8", z=Decades(_START, INF), mu=HALF_LINE, points=225, by=_FROM_LAMBDA
)
def end_point_rules(m: Model[R], z: R, mu: R) -> Le:
    return integral_against_end(m, z, mu, _PRINTED)


S22.claim(
    "(S-30), with a smaller constant C",
    z=Decades(_START, INF),
    mu=HALF_LINE,
    C=_BEST,
    points=225,
    by=_FROM_LAMBDA,
)(integral_against_end)

# The lemma allows any Λ that bounds the slope of log g, and the quasi-Cauchy slab has smaller ones.
_LEAST = "0.694"
_LEAST_START = "2.776"  # four times that
_BEST_FOR_LEAST = Upper("C", cauchy="3.7")


@S22.claim(
    f"no Λ below {_LEAST} bounds the slope of log g", slabs=(CAUCHY,), x=Among("2.228"), certify={}
)
def least_slope_bound(m: Model[R], x: R) -> Le:
    return Le(m.num(_LEAST), -m.log_g_slope(x))


S22.claim(
    f"(S-30) with C, for every Λ ≥ {_LEAST}",
    slabs=(CAUCHY,),
    z=Decades(_LEAST_START, INF),
    mu=HALF_LINE,
    C=_BEST_FOR_LEAST,
    points=225,
    by=Reduction(
        _METHOD,
        S22.claim(
            "the same at its first z and μ = 0",
            step=True,
            slabs=(CAUCHY,),
            z=Among(_LEAST_START),
            C=_BEST_FOR_LEAST,
            certify={},
        )(_start_holds),
        S22.claim(
            "the same slopes from that z on",
            step=True,
            slabs=(CAUCHY,),
            z=Decades(_LEAST_START, INF),
            C=_BEST_FOR_LEAST,
            certify={},
        )(bound_is_steeper),
    ),
)(integral_against_end)

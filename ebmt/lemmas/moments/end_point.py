"""Lemma S-22, in section S-5.1: the integral of (g/φ)² up to z is ruled by its end."""

from ebmt.claims import INF, Among, Decades, Formula, Le, Model, R, Reduction, Result, Upper
from ebmt.claims.ranges import call
from ebmt.lemmas.values.assumptions import HALF_LINE
from ebmt.slabs import CAUCHY, Slab

S22 = Result("S-22", "An integral ruled by its end point", uses=("A45",), page="moments/s22")

_PRINTED = 8


def integral_against_end(m: Model[R], z: R, mu: R, C: R | int) -> Le:
    def height(u: R) -> R:
        return (m.g(u) / m.phi(u)) ** 2 * m.phi(u - mu)

    return Le(m.integral(height, m.num(0), z), C / z * height(z))


def _from(start: Formula, C: Upper, slabs: tuple[Slab, ...] | None = None) -> Reduction:
    """Declare the steps that give (S-30) from z = `start` on, with both C and 8."""

    @S22.claim(
        f"(S-30) with C ∧ 8, at z = {start.text} and μ = 0", step=True, slabs=slabs, C=C, certify={}
    )
    def at_the_start(m: Model[R], C: R) -> Le:
        z = call(start.function, {"m": m})
        return integral_against_end(m, z, m.num(0), m.minimum(C, m.num(_PRINTED)))

    @S22.claim(
        f"1 ≤ (C ∧ 8)·(1 + 2(log g)′/z − 1/z²), for z ≥ {start.text}",
        step=True,
        slabs=slabs,
        z=Decades(start, INF),
        C=C,
        certify={},
    )
    def bound_is_steeper(m: Model[R], z: R, C: R) -> Le:
        return Le(1, m.minimum(C, m.num(_PRINTED)) * (1 + 2 * m.log_g_slope(z) / z - 1 / z**2))

    text = "μ = 0 is the worst case, and the right side grows faster"
    return Reduction(text, at_the_start, bound_is_steeper)


_START, _BEST = Formula("4Λ", lambda m: 4 * m.Lambda), Upper("C", cauchy="1.6", laplace="3.4")
_ONWARDS = _from(_START, _BEST)


@S22.claim(
    "(S-30), with its constant 8", z=Decades(_START, INF), mu=HALF_LINE, points=225, by=_ONWARDS
)
def end_point_rules(m: Model[R], z: R, mu: R) -> Le:
    return integral_against_end(m, z, mu, _PRINTED)


S22.claim(
    "(S-30), with a smaller constant C",
    z=Decades(_START, INF),
    mu=HALF_LINE,
    C=_BEST,
    points=225,
    by=_ONWARDS,
)(integral_against_end)

# The lemma allows any Λ that bounds the slope of log g, and the quasi-Cauchy slab has smaller ones.
_LEAST = "0.694"
_EARLIEST = Formula(f"4·{_LEAST}", lambda m: 4 * m.num(_LEAST))
_BEST_FOR_LEAST = Upper("C", cauchy="3.7")


@S22.claim(
    f"no Λ below {_LEAST} bounds the slope of log g", slabs=(CAUCHY,), x=Among("2.228"), certify={}
)
def least_slope_bound(m: Model[R], x: R) -> Le:
    return Le(m.num(_LEAST), -m.log_g_slope(x))


S22.claim(
    f"(S-30) with C, for every Λ ≥ {_LEAST}",
    slabs=(CAUCHY,),
    z=Decades(_EARLIEST, INF),
    mu=HALF_LINE,
    C=_BEST_FOR_LEAST,
    points=225,
    by=_from(_EARLIEST, _BEST_FOR_LEAST, (CAUCHY,)),
)(integral_against_end)

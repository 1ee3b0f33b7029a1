"""The integrals behind the moments, at exact arguments: `acb.integral`, and a bound on each tail.

Here ρ = g/φ and D = 1 − w + wρ. Rough numbers such as `cut` only choose between equal formulas and
place the ends, so the enclosures do not depend on their being good.
"""

from collections.abc import Callable
from itertools import pairwise

from flint import acb, arb, ctx

from ebmt.certified.curves import remembered
from ebmt.certified.densities import Densities, Phi_bar, phi
from ebmt.certified.jets import ZERO, Jet, Unsure

_I = acb(0, 1)


def _bits() -> int:
    """Return the relative accuracy to aim at."""
    return ctx.prec // 4


def _crossing(slab: Densities, depth: arb) -> arb:
    """Return roughly where log ρ reaches this depth, as a short dyadic number."""
    x = slab.at_ratio(Jet.constant(max(depth.mid(), arb(1)))).low
    return (x * 16).floor() / 16


def _beyond(x: arb, nats: arb | int = 0) -> arb:
    """Return where a normal tail has become negligible beside its value at x."""
    return (max(x, ZERO) ** 2 + 2 * (_bits() + nats)).sqrt().upper()


def _integrate(f: Callable[[acb], acb], knots: list[arb], size: arb) -> acb:
    """Integrate a meromorphic f. A ball around a pole evaluates to infinity, as Arb requires."""
    bits, total = _bits(), acb(0)
    goal = {"rel_tol": arb(2) ** -bits, "abs_tol": size.mid() / 2**bits}
    with ctx.workprec(2 * bits):
        for a, b in pairwise(knots):
            total += acb.integral(lambda z, _: f(z), a, b, eval_limit=10**5, **goal)
    if not total.is_finite():
        raise Unsure("an integral did not converge")
    return total


def _up_to(bound: arb) -> arb:
    return ZERO.union(bound)


@remembered
def tilted(slab: Densities, j: int, k: int, mu: arb, depth: arb) -> tuple[arb, arb]:
    """Return the logarithm of wᵏ·E_μ(ρʲ/Dᵏ), and the mean of X under that tilt.

    Here j is 0 or k, μ ≥ 0, and depth = log(1/w) ≥ 0.
    """
    w, root = (-depth).exp(), (2 * arb.pi()).sqrt()
    null, cut, shift = 1 - w, _crossing(slab, depth), mu * mu / 2

    def f(z: acb) -> acb:
        # Each branch has the Gaussians cancelled by hand, for its own side of the crossing.
        g, h = slab.g(z) * root, z * z / 2
        if z.real.mid() < cut:
            body = g**j * ((j - 1) * h + mu * z - shift).exp() / (null + w * g * h.exp()) ** k
        else:
            inverse, away = (-h).exp() / g, z - mu
            body = inverse ** (k - j) * (-away * away / 2).exp() / (w + null * inverse) ** k
        mirror = (-2 * mu * z).exp()
        return body * (1 + mirror + _I * z * (1 - mirror))

    end = (mu + _beyond(cut - mu)).upper()
    size = max(f(acb(x)).real.mid() for x in (ZERO, cut, mu, mu / (1 + k - j))) / (1 + cut)
    found = _integrate(f, sorted([ZERO, cut, end]), size) / root
    # Past the end, ρ/D ≤ 1/w, 1/D ≤ 1/D(end) and φ(x + μ) ≤ φ(x − μ).
    top = (1 / w if j else 1 / (null + w * slab.log_ratio.tangent(end)[0].exp())) ** k
    tail = Phi_bar(end - mu)
    mass = found.real + _up_to(2 * top * tail)
    first = found.imag + _up_to(top * (phi(end - mu) + mu * tail))
    return mass.log() - k * depth, first / mass


def _shares(slab: Densities, z: acb, log_odds: arb, cut: arb) -> tuple[acb, acb, acb]:
    """Return g, 1 − ℓ and ℓ, where `log_odds` is log((1 − w)/w)."""
    g, exponent = slab.g(z), z * z / 2 - log_odds + (2 * arb.pi()).log() / 2
    if z.real.mid() < cut:
        odds = g * exponent.exp()
        return g, odds / (1 + odds), 1 / (1 + odds)
    odds = (-exponent).exp() / g
    return g, 1 / (1 + odds), odds / (1 + odds)


@remembered
def recognised(slab: Densities, log_odds: arb) -> tuple[arb, arb]:
    """Return A = ∫(1 − ℓ)g over the line, and minus its derivative in log((1 − w)/w)."""
    cut = _crossing(slab, log_odds)

    def f(z: acb) -> acb:
        g, signal, null = _shares(slab, z, log_odds, cut)
        return g * signal * (1 + _I * null)

    log_size = slab.log_g.tangent(cut)[0]
    start = max((cut * cut - 2 * (_bits() - log_size)).mid(), ZERO).sqrt().mid()
    end = _beyond(cut)
    found = _integrate(f, [start, cut, end], log_size.exp() / (1 + cut))
    # ℓ falls with x. Before the start g has mass at most 1/2, and past the end its mass is Ḡ.
    before = _up_to(_shares(slab, acb(start), log_odds, cut)[1].real / 2) if start > 0 else ZERO
    after, null = slab.log_G_bar.tangent(end)[0].exp(), _shares(slab, acb(end), log_odds, cut)[2]
    kept = _up_to(null.real * after)
    return 2 * (found.real + before + after - kept), 2 * (found.imag + before + kept)


@remembered
def mean_l_value(slab: Densities, start: arb, log_odds: arb) -> arb:
    """Return E₀(ℓ given X > start), for start ≥ 0."""
    cut, root = _crossing(slab, log_odds), (2 * arb.pi()).sqrt()

    def f(z: acb) -> acb:
        # (1 − ℓ)φ = ℓg·w/(1 − w)
        g, signal, null = _shares(slab, z, log_odds, cut)
        if z.real.mid() < cut:
            return null * g / log_odds.exp()
        return signal * (-z * z / 2).exp() / root

    knee = max(start, cut)
    end = _beyond(knee)
    found = _integrate(f, [start, knee, end], f(acb(start)).real / (1 + knee))
    return 1 - (found.real + _up_to(Phi_bar(end))) / Phi_bar(start)

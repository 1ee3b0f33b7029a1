"""The integrals behind the moments, at exact arguments: `acb.integral`, and a bound on each tail.

Here ρ = g/φ and D = 1 − w + wρ. Rough numbers such as `cut` only choose between equal formulas and
place the ends, so the enclosures do not depend on their being good.
"""

from collections.abc import Callable, Hashable
from itertools import pairwise

from flint import acb, arb, ctx

from ebmt.certified.curves import remembered
from ebmt.certified.densities import Densities, Phi_bar, phi
from ebmt.certified.jets import ZERO, Jet, Unsure

_I = acb(0, 1)
_NODES: dict[Hashable, tuple[acb, tuple[acb, acb, acb, acb]]] = {}


def _bits() -> int:
    """Return the relative accuracy to aim at."""
    return ctx.prec // 4


def _crossing(slab: Densities, depth: arb) -> arb:
    """Return roughly where log ρ reaches this depth. A round knot lets integrals share nodes."""
    x = slab.at_ratio(Jet.constant(max(depth.mid().floor(), arb(1)))).low
    step = 1 / arb(2) ** (int(x.floor().fmpz()) // 8).bit_length()
    return (x / step).floor() * step


def _beyond(x: arb) -> arb:
    """Return where a normal tail has become negligible beside its value at x."""
    return (max(x, ZERO) ** 2 + 2 * _bits()).sqrt().upper()


def _integrate(f: Callable[[acb], acb], knots: list[arb], size: arb) -> acb:
    """Integrate a meromorphic f. A ball around a pole evaluates to infinity, as Arb requires."""
    bits, total = _bits(), acb(0)
    goal = {"rel_tol": arb(2) ** -bits, "abs_tol": size.mid() / 2**bits}
    with ctx.workprec(bits + 32):
        for a, b in pairwise(knots):
            total += acb.integral(lambda z, _: f(z), a, b, eval_limit=10**5, **goal)
    if not total.is_finite():
        raise Unsure("an integral did not converge")
    return total


def _node(slab: Densities, z: acb) -> tuple[acb, acb, acb, acb]:
    """Return √(2π)·g, z²/2, ρ and 1/ρ. The same nodes come up in one integral after another."""
    key = slab, ctx.prec, complex(z), float(z.real.rad())
    known = _NODES.get(key)
    if not (known and known[0].contains(z)):
        if len(_NODES) > 2**16:
            _NODES.clear()
        g, h = slab.g(z) * (2 * arb.pi()).sqrt(), z * z / 2
        known = _NODES[key] = z, (g, h, g * h.exp(), (-h).exp() / g)
    return known[1]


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
        g, h, ratio, inverse = _node(slab, z)
        if z.real.mid() < cut:
            body = g**j * ((j - 1) * h + mu * z - shift).exp() / (null + w * ratio) ** k
        else:
            away = z - mu
            body = inverse ** (k - j) * (away * away / -2).exp() / (w + null * inverse) ** k
        mirror = (-2 * mu * z).exp()
        return body * (1 + mirror + _I * z * (1 - mirror))

    end = (mu + _beyond(cut + 1 - mu)).upper().ceil()
    size = max(f(acb(x)).real.mid() for x in (ZERO, cut, mu, mu / (1 + k - j))) / (1 + cut)
    found = _integrate(f, [ZERO, cut, end], size) / root
    # Fact 6: past the end, ρ/D ≤ 1/w, 1/D ≤ 1/D(end) and φ(x + μ) ≤ φ(x − μ).
    top = (1 / w if j else 1 / (null + w * slab.log_ratio.tangent(end)[0].exp())) ** k
    tail = Phi_bar(end - mu)
    mass = found.real + _up_to(2 * top * tail)
    first = found.imag + _up_to(top * (phi(end - mu) + mu * tail))
    return mass.log() - k * depth, first / mass


def _shares(slab: Densities, z: acb, odds: arb, cut: arb) -> tuple[acb, acb, acb]:
    """Return √(2π)·g, 1 − ℓ and ℓ, where `odds` is (1 − w)/w."""
    g, _, ratio, inverse = _node(slab, z)
    if z.real.mid() < cut:
        return g, ratio / (odds + ratio), odds / (odds + ratio)
    against = odds * inverse
    return g, 1 / (1 + against), against / (1 + against)


@remembered
def recognised(slab: Densities, log_odds: arb) -> tuple[arb, arb]:
    """Return A = ∫(1 − ℓ)g over the line, and minus its derivative in log((1 − w)/w)."""
    cut, odds = _crossing(slab, log_odds), log_odds.exp()

    def f(z: acb) -> acb:
        g, signal, null = _shares(slab, z, odds, cut)
        return g * signal * (1 + _I * null)

    log_size = slab.log_g.tangent(cut)[0]
    start = max((cut * cut - 2 * (_bits() - log_size)).mid(), ZERO).sqrt().mid()
    end = _beyond(cut + 8 / (8 + cut))
    found = _integrate(f, [start, cut, end], log_size.exp() / (1 + cut)) * phi(ZERO)
    # Fact 10: ℓ falls with x. Before the start g has mass at most 1/2, and past the end Ḡ.
    before = _up_to(_shares(slab, acb(start), odds, cut)[1].real / 2) if start > 0 else ZERO
    after = slab.log_G_bar.tangent(end)[0].exp()
    kept = _up_to(_shares(slab, acb(end), odds, cut)[2].real * after)
    return 2 * (found.real + before + after - kept), 2 * (found.imag + before + kept)


@remembered
def mean_l_value(slab: Densities, start: arb, log_odds: arb) -> arb:
    """Return E₀(ℓ given X > start), for start ≥ 0. Fact 12 bounds what is left out."""
    cut, odds = _crossing(slab, log_odds), log_odds.exp()

    def f(z: acb) -> acb:
        # (1 − ℓ)φ = ℓg·w/(1 − w)
        g, signal, null = _shares(slab, z, odds, cut)
        return null * g / odds if z.real.mid() < cut else signal * (z * z / -2).exp()

    knee = max(start, cut)
    end = _beyond(knee + 8 / (8 + cut))
    found = _integrate(f, [start, knee, end], f(acb(start)).real / (1 + knee)) * phi(ZERO)
    return 1 - (found.real + _up_to(Phi_bar(end))) / Phi_bar(start)

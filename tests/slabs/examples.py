"""Log densities for CustomSlab, each with a difficulty of its own."""

from functools import cache

import ebmt

DENSITIES = {
    "Cauchy": (lambda m, x: -m.log1p(x * x), 2),
    "stretched": (lambda m, x: -((1 + x * x) ** 0.25), 1.5),
    "cusp": (lambda m, x: -m.sqrt(abs(x)), 1.5),
    "corner": (lambda m, x: -m.maximum(abs(x) / 2, abs(x) - 1.125), 1),
    "two peaks": (lambda m, x: m.log(1 / (1 + (x - 5) ** 2) + 1 / (1 + (x + 5) ** 2)), 2),
    "normal": (lambda m, x: -x * x / 8, 1),
    "narrow normal": (lambda m, x: -8 * x * x, 1),
    "quasi-Cauchy": (lambda m, x: m.log(1 - abs(x) * m.Phi_bar(abs(x)) / m.phi(x)), 2),
}


@cache
def custom(name):
    return ebmt.CustomSlab(*DENSITIES[name], name)

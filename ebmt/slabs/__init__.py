"""The slabs: the prior's law for a non-zero mean. Each folder owns one slab's formulas."""

from ebmt.slabs.base import Slab, require_slab
from ebmt.slabs.custom import CustomSlab
from ebmt.slabs.laplace import Laplace
from ebmt.slabs.quasi_cauchy import QuasiCauchy

CAUCHY = QuasiCauchy()
LAPLACE = Laplace()
PAPER_SLABS: tuple[Slab, ...] = (CAUCHY, LAPLACE)

__all__ = [
    "CAUCHY",
    "LAPLACE",
    "PAPER_SLABS",
    "CustomSlab",
    "Laplace",
    "QuasiCauchy",
    "Slab",
    "require_slab",
]

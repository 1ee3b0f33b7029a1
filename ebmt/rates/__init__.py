"""The FDR, the FNR and the law of ŵ for a given θ, by quadrature in place of simulation."""

from ebmt.rates.search import least_favourable
from ebmt.rates.table import error_rates
from ebmt.rates.weight import weight_law

__all__ = ["error_rates", "least_favourable", "weight_law"]

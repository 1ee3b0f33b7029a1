"""FDR and FNR by Monte Carlo, with the kernels and rules of `ebmt.fit`.

`simulate` averages over replications, `replicate` returns each of them, and `draw` returns the
data of one. Each takes the same settings, and a seed gives the same data in all three.
"""

from ebmt.simulation.bands import band
from ebmt.simulation.bins import score_error
from ebmt.simulation.noise import Autoregressive, Equicorrelated, Normal, Student
from ebmt.simulation.study import draw, replicate, simulate

__all__ = [
    "Autoregressive",
    "Equicorrelated",
    "Normal",
    "Student",
    "band",
    "draw",
    "replicate",
    "score_error",
    "simulate",
]

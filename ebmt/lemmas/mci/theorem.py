"""Theorem 5, at the least favourable θ that was found."""

from ebmt.claims import Result
from ebmt.lemmas.fdr.any_signals import VANISHES, at_the_worst, vanishes

T5 = Result(
    "T5",
    "The FDR of MCI tends to 0",
    label="Theorem 5",
    uses=("T1", "S-2", "S-35", "S-37"),
    page="mci/t5",
)

at_the_worst(
    T5, VANISHES, "MCI", vanishes, cauchy=("0.26", "0.35", "0.6"), laplace=("0.17", "0.22", "0.38")
)

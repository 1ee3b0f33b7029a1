"""The public call: its checks, and its table."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ebmt.arguments import listed, real
from ebmt.fast.table import table
from ebmt.fitting.procedures import PROCEDURES, Procedure, procedure
from ebmt.rates.groups import Signals, grouped
from ebmt.rates.integral import rates
from ebmt.rates.problem import Problem
from ebmt.slabs import CAUCHY, Slab

if TYPE_CHECKING:
    import pandas as pd


def thresholding(method: Any) -> Procedure:
    """Return a procedure whose rates can be computed, or say where to go for the others."""
    covered = ", ".join(row.name for row in PROCEDURES if row.is_thresholding)
    advice = f"error_rates covers {covered}; use ebmt.simulate for any other procedure"
    try:
        row = procedure(method)
    except ValueError:
        raise ValueError(f"method {method!r:.60} is not known here: {advice}") from None
    if not row.is_thresholding:
        raise ValueError(f"the cut of {row.name} depends on more than ŵ: {advice}")
    return row


def error_rates(
    n: float,
    signals: Signals,
    *,
    level: float | Iterable[float] = 0.05,
    method: str | Iterable[str] = "EBayesq",
    slab: Slab = CAUCHY,
) -> "pd.DataFrame":
    """Compute the FDR and FNR of the paper's procedures for given means, with no simulation.

    The noise is independent N(0, 1), and the weight is estimated as :func:`ebmt.fit` does.

    Parameters
    ----------
    n : int or float
        The number of hypotheses, from 20 to 1e100.
    signals : list of (int, float)
        Pairs (how many, mean). All other means are 0. Signs make no difference.
    level : float or list of float
        In (0, 1), and below 1/2 for MCI.
    method : str or list of str
        "EBayesL", "EBayesq", "EBayesq.0", "EBayesq.hybrid" or "MCI": the procedures whose cut on
        ``|z|`` depends on the data through ŵ alone. :func:`ebmt.simulate` takes the others.
    slab : slab
        The slab that the procedures use.

    Returns
    -------
    pandas.DataFrame
        A row per level and method, with the columns level, method, fdr, fnr and error. The last
        estimates the absolute error of both rates, and is at most 1e-4.

    Raises
    ------
    ValueError
        If a setting is impossible, or the procedure is not covered.
    RuntimeError
        If the quadrature cannot reach that error.

    Examples
    --------
    >>> from ebmt import Laplace
    >>> found = error_rates(1e7, [(46415, 1.75)], level=[0.01, 0.05], slab=Laplace())
    >>> found[["level", "method", "fdr"]].round(3)
       level   method    fdr
    0   0.01  EBayesq  0.110
    1   0.05  EBayesq  0.179
    """
    import pandas as pd

    problem = Problem(table(slab), grouped(n, signals))
    procedures = listed("method", method, thresholding)
    levels = listed("level", level, lambda value: real("level", value, "(0, 1)"))
    rules = [(row.level(t), row) for t in levels for row in procedures]
    rows = []
    for t, row in rules:
        found = rates(problem, row, t)
        rows.append((t, row.name, found.fdr, found.fnr, max(found.fdr_error, found.fnr_error)))
    return pd.DataFrame(rows, columns=["level", "method", "fdr", "fnr", "error"])

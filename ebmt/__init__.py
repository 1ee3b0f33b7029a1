"""Spike and slab empirical Bayes multiple testing, after Castillo and Roquain (2020)."""

from importlib import import_module
from types import ModuleType

from ebmt import datasets
from ebmt.fast.functions import (
    G_bar,
    beta,
    chi,
    chi_from_log,
    f_n,
    g,
    g_minus,
    gamma,
    l_value,
    log_g,
    log_G_bar,
    log_g_minus,
    log_gamma,
    log_l_value,
    log_m2,
    log_m_value,
    log_q_value,
    log_ratio,
    m1,
    m2,
    m_tilde,
    m_value,
    q_value,
    r,
    u_star,
    w0,
    w1,
    w2,
    w_star,
    xi,
    xi_from_log,
    zeta,
    zeta_from_log,
)
from ebmt.fitting.diagnostics import DataWarning, DenseWarning, EbmtWarning
from ebmt.fitting.estimate import fit, fit_p_values
from ebmt.fitting.result import Fit
from ebmt.fitting.summary import Summary
from ebmt.rates import error_rates
from ebmt.simulation import simulate
from ebmt.slabs import CustomSlab, Laplace, QuasiCauchy

__all__ = [
    "CustomSlab",
    "DataWarning",
    "DenseWarning",
    "EbmtWarning",
    "Fit",
    "G_bar",
    "Laplace",
    "QuasiCauchy",
    "Summary",
    "beta",
    "chi",
    "chi_from_log",
    "datasets",
    "error_rates",
    "f_n",
    "fit",
    "fit_p_values",
    "g",
    "g_minus",
    "gamma",
    "l_value",
    "log_G_bar",
    "log_g",
    "log_g_minus",
    "log_gamma",
    "log_l_value",
    "log_m2",
    "log_m_value",
    "log_q_value",
    "log_ratio",
    "m1",
    "m2",
    "m_tilde",
    "m_value",
    "q_value",
    "r",
    "simulate",
    "u_star",
    "w0",
    "w1",
    "w2",
    "w_star",
    "xi",
    "xi_from_log",
    "zeta",
    "zeta_from_log",
]


def __getattr__(name: str) -> ModuleType:
    """Load `ebmt.reference` and the like on first use, so that `import ebmt` stays light."""
    if name in ("claims", "datasets", "lemmas", "reference", "report"):
        return import_module(f"ebmt.{name}")
    raise AttributeError(f"module 'ebmt' has no attribute {name!r}")

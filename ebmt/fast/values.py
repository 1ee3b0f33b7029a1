"""The ℓ-, q- and m-values. The weight enters as its log odds, log(w/(1 − w))."""

import math

from ebmt.fast.densities import log_ratio, log_tail_ratio, minus_ratio
from ebmt.fast.jit import kernel
from ebmt.fast.normal import softplus
from ebmt.fast.table import Table


@kernel
def _log_null_share(log_odds: float, log_evidence: float) -> float:
    # With w = 0 no evidence counts, not even infinite evidence.
    return 0.0 if log_odds == -math.inf else -softplus(log_odds + log_evidence)


@kernel
def log_l_value(p: Table, x: float, log_odds: float) -> float:
    """Return log ℓ(x; w)."""
    return _log_null_share(log_odds, log_ratio(p, x))


@kernel
def log_q_value(p: Table, x: float, log_odds: float) -> float:
    """Return log q(x; w)."""
    return _log_null_share(log_odds, log_tail_ratio(p, x))


@kernel
def log_m_value(p: Table, x: float, log_odds: float) -> float:
    """Return log m(x; w), by (S-45): m = ℓ·(1 + odds·g₋/φ), and g₋/g at w = 1."""
    log_minus = math.log(minus_ratio(p, x))
    if log_odds == math.inf:
        return log_minus - log_ratio(p, x)
    return log_l_value(p, x, log_odds) + softplus(log_odds + log_minus)

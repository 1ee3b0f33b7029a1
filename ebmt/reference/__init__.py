"""The paper's functions in mpmath, written from their definitions.

They have the names and arguments of those in `ebmt`, take scalars (a decimal string such as
"1e-100000" too), and work at mpmath's current precision. They share no numerical code with the
fast side. Calls from several threads take turns; set the precision before the threads start.

Examples
--------
>>> from mpmath import mp
>>> from ebmt import reference
>>> with mp.workdps(30):
...     print(reference.zeta("1e-100000"))
678.633258043144310131645904622
"""

from ebmt.reference.densities import G_bar, beta, g, g_minus, gamma, l_value, m_value, q_value
from ebmt.reference.moments import f_n, m1, m2, m_tilde
from ebmt.reference.posterior import posterior_cdf, posterior_mean, posterior_quantile, posterior_sd
from ebmt.reference.thresholds import chi, r, xi, zeta
from ebmt.reference.weights import u_star, w0, w1, w2, w_star

__all__ = [
    "G_bar",
    "beta",
    "chi",
    "f_n",
    "g",
    "g_minus",
    "gamma",
    "l_value",
    "m1",
    "m2",
    "m_tilde",
    "m_value",
    "posterior_cdf",
    "posterior_mean",
    "posterior_quantile",
    "posterior_sd",
    "q_value",
    "r",
    "u_star",
    "w0",
    "w1",
    "w2",
    "w_star",
    "xi",
    "zeta",
]

"""`fit_p_values` with its rejections, beside SciPy's BH on the same p-values."""

import warnings
from functools import partial

import numpy as np
from scipy import stats

import ebmt
from ebmt.slabs import CAUCHY
from tests.benchmarks.baselines import p_values
from tests.benchmarks.fitting import LEVEL, SPARSE, sample
from tests.benchmarks.harness import Case

# From z and its p-values to the arguments.
FORMS = {
    "": lambda z, p: {"p": p},
    ", signed": lambda z, p: {"p": p, "sign": z},
    ", −log10": lambda z, p: {"p": -np.log10(p), "scale": "-log10"},
    ", rounded": lambda z, p: {"p": p.round(4)},
    ", one-sided": lambda z, p: {"p": stats.norm.sf(z), "alternative": "greater"},
}


def prepare(form, n):
    z, _ = sample(SPARSE, n)
    p = p_values(z)
    arguments = FORMS[form](z, p)

    def ours():
        with warnings.catch_warnings(action="ignore", category=ebmt.DataWarning):
            return ebmt.fit_p_values(**arguments).reject(LEVEL)

    return lambda: stats.false_discovery_control(p) <= LEVEL, ours


def cases(quick):
    for form, power in [("", 4), *((form, 6) for form in FORMS)]:
        text, pair = f"{SPARSE}{form}, n = 1e{power}", partial(prepare, form, 10**power)
        target = 15 if (form, power) == ("", 6) else None
        yield Case("fit_p_values + reject", text, CAUCHY, "false_discovery_control", pair, target)

"""Data for the tests of the fit."""

import warnings

import numpy as np
from scipy.special import ndtri

import ebmt

SMALL = [-0.3, 0.1, 0.8, -1.2, 0.5, 6]
G = ndtri((np.arange(1000) + 0.5) / 1000)  # exact normal quantiles


def sample(n, share=0.02, mu=4.0, seed=0):
    rng = np.random.default_rng([n, seed])
    z = rng.standard_normal(n)
    s = round(share * n)
    z[:s] += mu * rng.choice([-1, 1], s)
    return rng.permutation(z)


def quiet_fit(*arguments, **options):
    """A fit to data that are odd on purpose."""
    with warnings.catch_warnings(action="ignore", category=ebmt.DataWarning):
        return ebmt.fit(*arguments, **options)

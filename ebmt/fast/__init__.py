"""The paper's functions as numba kernels."""

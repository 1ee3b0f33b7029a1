"""Lobatto's quadrature rule, which NumPy lacks."""

import numpy as np
from numpy.polynomial.legendre import Legendre


def lobatto(size: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the nodes on [−1, 1], which include both ends, and their weights."""
    last = Legendre.basis(size - 1)
    nodes = np.r_[-1, last.deriv().roots(), 1]
    return nodes, 2 / (size * (size - 1) * last(nodes) ** 2)

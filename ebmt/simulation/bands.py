"""A simulated curve with its Monte Carlo error."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def band(ax: "Axes", x: ArrayLike, estimate: ArrayLike, se: ArrayLike, **style: Any) -> None:
    """Draw a curve in a band of two standard errors each way.

    Parameters
    ----------
    ax : matplotlib.axes.Axes
        Where to draw.
    x, estimate, se : array_like
        For instance the columns mu, fdr and fdr_se of :func:`ebmt.simulate`.
    **style
        Passed on to ``ax.plot``.
    """
    middle, reach = np.asarray(estimate, float), 2 * np.asarray(se, float)
    (line,) = ax.plot(x, middle, **style)
    ax.fill_between(x, middle - reach, middle + reach, color=line.get_color(), alpha=0.2, lw=0)

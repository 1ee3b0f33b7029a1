"""Two real sets of gene-expression statistics, one sparse and one dense.

Each is a DataFrame with a row per gene, labelled by its position in the source matrix:

``estimate``, ``se``
    A difference of two group means, and its pooled standard error.
``t``, ``df``
    ``estimate / se``, and its degrees of freedom.
``z``
    The normal score with the same tail probability as t.

Both derive from the package ISLP 0.6.0, by James, Witten, Hastie, Tibshirani and Taylor. Its BSD
licence is in LICENSE.txt beside this file.
"""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["khan", "nci60"]


def _read(name: str) -> "pd.DataFrame":
    import pandas as pd

    return pd.read_csv(Path(__file__).with_name(name), index_col="id")


def nci60() -> "pd.DataFrame":
    """6830 genes in 64 cancer cell lines: the 6 ovarian lines against the rest. Sparse.

    From Ross et al. (2000), Nature Genetics 24, 227-235. The contrast was picked for its
    sparsity: it is an example, not a biological finding.

    Examples
    --------
    >>> import ebmt
    >>> list(ebmt.datasets.nci60())
    ['z', 'estimate', 'se', 't', 'df']
    """
    return _read("nci60.csv")


def khan() -> "pd.DataFrame":
    """2308 genes in 63 tumour samples: the largest class, of 23, against the rest. Dense.

    From Khan et al. (2001), Nature Medicine 7, 673-679. The z-scores have a standard deviation
    of 1.9, far from the sparse setting of the paper's theorems.
    """
    return _read("khan.csv")

"""The paper's functions as SymPy expressions. Only the modules within import SymPy."""

from typing import Any


class Exact:
    """A model whose integrals may run to `infinity`."""

    infinity: Any

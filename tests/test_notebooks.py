"""A page of a result starts with a cell of parameters, and runs with other values in it."""

import ast
import symtable
import warnings
from pathlib import Path

import jupytext
import matplotlib.pyplot as plt
import numpy as np
import pytest

import ebmt
from ebmt import lemmas

BOOK = Path(__file__).parents[1] / "book"
OTHER = ebmt.Laplace(2)
STRICT_LEVEL = 0.01

# Pages whose mathematics has no slab, or one slab alone.
NO_SLAB = {"lower_bound/s32", "lower_bound/s33"}
NO_PARAMETERS = {
    *(f"tools/s{number}" for number in range(40, 45)),
    "lower_bound/the_boundary",
    "sc/s39",
    "manual/guarded",
}
# Pages with a cell that keeps the paper's slabs, and says so.
PARTLY_FIXED = {"fdr/worst_case", "sc/h1"}
PAGES = sorted({"fdr/worst_case", *(r.page for r in lemmas.results().values())} - NO_PARAMETERS)


def code_cells(path):
    return [cell for cell in jupytext.read(path).cells if cell.cell_type == "code"]


def run_cell(source, names):
    """Run a cell, and return the value of its last line as a notebook would show it."""
    body = ast.parse(source).body
    last = body.pop().value if isinstance(body[-1], ast.Expr) else ast.Constant(None)
    exec(compile(ast.Module(body, []), "<cell>", "exec"), names)
    value = eval(compile(ast.fix_missing_locations(ast.Expression(last)), "<cell>", "eval"), names)
    if value is None or source.endswith(";"):
        return ""
    return value._repr_html_() if hasattr(value, "_repr_html_") else repr(value)


def is_in_view(line):
    points = line.get_transform().transform(line.get_xydata())
    box = line.axes.bbox.padded(1)
    return np.all((box.min <= points) & (points <= box.max), axis=1).any()


def faults(figure):
    """Yield what a reader would miss: a panel without data, or a curve that is out of view."""
    figure.canvas.draw()
    for ax in figure.axes:
        # Rules across the panel, and entries that exist only in the legend, are no data.
        curves = [c for c in ax.lines if c.get_transform() is ax.transData and len(c.get_xdata())]
        if not curves and not ax.collections:
            yield f"the panel {ax.get_title('left')!r} is empty"
        for curve in curves:
            if not is_in_view(curve):
                yield f"{curve.get_label()!r} is out of view in {ax.get_title('left')!r}"


def words(figure):
    return " ".join(text.get_text() for text in figure.findobj(plt.Text))


@pytest.mark.parametrize("page", PAGES)
def test_a_page_starts_with_its_parameters(page):
    first, *rest = code_cells(BOOK / f"{page}.md")
    assert first.metadata.get("tags") == ["parameters"]
    names = {}
    run_cell(first.source, names)
    assert ("slabs" in names) == (page not in NO_SLAB)

    # A later cell must use each parameter. One that assigns to it would undo the reader's choice.
    parameters = set(names) - {"__builtins__", "ebmt"}
    code = "\n".join(cell.source for cell in rest)
    used = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    assert parameters <= used
    assigned = set(symtable.symtable(code, page, "exec").get_symbols())
    assert not parameters & {symbol.get_name() for symbol in assigned if symbol.is_assigned()}


def test_a_plot_without_visible_data_is_a_fault():
    figure, (empty, clipped, good) = plt.subplots(1, 3)
    empty.axhline(1)
    clipped.plot([1, 2], [5, 6], label="high")
    clipped.set_ylim(0, 1)
    good.plot([1, 2], [5, 6])
    assert list(faults(figure)) == ["the panel '' is empty", "'high' is out of view in ''"]
    plt.close(figure)


@pytest.mark.notebooks
@pytest.mark.parametrize("page", PAGES)
def test_a_page_runs_with_other_parameters(page, capsys):
    first, *rest = code_cells(BOOK / f"{page}.md")
    names = {}
    run_cell(first.source, names)
    changes = {"slabs": [OTHER], "t": STRICT_LEVEL, "n": 10**5}
    names |= {name: value for name, value in changes.items() if name in names}
    if page == "values/p1":
        names["n"] = 20  # its exact sums are for a small n

    plt.close("all")
    with warnings.catch_warnings(action="error"), plt.rc_context():
        shown = [run_cell(cell.source, names) for cell in rest]
        figures = [plt.figure(number) for number in plt.get_fignums()]
        assert figures
        assert not [fault for figure in figures for fault in faults(figure)]
    text = " ".join([*shown, *map(words, figures), capsys.readouterr().out])
    plt.close("all")
    if page not in NO_SLAB | PARTLY_FIXED:
        assert str(OTHER) in text
        assert str(ebmt.Laplace()) not in text

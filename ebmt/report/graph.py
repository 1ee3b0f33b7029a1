"""Which proof uses which, as a clickable SVG drawn in layers."""

from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter
from html import escape
from statistics import fmean

from ebmt.claims import Result

_WIDTH, _ROW, _PER_ROW = 720, 62, 12
_BOX = (46, 24)


def _layers(uses: Mapping[str, Sequence[str]]) -> list[list[str]]:
    """Put each result in the first row with room below all that it uses."""
    layers: list[list[str]] = []
    depth: dict[str, int] = {}
    for name in TopologicalSorter(uses).static_order():
        row = 1 + max((depth[used] for used in uses[name]), default=-1)
        while row < len(layers) and len(layers[row]) == _PER_ROW:
            row += 1
        if row == len(layers):
            layers.append([])
        layers[row].append(name)
        depth[name] = row
    return layers


def layout(uses: Mapping[str, Sequence[str]]) -> dict[str, tuple[float, float]]:
    """Return each result's centre. Rows are sorted by their neighbours, to cut crossings."""
    layers = _layers(uses)
    near = {name: [*uses[name], *(n for n in uses if name in uses[n])] or [name] for name in uses}
    x = dict.fromkeys(uses, _WIDTH / 2)
    for _ in range(12):
        for layer in layers + layers[::-1]:
            layer.sort(key=lambda name: fmean(x[other] for other in near[name]))
            x |= {name: _WIDTH * (i + 0.5) / len(layer) for i, name in enumerate(layer)}
    return {n: (x[n], _ROW * (row + 0.5)) for row, layer in enumerate(layers) for n in layer}


def draw(results: Sequence[Result], fills: Mapping[str, str], links: Mapping[str, str]) -> str:
    """Return the graph. Pointing at a result lights up its edges; a false one has a red border."""
    place = layout({result.id: result.uses for result in results})
    number = {result.id: i for i, result in enumerate(results)}
    width, height = _BOX
    style, edges, nodes = [], [], []
    for i, result in enumerate(results):
        x, y = place[result.id]
        for used in result.uses:
            (x0, y0), y1 = place[used], y - height / 2
            y0 += height / 2
            path = f"M{x0:.0f},{y0} C{x0:.0f},{y0 + 30} {x:.0f},{y1 - 30} {x:.0f},{y1}"
            edges.append(f'<path class="from{number[used]} to{i}" opacity=".4" d="{path}"/>')
        lit = f"svg:has(#node{i}:is(:hover,:focus))"
        style.append(f"{lit} .to{i}{{stroke:#0072b2;stroke-width:2.5;opacity:1}}")
        style.append(f"{lit} .from{i}{{stroke:#d55e00;stroke-width:2.5;opacity:1}}")
        border = 'stroke="#c00" stroke-width="3"' if result.printed == "false" else 'stroke="#666"'
        nodes.append(
            f'<a id="node{i}" style="text-decoration:none" href="{escape(links[result.id])}">'
            f"<title>{escape(f'{result.label}: {result.title}')}</title>"
            f'<rect x="{x - width / 2:.0f}" y="{y - height / 2}" width="{width}" height="{height}" '
            f'rx="6" fill="{fills[result.id]}" {border}/>'
            f'<text x="{x:.0f}" y="{y + 4.5}" fill="#000">{escape(result.id)}</text></a>'
        )
    bottom = max(y for _, y in place.values()) + _ROW / 2
    return (
        f'<div class="ebmt-graph"><svg viewBox="0 0 {_WIDTH} {bottom}" style="min-width:600px" '
        f'role="group" aria-label="Which proof uses which result, from the top down">'
        f"<style>{''.join(style)}</style>"
        f'<g fill="none" stroke="#888">{"".join(edges)}</g>'
        f'<g font-size="13" text-anchor="middle">{"".join(nodes)}</g></svg></div>'
    )

"""Which proof uses which, as a clickable SVG drawn in layers."""

from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter
from html import escape
from statistics import fmean

from ebmt.claims import Result

_WIDTH, _ROW, _PER_ROW = 720, 62, 12
_BOX = (46, 24)
_HALO = 4  # how far a lit node's colour reaches beyond its box
_USED, _USING = "#1a8cd8", "#e8710a"  # each shows on a light and on a dark page
_POINTED = ":is(:hover,:focus)"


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


def _rect(x: float, y: float, spare: float, paint: str) -> str:
    width, height = (side + 2 * spare for side in _BOX)
    place = f'x="{x - width / 2:.0f}" y="{y - height / 2:.0f}" width="{width}" height="{height}"'
    return f'<rect {place} rx="{6 + spare}" {paint}/>'


def _lighting(count: int) -> str:
    """Return the CSS that lights up the classes `to7` and `from7` while node 7 is pointed at."""
    rules = [f".ebmt-graph:has(a{_POINTED}) :where(a,path):not({_POINTED}){{opacity:.2}}"]
    for i in range(count):
        for way, colour in ("to", _USED), ("from", _USING):
            lit = f".ebmt-graph:has(#node{i}{_POINTED})"
            rules.append(f"{lit} .{way}{i}{{opacity:1;--lit:{colour};stroke-width:2.5}}")
    return "".join(rules)


def key(results: Sequence[Result], colours: Mapping[str, str]) -> str:
    """Return what the fills mean, and the letters: the first result of each series is spelt out."""
    box = "color:#000;padding:2px 8px;white-space:nowrap;line-height:2"
    fills = [f'<span style="background:{c};{box}">{escape(n)}</span>' for n, c in colours.items()]
    firsts: dict[str, Result] = {}
    for result in results:
        firsts.setdefault(result.id.rstrip("0123456789"), result)
    letters = [
        f'<span style="white-space:nowrap"><b>{escape(r.id)}</b> is {escape(r.label)}</span>'
        for r in firsts.values()
    ]
    return f'<p>{" ".join(fills)}</p><p class="ebmt-letters">{", ".join(letters)}.</p>'


def draw(results: Sequence[Result], fills: Mapping[str, str], links: Mapping[str, str]) -> str:
    """Return the graph. A result lights up its neighbours, and a false one has a red border."""
    place = layout({result.id: result.uses for result in results})
    number = {result.id: i for i, result in enumerate(results)}
    edges, nodes = [], []
    for i, result in enumerate(results):
        x, y = place[result.id]
        for used in result.uses:
            x0, y0, y1 = place[used][0], place[used][1] + _BOX[1] / 2, y - _BOX[1] / 2
            path = f"M{x0:.0f},{y0} C{x0:.0f},{y0 + 30} {x:.0f},{y1 - 30} {x:.0f},{y1}"
            edges.append(
                f'<path class="from{number[used]} to{i}" style="stroke:var(--lit,#888)" '
                f'opacity=".4" d="{path}"/>'
            )
        near = [f"from{number[used]}" for used in result.uses]
        near += [f"to{number[other.id]}" for other in results if result.id in other.uses]
        false = result.printed == "false"
        border = 'stroke="#c00" stroke-width="3"' if false else 'stroke="#666" stroke-width="1"'
        nodes.append(
            f'<a id="node{i}" class="{" ".join(near)}" style="text-decoration:none" '
            f'href="{escape(links[result.id])}">'
            f"<title>{escape(f'{result.label}: {result.title}')}</title>"
            + _rect(x, y, _HALO, 'style="fill:var(--lit,none)"')
            + _rect(x, y, 0, f'fill="{fills[result.id]}" {border}')
            + f'<text x="{x:.0f}" y="{y + 4.5}" fill="#000">{escape(result.id)}</text></a>'
        )
    bottom = max(y for _, y in place.values()) + _ROW / 2
    return (
        f'<div class="ebmt-graph"><svg viewBox="0 0 {_WIDTH} {bottom}" style="min-width:600px" '
        f'role="group" aria-label="Which proof uses which result, from the top down">'
        f"<style>{_lighting(len(results))}</style>"
        f'<g fill="none">{"".join(edges)}</g>'
        f'<g font-size="13" text-anchor="middle">{"".join(nodes)}</g></svg></div>'
    )

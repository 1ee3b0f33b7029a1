"""The table of witnesses: values that hold together, and how far each could move alone."""

from collections.abc import Sequence
from decimal import Decimal

from ebmt.claims.search import Best
from ebmt.claims.witnesses import Onset
from ebmt.report.tables import Cell, Table, number
from ebmt.slabs import PAPER_SLABS


def _alone(best: Best) -> str:
    symbol = best.witness.symbol
    if not best.best:
        return f"no {symbol} was found"
    if best.at_limit:
        whole = isinstance(best.witness, Onset)
        return f"{symbol} {'is not needed' if whole else f'= {number(best.best)}, its limit'}"
    value = Decimal(best.best)  # the search gives three digits, and of a deep onset fewer
    text = f"{symbol} = {number(f'{value:.{3 if abs(value.adjusted()) < 30 else 1}g}')}"
    if best.growing:
        way = "growing" if best.witness.bolder < 0 else "falling"
        return f"{text} and still {way} at the cut, so none may exist"
    return text


def _cell(bests: Sequence[Best]) -> Cell:
    declared = ", ".join(
        f"{b.witness.symbol} = {number(b.committed)}" for b in bests if b.committed
    )
    lead = "best seen" if len(bests) == 1 else "best seen, moving one alone"
    fails = "" if all(best.holds_as_declared for best in bests) else " (fails)"
    return Cell(
        declared + fails if declared else "–", f"{lead}: {'; or '.join(map(_alone, bests))}"
    )


def constants_table(found: Sequence[Best]) -> Table:
    """Return a row per claim and a column per slab. An entry leads with the declared values."""
    claims: dict[str, dict[str, list[Best]]] = {}
    for best in found:
        claims.setdefault(best.claim, {}).setdefault(best.slab, []).append(best)
    seen = dict.fromkeys(best.slab for best in found)
    slabs = [str(slab) for slab in PAPER_SLABS if str(slab) in seen or not seen]
    slabs += [name for name in seen if name not in slabs]
    rows = [
        [Cell(claim, formulas=True), *(_cell(own[slab]) if slab in own else "–" for slab in slabs)]
        for claim, own in claims.items()
    ]
    return Table(["Claim", *slabs], rows)

"""The command line: `ebmt check` and `ebmt search`."""

import argparse
import json
import os
from collections.abc import Sequence

from ebmt import lemmas
from ebmt.claims import Result
from ebmt.report.checks import best_constants, check_all, constants_table
from ebmt.report.runs import BACKENDS


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "ebmt", description="Check the results of Castillo and Roquain's supplement."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    check = commands.add_parser("check", help="judge claims; exit 0 if all end as expected")
    check.add_argument("--backend", choices=BACKENDS, default="fast", help="default: fast")
    search = commands.add_parser("search", help="find the best constants and onsets")
    for command in (check, search):
        command.add_argument("ids", nargs="*", metavar="ID", help="S-11, P1, T3...; default: all")
        command.add_argument("--json", action="store_true", help="print JSON")
        command.add_argument("--workers", type=int, metavar="N", help="how many processes to use")
    return parser


def _check(results: Sequence[Result], backend: str, workers: int, as_json: bool) -> int:
    reports = check_all(results, backend, workers)
    wrong = [report.result.id for report in reports if not report.ok]
    if as_json:
        print(json.dumps([report.to_json() for report in reports], indent=1))
    else:
        print(*reports, sep="\n\n")
        verdicts = [verdict for report in reports for verdict in report.verdicts]
        expected = sum(verdict.as_expected for verdict in verdicts)
        print(f"\n{expected} of {len(verdicts)} verdicts are as expected.")
        if wrong:
            print(f"Look at {', '.join(wrong)}.")
    return int(bool(wrong))


def _search(results: Sequence[Result], workers: int, as_json: bool) -> int:
    found = dict(zip(results, best_constants(results, workers), strict=True))
    if as_json:
        rows = [
            {"id": r.id, **vars(b), "witness": b.witness.symbol} for r in found for b in found[r]
        ]
        print(json.dumps(rows, indent=1))
    else:
        for result, bests in found.items():
            print(f"{result.label}\n{constants_table(bests) if bests else 'No witnesses.'}\n")
    return int(not all(best.best for bests in found.values() for best in bests))


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    parser = _parser()
    options = parser.parse_args(argv)
    try:
        results = [lemmas.find(name) for name in options.ids or lemmas.results()]
    except ValueError as error:
        parser.error(str(error))
    # Starting a process costs about as much as sampling a result.
    many = len(results) > 4 or getattr(options, "backend", "fast") != "fast"
    workers = options.workers or (min(os.cpu_count() or 1, 8) if many else 1)
    try:
        if options.command == "check":
            return _check(results, options.backend, workers, options.json)
        return _search(results, workers, options.json)
    except KeyboardInterrupt:
        return 130

"""The command line: `ebmt check` and `ebmt search`."""

import argparse
import io
import json
import os
import re
import runpy
import signal
import sys
import traceback
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any

from ebmt import lemmas
from ebmt.claims import Result
from ebmt.claims.engine import BACKENDS
from ebmt.report import plain_text
from ebmt.report.checks import best_constants, check_all
from ebmt.report.constants import constants_table
from ebmt.slabs import CAUCHY, Laplace, Slab

_MOST_WORKERS = 8  # by default; each holds its own copy of the kernels
_FEW = 4  # results: starting a process costs about as much as sampling one
_SLABS = "quasi-Cauchy, Laplace, 'Laplace(2)', or mine.py:name for a slab made in a file"

# What a shell reports for a process that a signal ended.
_INTERRUPTED, _PIPE_CLOSED, _TERMINATED = 130, 141, 143


def _positive(text: str) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]*", text):
        raise argparse.ArgumentTypeError(f"must be a whole number, at least 1; got {text}")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "ebmt", description="Check the results of Castillo and Roquain's supplement, or your own."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    check = commands.add_parser("check", help="judge claims; exit 0 if all end as expected")
    check.add_argument("--backend", choices=BACKENDS, default="fast", help="default: fast")
    search = commands.add_parser("search", help="find the best constants and onsets")
    for command in (check, search):
        command.add_argument(
            "ids", nargs="*", metavar="ID", help="S-11, P1, T3..., or a file mine.py; default: all"
        )
        command.add_argument("--slab", help=f"{_SLABS}; default: the paper's two")
        command.add_argument("--json", action="store_true", help="print JSON")
        command.add_argument("--workers", type=_positive, metavar="N", help="how many processes")
    return parser


@cache
def _run_file(path: Path) -> dict[str, Any]:
    """Run a user's file as an import would, and return its names."""
    if not path.is_file():
        raise ValueError(f"there is no file {path}")
    sys.path.insert(0, str(path.parent))
    try:
        with redirect_stdout(sys.stderr):  # so that its prints leave the JSON whole
            return runpy.run_path(str(path), run_name=path.stem)
    except SystemExit as stop:
        # Its status would pass for a verdict.
        raise ValueError(f"{path.name} exits before its claims are checked") from stop


def _results(name: str) -> list[Result]:
    if not name.endswith(".py"):
        return [lemmas.find(name)]
    values = _run_file(Path(name).resolve()).values()
    found = list(dict.fromkeys(value for value in values if isinstance(value, Result)))
    if not found:
        raise ValueError(f'{name} declares no result; start with mine = Result("mine", "a title")')
    return found


def _slab(text: str) -> Slab:
    if match := re.fullmatch(r"(.+\.py)(?::(\w+))?", text):
        names = _run_file(Path(match[1]).resolve())
        slabs = {name: value for name, value in names.items() if isinstance(value, Slab)}
        if match[2] in slabs or (not match[2] and len(slabs) == 1):
            return slabs[match[2] or next(iter(slabs))]
        choices = " or ".join(f"{match[1]}:{name}" for name in slabs)
        raise ValueError(f"write --slab {choices}" if slabs else f"{match[1]} defines no slab")
    plain = re.sub(r"\s|^ebmt\.", "", text.lower())
    if re.fullmatch(r"quasi[-_]?cauchy(\(\))?", plain):
        return CAUCHY
    if match := re.fullmatch(r"laplace[(:=]?(?:a=)?([-+]?[\d.]+(?:e[-+]?\d+)?)?\)?", plain):
        return Laplace(float(match[1])) if match[1] else Laplace()
    raise ValueError(f"--slab takes {_SLABS}; got {text!r}")


def _check(results: Sequence[Result], slab: Slab | None, options: argparse.Namespace) -> int:
    reports = check_all(results, options.backend, options.workers, slab=slab)
    wrong = [report.result.id for report in reports if not report]
    if options.json:
        print(json.dumps([report.to_json() for report in reports], indent=1))
    else:
        print(*reports, sep="\n\n")
        verdicts = [verdict for report in reports for verdict in report.verdicts]
        expected = sum(verdict.as_expected for verdict in verdicts)
        print(f"\n{expected} of {len(verdicts)} verdicts are as expected.")
        claims = [claim for result in results for claim in result.claims]
        if left_out := sum(not claim.is_about(slab) for claim in claims if slab):
            print(f"Claims left out, as simulated or about other slabs: {left_out}.")
        if wrong:
            print(f"Look at {', '.join(wrong)}.")
    return int(bool(wrong))


def _search(results: Sequence[Result], slab: Slab | None, options: argparse.Namespace) -> int:
    found = dict(zip(results, best_constants(results, options.workers, slab=slab), strict=True))
    if options.json:
        rows = [
            {"id": r.id, **vars(b), "witness": b.witness.symbol} for r in found for b in found[r]
        ]
        print(json.dumps(rows, indent=1))
    else:
        for result, bests in found.items():
            print(f"{result.label}\n{constants_table(bests) if bests else 'No witnesses.'}\n")
    return int(not all(best.best for bests in found.values() for best in bests))


def _run(options: argparse.Namespace) -> int:
    slab = None if options.slab is None else _slab(options.slab)
    results = [result for name in options.ids for result in _results(name)]
    results = results or lemmas.about(slab)
    many = len(results) > _FEW or getattr(options, "backend", "fast") != "fast"
    options.workers = options.workers or (min(os.cpu_count() or 1, _MOST_WORKERS) if many else 1)
    return (_check if options.command == "check" else _search)(results, slab, options)


def _users_line(error: BaseException, options: argparse.Namespace) -> str:
    """Return the last line of a file given on the command line that an error passed through."""
    given = [re.sub(r":\w+$", "", name) for name in [*options.ids, options.slab or ""]]
    files = {str(Path(name).resolve()): name for name in given if name.endswith(".py")}
    frames = traceback.extract_tb((error.__cause__ or error).__traceback__)
    lines = [f"{files[f.filename]}, line {f.lineno}: " for f in frames if f.filename in files]
    return lines[-1] if lines else ""


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        # The claims are in Unicode, which a legacy code page such as cp1252 cannot hold.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=plain_text.ERRORS)
    parser = _parser()
    options = parser.parse_args(argv)
    previous = signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED))
    try:
        status = _run(options)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except Exception as error:
        where = _users_line(error, options)
        if not (where or isinstance(error, ValueError | SyntaxError)):
            raise
        kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
        parser.exit(2, f"ebmt: error: {where}{kind}{error}\n")
    finally:
        signal.signal(signal.SIGTERM, previous)

"""Run the benchmarks in this folder, and print a Markdown table."""

import argparse
import importlib
from pathlib import Path

from tests.benchmarks import harness


def all_cases(quick):
    """Yield each case with the name of its module."""
    for path in sorted(Path(__file__).parent.glob("[!_]*.py")):
        module = importlib.import_module(f"tests.benchmarks.{path.stem}")
        if hasattr(module, "cases"):
            yield from ((path.stem, case) for case in module.cases(quick))


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument(
        "filters", nargs="*", help="run the rows whose module and cells contain all of these"
    )
    parser.add_argument("--quick", action="store_true", help="smaller inputs and fewer repeats")
    options = parser.parse_args()
    chosen = [
        case
        for module, case in all_cases(options.quick)
        if all(word.lower() in f"{module} {case}".lower() for word in options.filters)
    ]
    if not chosen:
        parser.error(f"no benchmark matches {' '.join(options.filters)}")
    print(harness.hardware(), end="\n\n")
    print(harness.markdown(harness.COLUMNS))
    print(harness.markdown(["---"] * len(harness.COLUMNS)))
    for case in chosen:
        costs = harness.measure(case, budget=0.2 if options.quick else 1.0)
        print(harness.markdown(harness.row(case, *costs)), flush=True)


if __name__ == "__main__":
    main()

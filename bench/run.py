"""Runs the jobs in bench/jobs and prints a Markdown table of times and ratios."""

import argparse
import importlib
import tempfile
from pathlib import Path

from harness import HEADER, Figure, Inputs

JOBS = sorted(path.stem for path in (Path(__file__).parent / "jobs").glob("[a-z]*.py"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="one post a line")
    parser.add_argument("--labels", type=Path, required=True, help="0 or 1, a line each")
    parser.add_argument("--unlabelled", type=Path, required=True, help="many posts, one a line")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS)
    options = parser.parse_args()

    files = [path.resolve() for path in (options.corpus, options.labels, options.unlabelled)]
    corpus, labels, unlabelled = files
    print(HEADER)
    figures = []
    try:
        for job in options.jobs:
            with tempfile.TemporaryDirectory() as scratch:
                inputs = Inputs(corpus, labels, unlabelled, Path(scratch), options.rounds)
                for result in importlib.import_module(f"jobs.{job}").run(inputs):
                    if isinstance(result, Figure):
                        figures.append(result)
                    else:
                        print(result.row(), flush=True)
    finally:
        # A job that fails must not cost the figures of those before it.
        print("\n| job | measured | target |\n|---|--:|--:|")
        for figure in figures:
            print(figure.row())


if __name__ == "__main__":
    main()

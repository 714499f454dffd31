"""Tests systems that `make all` has trained, for those too slow to cross-validate.

On its test rows they stand beside scikit-learn's n-gram SVM, plain and under each disguise.
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd

from _linear import baseline
from disguises import decide, show_f1
from linear_accuracy import beside_perspective, show


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the OUT of make all")
    parser.add_argument("--system", default="best")
    parser.add_argument("--disguises", action="store_true", help="scores the rows 11 times")
    parser.add_argument("--toxicity-gold", type=Path, help="goldstd_Convention.csv")
    options = parser.parse_args()

    rows = pd.read_parquet(options.folder / "corpus.parquet")
    test, peer = rows[rows.split == "test"], baseline(rows[rows.split == "train"])
    ours = pd.read_parquet(options.folder / options.system / "scores.parquet")
    margins = peer.decision_function(test.text)
    print("| system | F1 | AUC |\n|---|--:|--:|")
    show(options.system, test.label, ours.aggressive, ours.probability)
    show("scikit-learn", test.label, margins > 0, margins)

    model = options.folder / options.system / "model"
    with tempfile.TemporaryDirectory() as scratch:
        if options.toxicity_gold:
            beside_perspective(options.toxicity_gold, model, Path(scratch))
        if options.disguises:
            show_f1(decide(test, model, peer, Path(scratch)), options.system)


if __name__ == "__main__":
    main()

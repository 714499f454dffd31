"""Cross-validates a recipe beside scikit-learn's n-gram SVM, on the same folds."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score, roc_auc_score

from _linear import baseline, cross_validate, parser, score, train
from harness import bronca

CALIBRATION_BINS = 10


def scikit_learn_margins(rows: pd.DataFrame) -> pd.Series:
    margins = pd.Series(0.0, index=rows.index)
    for fold, test in rows.groupby("fold"):
        margins[test.index] = baseline(rows[rows.fold != fold]).decision_function(test.text)
    return margins


def calibration_error(rows: pd.DataFrame) -> float:
    bins = np.minimum(rows.probability * CALIBRATION_BINS // 1, CALIBRATION_BINS - 1)
    return float((rows.probability - rows.label).groupby(bins).sum().abs().sum() / len(rows))


def show(system: str, labels: pd.Series, decisions: pd.Series, scores: pd.Series) -> None:
    print(f"| {system} | {f1_score(labels, decisions):.3f} | {roc_auc_score(labels, scores):.3f} |")


def beside_perspective(path: Path, model: Path, scratch: Path) -> None:
    gold = pd.read_csv(path)
    gold = gold[(gold.coder_1 == gold.coder_2) & gold.TOXICITY.notna()]
    ours = score(model, gold.text.tolist(), scratch).probability
    print(
        f"AUC on the {len(gold)} posts of toxicity-gold whose coders agree: "
        f"{roc_auc_score(gold.coder_1, ours):.3f}; "
        f"Perspective {roc_auc_score(gold.coder_1, gold.TOXICITY):.3f}"
    )


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--toxicity-gold", type=Path, help="goldstd_Convention.csv")
    options, corpus = arguments.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        rows = cross_validate(corpus, options, scratch)
        print("| system | F1 | AUC |\n|---|--:|--:|")
        show(options.recipe, rows.label, rows.aggressive, rows.probability)
        margins = scikit_learn_margins(rows)
        show("scikit-learn", rows.label, margins > 0, margins)
        bronca("train", "--sample", "--recipe", options.recipe, "--out", scratch / "sample")
        scores = score(scratch / "sample", rows.text.tolist(), scratch)
        show("trained on the sample alone", rows.label, scores.aggressive, scores.probability)
        print(f"\nExpected calibration error: {calibration_error(rows):.3f}")
        if options.toxicity_gold:
            model = train(rows, options.recipe, scratch)
            beside_perspective(options.toxicity_gold, model, scratch)


if __name__ == "__main__":
    main()

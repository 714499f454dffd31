"""Compares a model, `fast` on a few labels alone, and the model adapted to those labels.

Each draw takes its labels at random from a corpus, and is tested on the other rows. A corpus is a
file as `bronca ingest` writes it, with one label.
"""

import argparse
import tempfile
from pathlib import Path
from subprocess import CalledProcessError

import pandas as pd
from sklearn.metrics import f1_score, roc_auc_score

from harness import bronca

SYSTEMS = ["start", "alone", "adapted"]
DRAWS = {50: 10, 200: 5, 1000: 3}
# A small corpus keeps some rows to test on, and a large one is not scored whole.
LARGEST_SHARE = 0.7
MOST_TESTED = 4000


def measure(model: object, test: pd.DataFrame, scratch: Path) -> list[float]:
    test[["text"]].to_parquet(scratch / "test.parquet", index=False)
    bronca("score", model, scratch / "test.parquet", "--out", scratch / "scores.parquet")
    scores = pd.read_parquet(scratch / "scores.parquet")
    return [roc_auc_score(test.label, scores.probability), f1_score(test.label, scores.aggressive)]


def draw(
    start: str, flags: list[str], rows: pd.DataFrame, labels: int, scratch: Path
) -> list[float]:
    """The AUC of each system, then its F1, with the first rows labelled."""
    own, others = rows[:labels], rows[labels:]
    test = others[~others.group.isin(own.group)][:MOST_TESTED]
    own[["text", "label"]].to_parquet(scratch / "own.parquet", index=False)
    train = ["train", scratch / "own.parquet", "--force", "--out"]
    bronca(*train, scratch / "alone")
    bronca(*train, scratch / "adapted", "--from", start, *flags)
    results = [
        measure(model, test, scratch) for model in (start, scratch / "alone", scratch / "adapted")
    ]
    return [figure for metric in zip(*results, strict=True) for figure in metric]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to train --from.")
    parser.add_argument("model", help="a folder, ready or ready-large")
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--first-seed", type=int, default=0)
    options, flags = parser.parse_known_args()

    names = [f"{metric}, {system}" for metric in ("AUC", "F1") for system in SYSTEMS]
    print(f"| corpus | labels | draws | {' | '.join(names)} |\n|---|{'--:|' * (2 + len(names))}")
    for path in options.corpora:
        corpus = pd.read_parquet(path).dropna(subset="label")
        for size, draws in DRAWS.items():
            labels, results = min(size, int(LARGEST_SHARE * len(corpus))), []
            for seed in range(options.first_seed, options.first_seed + draws):
                rows = corpus.sample(frac=1, random_state=seed)
                with tempfile.TemporaryDirectory() as scratch:
                    try:
                        results.append(draw(options.model, flags, rows, labels, Path(scratch)))
                    except CalledProcessError as error:
                        raise SystemExit(error.stderr.decode()) from None
            means = " | ".join(f"{mean:.3f}" for mean in pd.DataFrame(results).mean())
            print(f"| {path.stem} | {labels} | {draws} | {means} |", flush=True)


if __name__ == "__main__":
    main()

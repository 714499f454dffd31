"""Measures how often the report's 95% interval covers a corpus's true share, and how wide it is.

Each draw runs `bronca pick`, fills in the corpus's own labels and runs `bronca report --checked`.
The corpus is a file as `bronca ingest` writes it, with one label.
"""

import argparse
import math
import tempfile
from pathlib import Path

import pandas as pd

from harness import bronca

Z = 1.959964


def wilson(share: float, labels: int) -> tuple[float, float]:
    """The interval of the labels alone."""
    pull = Z * Z / labels
    reach = math.sqrt(pull * share * (1 - share) + pull * pull / 4)
    return (share + pull / 2 - reach) / (1 + pull), (share + pull / 2 + reach) / (1 + pull)


def thinned(rows: pd.DataFrame, share: float) -> pd.DataFrame:
    """All the negative rows, and as many positive ones as make this share."""
    others = rows[rows.label == 0]
    kept = round(len(others) * share / (1 - share))
    return pd.concat([others, rows[rows.label == 1].sample(kept, random_state=0)])


def draw(labels: pd.Series, count: int, seed: int, scratch: Path) -> list[float]:
    """The report's interval, then that of the labels alone."""
    scores, picked, checked = (scratch / f"{name}.parquet" for name in ("scores", "a", "b"))
    bronca("pick", scores, "--rows", count, "--seed", seed, "--out", picked)
    sheet = pd.read_parquet(picked)
    sheet["label"] = sheet.id.map(labels)
    sheet.to_parquet(checked, index=False)
    bronca("report", scores, "--checked", checked, "--out", scratch / "report")
    share = pd.read_parquet(scratch / "report" / "share.parquet").iloc[0]
    return [share.low, share.high, *wilson(sheet.label.mean(), count)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model", default="ready", help="one that did not learn from the corpus")
    parser.add_argument("--labels", type=int, default=300)
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument("--share", type=float, help="drops positive rows, down to this share")
    args = parser.parse_args()

    rows = pd.read_parquet(args.corpus, columns=["id", "text", "label"])
    rows = thinned(rows, args.share) if args.share else rows
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        rows[["id", "text"]].to_parquet(scratch / "posts.parquet", index=False)
        bronca("score", args.model, scratch / "posts.parquet", "--out", scratch / "scores.parquet")
        flagged = pd.read_parquet(scratch / "scores.parquet").aggressive.mean()
        labels = rows.set_index("id").label
        draws = pd.DataFrame([draw(labels, args.labels, at, scratch) for at in range(args.draws)])

    truth = rows.label.mean()
    print(f"{len(rows)} posts, {truth:.1%} positive; the model flags {flagged:.1%}\n")
    print("| interval | covers | mean width |\n|---|--:|--:|")
    for name, low, high in [("the report's", 0, 1), ("of the labels alone", 2, 3)]:
        covers = ((draws[low] <= truth) & (truth <= draws[high])).mean()
        print(f"| {name} | {covers:.1%} | {(draws[high] - draws[low]).mean():.4f} |")


if __name__ == "__main__":
    main()

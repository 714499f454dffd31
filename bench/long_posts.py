"""Whether an attack stays flagged among calm posts, and calm posts stay calm when joined.

The corpus is a Parquet file with the columns `text` and `label`, of posts that the model has not
learned from; of a file from `bronca ingest --hold-out`, only the test rows are used. Attacks are
the aggressive posts that the model flags alone, and calm posts those that it does not flag.
"""

import argparse
import random
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from _linear import score

SIDES = (1, 5, 25)
LONG_POST_WORDS = 2000
# Mentions, hashtags and masked links keep their marks.
PUNCTUATION = re.compile(r"""[.,;:!?¡¿…"“”«»()\[\]'-]+""")
Flags = Callable[[list[str]], list[bool]]


def as_typed(post: str) -> str:
    return " ".join(post.split())


def unpunctuated(post: str) -> str:
    return as_typed(PUNCTUATION.sub(" ", post))


@dataclass(frozen=True)
class Style:
    name: str
    rewrite: Callable[[str], str]
    separator: str = " "


STYLES = (
    Style("a line break", as_typed, "\n"),
    Style("a full stop", lambda post: as_typed(post).rstrip(".") + "."),
    Style("a space", as_typed),
    Style("a space, no punctuation", unpunctuated),
    Style("a space, no punctuation or capitals", lambda post: unpunctuated(post).lower()),
)


def shares_flagged(
    flags: Flags, attacks: list[str], calm: list[str], style: Style, trials: int
) -> list[float]:
    """Of attacks in each length of post, and last of ten calm posts."""
    chance = random.Random(0)

    def those(posts: list[str], flagged: bool) -> list[str]:
        posts = [post for post in map(style.rewrite, posts) if post]
        return [post for post, flag in zip(posts, flags(posts), strict=True) if flag == flagged]

    def share(posts: list[list[str]]) -> float:
        return sum(flags([style.separator.join(parts) for parts in posts])) / len(posts)

    def among(attack: str, side: int) -> list[str]:
        return [*chance.choices(calm, k=side), attack, *chance.choices(calm, k=side)]

    attacks, calm = those(attacks, flagged=True)[:trials], those(calm, flagged=False)
    mean_words = sum(len(post.split()) for post in calm) / len(calm)
    sides = (*SIDES, round(LONG_POST_WORDS / mean_words / 2))
    kept = [share([among(attack, side) for attack in attacks]) for side in sides]
    return [*kept, share([chance.choices(calm, k=10) for _ in range(trials)])]


def show(flags: Flags, options: argparse.Namespace) -> None:
    rows = pd.read_parquet(options.corpus)
    if "split" in rows and (rows.split == "test").any():
        rows = rows[rows.split == "test"]
    attacks = rows.text[rows.label == 1].tolist()
    pools = {"the corpus": rows.text[rows.label == 0].tolist()}
    if options.calm:
        pools[options.calm.name] = options.calm.read_text(encoding="utf-8").splitlines()

    sides = " | ".join(f"{side} on each side" for side in SIDES)
    print(f"| calm posts of | joined by | {sides} | {LONG_POST_WORDS:,} words | ten calm posts |")
    print("|---|---|" + "--:|" * (len(SIDES) + 2))
    for name, calm in pools.items():
        for style in STYLES:
            shares = shares_flagged(flags, attacks, calm, style, options.trials)
            print(f"| {name} | {style.name} | " + " | ".join(f"{it:.1%}" for it in shares) + " |")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("model", type=Path)
    arguments.add_argument("corpus", type=Path)
    arguments.add_argument("--calm", type=Path, help="more posts to hide attacks in, one a line")
    arguments.add_argument("--trials", type=int, default=500, help="the most posts for a figure")
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        show(lambda posts: score(options.model, posts, Path(scratch)).aggressive.tolist(), options)


if __name__ == "__main__":
    main()

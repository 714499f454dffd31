"""The time and the memory that a report on a million scored posts takes."""

import random
from collections.abc import Iterator

import pandas as pd

from harness import Figure, Inputs, bronca, distinct_posts, footprint, lines

POSTS = 1_000_000
ACCOUNTS = 500_000
MAY_2024 = 1_714_521_600
SPAN_SECONDS = 60 * 86_400


def feed(posts: list[str]) -> pd.DataFrame:
    """Distinct posts, each with an author, a time and a mention. A few accounts have most."""
    chance = random.Random(0)

    def account() -> str:
        return f"cuenta_{int(ACCOUNTS * chance.random() ** 2)}"

    rows = [
        (f"@{account()} {post}", account(), MAY_2024 + chance.randrange(SPAN_SECONDS))
        for post in distinct_posts(posts, POSTS)
    ]
    return pd.DataFrame(rows, columns=["text", "screen_name", "created_at"])


def run(inputs: Inputs) -> Iterator[Figure]:
    posts = inputs.scratch / "posts.parquet"
    feed(lines(inputs.unlabelled)).to_parquet(posts, index=False)
    for extension in ("parquet", "csv"):
        scores = inputs.scratch / f"scores.{extension}"
        bronca("score", posts, "--out", scores)
        elapsed, megabytes = footprint("report", scores, "--out", inputs.scratch / "report")
        yield Figure(
            f"report on {POSTS:,} scored posts, from {extension}",
            f"{elapsed:.1f} s, {megabytes:.0f} MB",
            "under 10 s and 1 GB",
        )

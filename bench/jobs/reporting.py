"""The time and the memory that a report on a million scored posts takes."""

import random
import subprocess
from collections.abc import Iterator

import pandas as pd

from harness import BRONCA, Figure, Inputs, bronca, distinct_posts, lines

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
    posts, usage = inputs.scratch / "posts.parquet", inputs.scratch / "usage"
    feed(lines(inputs.unlabelled)).to_parquet(posts, index=False)
    for extension in ("parquet", "csv"):
        scores = inputs.scratch / f"scores.{extension}"
        bronca("score", posts, "--out", scores)
        # Under GNU time, since a child's own figure would start from this process's size.
        timed = ["/usr/bin/time", "--format", "%e %U %S %M", "--output", usage]
        command = [*timed, BRONCA, "report", scores, "--out", inputs.scratch / "report"]
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        wall, user, system, kilobytes = map(float, usage.read_text().split())
        yield Figure(
            f"report on {POSTS:,} scored posts, from {extension}",
            f"{wall:.1f} s ({user + system:.1f} s of processor time), {kilobytes / 1000:.0f} MB",
            "under 10 s and 1 GB",
        )

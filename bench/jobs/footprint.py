"""The time to a first answer, and the memory that large files take to score and to train on."""

import re
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import BRONCA, Figure, Inputs, bronca, distinct_posts, footprint, lines, write_corpus

POSTS = 10_000_000
TRAINING_ROWS = 600_000


def megabytes_to_score(model: Path, posts: Iterator[str]) -> float:
    command = [str(BRONCA), "score", str(model), "-"]
    silent = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=silent, stderr=silent) as process:
        assert process.stdin is not None
        process.stdin.writelines(f"{post}\n".encode() for post in posts)
        # Read before it exits: a child's own figure would start from this process's size.
        status = Path(f"/proc/{process.pid}/status").read_text()
    if process.returncode != 0:
        raise RuntimeError(f"scoring with {model} failed")
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1000


def first_answer(model: Path, most_milliseconds: int) -> Figure:
    text = "no mames, qué pinche tráfico hay hoy"
    waits = [bronca("score", model, "--text", text, "--device", "cpu") for _ in range(9)]
    wait = f"{statistics.median(waits) * 1000:.0f} ms"
    return Figure(f"start to first answer, `{model.name}`", wait, f"under {most_milliseconds} ms")


def training(inputs: Inputs) -> Iterator[Figure]:
    posts, labels = write_corpus(inputs, TRAINING_ROWS)
    for recipe in ("fast", "ngram-svm"):
        options = ["--labels", labels, "--recipe", recipe, "--out", inputs.scratch / "large"]
        elapsed, megabytes = footprint("train", posts, *options)
        job = f"training `{recipe}` on {TRAINING_ROWS:,} rows"
        yield Figure(job, f"{elapsed:.0f} s, {megabytes:.0f} MB", "under 1,500 MB")


def run(inputs: Inputs) -> Iterator[Figure]:
    yield first_answer(Path("ready"), 100)
    yield first_answer(Path("ready-large"), 1000)
    yield from training(inputs)
    for recipe in ("fast", "ngram-svm", "galileo-2020-gru", "galileo-2020-cnn"):
        model = inputs.scratch / recipe
        is_network = recipe.startswith("galileo")
        options = ["--set", "train-rnn.epochs=1", "--unlabelled", inputs.unlabelled]
        options = ["--recipe", recipe, *(options if is_network else [])]
        bronca("train", inputs.corpus, "--labels", inputs.labels, *options, "--out", model)

        yield first_answer(model, 100)

        count = POSTS // 100 if is_network else POSTS
        peak = megabytes_to_score(model, distinct_posts(lines(inputs.unlabelled), count))
        size = sum(file.stat().st_size for file in model.iterdir()) / 1e6
        yield Figure(
            f"peak memory scoring {count:,} posts, `{recipe}`",
            f"{peak:.0f} MB, for a model of {size:.0f} MB",
            "under 300 MB above the model",
        )

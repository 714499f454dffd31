"""Word vectors: training against fastText, and loading a .vec file against gensim."""

import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import fasttext
import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from harness import Comparison, Inputs, compare, lines, rust_timer, seconds, write_lines

Vectors = NDArray[np.float32]

DIMENSIONS = 100
FILE_WORDS = 1_000_000
# About two standard errors of F1 on a corpus of MEX-A3T's size.
F1_TOLERANCE = 0.015
# Our name, fastText's name and the value. fastText fills every bucket, so it gets few.
SETTINGS = [
    ("dimensions", "dim", DIMENSIONS),
    ("epochs", "epoch", 5),
    ("learning_rate", "lr", 0.2),
    ("window", "ws", 5),
    ("negatives", "neg", 5),
    ("min_count", "minCount", 2),
    ("sampling", "t", 1e-4),
    ("min_subword", "minn", 3),
    ("max_subword", "maxn", 5),
    ("buckets", "bucket", 500_000),
]


def run(inputs: Inputs) -> Iterator[Comparison]:
    yield training(inputs)
    yield loading(inputs)


def training(inputs: Inputs) -> Comparison:
    text = inputs.scratch / "unlabelled.txt"
    write_lines(text, [" ".join(post) for post in read_posts(inputs.unlabelled)])
    posts = read_posts(inputs.corpus)
    words = sorted({word for post in posts for word in post})
    vectors: dict[str, Vectors] = {}

    def ours() -> float:
        settings = json.dumps({name: value for name, _, value in SETTINGS})
        elapsed, vectors["bronca"] = time_ours(inputs, words, "train", text, settings)
        return elapsed

    def theirs() -> float:
        settings = {name: value for _, name, value in SETTINGS}
        settings |= {"thread": os.cpu_count() or 1, "verbose": 0}
        models = []
        elapsed = seconds(lambda: models.append(fasttext.train_unsupervised(str(text), **settings)))
        vectors["fastText"] = np.array([models[0].get_word_vector(word) for word in words])
        return elapsed

    comparison = compare("training word vectors", "fastText", 2, ours, theirs, inputs.rounds)
    labels = [int(label) for label in inputs.labels.read_text().split()]
    f1 = {side: classifier_f1(posts, labels, words, table) for side, table in vectors.items()}
    print(f"F1 of logistic regression on mean vectors: {f1}", file=sys.stderr)
    if f1["bronca"] < f1["fastText"] - F1_TOLERANCE:
        raise AssertionError("our vectors classify worse than fastText's")
    return comparison


def loading(inputs: Inputs) -> Comparison:
    path = inputs.scratch / "million.vec"
    words = write_vec(path)[::997]
    vectors: dict[str, Vectors] = {}

    def ours() -> float:
        elapsed, vectors["bronca"] = time_ours(inputs, words, "load", path)
        return elapsed

    def theirs() -> float:
        tables = []
        elapsed = seconds(lambda: tables.append(KeyedVectors.load_word2vec_format(path)))
        vectors["gensim"] = tables[0][words]
        return elapsed

    job = "loading a .vec file of a million words"
    comparison = compare(job, "gensim", 10, ours, theirs, inputs.rounds)
    np.testing.assert_array_equal(vectors["bronca"], vectors["gensim"])
    return comparison


def time_ours(inputs: Inputs, words: list[str], *job: object) -> tuple[float, Vectors]:
    """The seconds that the job took, and then the vectors of `words`."""
    wanted, out = inputs.scratch / "words.txt", inputs.scratch / "vectors.f32"
    write_lines(wanted, words)
    elapsed = rust_timer("vectors", *job, wanted, out)["seconds"]
    return elapsed, np.fromfile(out, "<f4").reshape(len(words), DIMENSIONS)


def classifier_f1(
    posts: list[list[str]], labels: list[int], words: list[str], vectors: Vectors
) -> float:
    by_word = dict(zip(words, vectors, strict=True))
    zeros = np.zeros(DIMENSIONS)
    means = [sum((by_word[word] / len(post) for word in post), zeros) for post in posts]
    model = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced", C=0.1))
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    predicted = cross_val_predict(model, np.array(means), labels, cv=folds)
    return round(float(f1_score(labels, predicted)), 4)


def write_vec(path: Path) -> list[str]:
    """Random values of five significant digits, as fastText writes them, under distinct words."""
    random = np.random.default_rng(0)
    words = [f"w{number:x}" for number in random.choice(1 << 32, FILE_WORDS, replace=False)]
    numbers = [f"{value:.5g}" for value in random.normal(0, 0.3, FILE_WORDS + DIMENSIONS)]
    with path.open("w") as file:
        file.write(f"{FILE_WORDS} {DIMENSIONS}\n")
        for row, word in enumerate(words):
            file.write(f"{word} {' '.join(numbers[row : row + DIMENSIONS])} \n")
    return words


def read_posts(path: Path) -> list[list[str]]:
    return [re.findall(r"\b[^\W\d_]{3,}\b", line.lower()) for line in lines(path)]

"""Training `ngram-svm` and `fast` from a file, and scoring with them and `ready`, file to file."""

import csv
import pickle
import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import fasttext
import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from _linear import ngrams
from harness import (
    Comparison,
    Figure,
    Inputs,
    bronca,
    compare,
    distinct_posts,
    lines,
    one_core,
    seconds,
    write_lines,
)

POSTS = 200_000
# The peers' tokens and weights are their own, so the sides can only mostly agree.
LEAST_AGREEMENT = 0.85


def train_scikit_learn(inputs: Inputs, model: Path) -> None:
    # As bronca does: one SVM on all rows, calibrated on three folds.
    svm = CalibratedClassifierCV(LinearSVC(class_weight="balanced"), cv=3, ensemble=False)
    pipeline = make_pipeline(ngrams(), svm)
    pipeline.fit(lines(inputs.corpus), [int(label) for label in lines(inputs.labels)])
    model.write_bytes(pickle.dumps(pipeline))


def train_fasttext(inputs: Inputs, model: Path) -> None:
    rows = zip(lines(inputs.labels), lines(inputs.corpus), strict=True)
    training = model.with_suffix(".txt")
    training.write_text("".join(f"__label__{label} {text.lower()}\n" for label, text in rows))
    settings = {"wordNgrams": 2, "minn": 2, "maxn": 5, "dim": 16, "epoch": 25, "lr": 0.5}
    # Its default of two million buckets would only slow its loading.
    trained = fasttext.train_supervised(str(training), bucket=200_000, verbose=0, **settings)
    trained.save_model(str(model))


def write_scores(out: Path, texts: list[str], probabilities: list[float]) -> None:
    with out.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text", "probability", "aggressive"])
        flags = [probability >= 0.5 for probability in probabilities]
        writer.writerows(zip(range(1, len(texts) + 1), texts, probabilities, flags, strict=True))


def score_scikit_learn(model: Path, posts: Path, out: Path) -> None:
    texts = lines(posts)
    write_scores(out, texts, pickle.loads(model.read_bytes()).predict_proba(texts)[:, 1].tolist())


def score_fasttext(model: Path, posts: Path, out: Path) -> None:
    texts = lines(posts)
    labels, confidences = fasttext.load_model(str(model)).predict([text.lower() for text in texts])
    rows = zip(labels, confidences, strict=True)
    write_scores(out, texts, [float(p[0] if top[0][-1] == "1" else 1 - p[0]) for top, p in rows])


def check_agreement(ours: Path, theirs: Path) -> None:
    def flags(path: Path) -> list[bool]:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [float(row["probability"]) >= 0.5 for row in csv.DictReader(file)]

    agreement = np.mean([a == b for a, b in zip(flags(ours), flags(theirs), strict=True)])
    if agreement < LEAST_AGREEMENT:
        raise RuntimeError(f"the sides agree on only {agreement:.1%} of the posts")


def train(inputs: Inputs, recipe: str) -> float:
    options = ["--labels", inputs.labels, "--recipe", recipe, "--out", inputs.scratch / recipe]
    return bronca("train", inputs.corpus, *options)


def run(inputs: Inputs) -> Iterator[Comparison | Figure]:
    pickled, binary = inputs.scratch / "sk.pickle", inputs.scratch / "ft.bin"
    size = f"{len(lines(inputs.corpus)):,} posts"
    yield compare(
        f"training `ngram-svm` from a file, {size}",
        "scikit-learn",
        10,
        lambda: train(inputs, "ngram-svm"),
        lambda: seconds(lambda: train_scikit_learn(inputs, pickled)),
        inputs.rounds,
    )
    waited = statistics.median(train(inputs, "fast") for _ in range(inputs.rounds))
    yield Figure(f"training `fast` from a file, {size}", f"{waited:.2f} s", "under 10 s")
    megabytes = sum(file.stat().st_size for file in (inputs.scratch / "fast").iterdir()) / 1e6
    yield Figure("the size of that model", f"{megabytes:.1f} MB", "under 20 MB")

    train_fasttext(inputs, binary)
    ours, theirs = inputs.scratch / "a.csv", inputs.scratch / "b.csv"
    real = lines(inputs.unlabelled)
    spliced = write_lines(inputs.scratch / "posts.txt", distinct_posts(real, POSTS))
    sizes = {spliced: f"{POSTS:,} spliced posts", inputs.unlabelled: f"{len(real):,} real posts"}
    peers = {
        "scikit-learn": partial(score_scikit_learn, pickled),
        "fastText": partial(score_fasttext, binary),
    }
    ngram_svm, fast = inputs.scratch / "ngram-svm", inputs.scratch / "fast"
    for model, posts, peer, target in [
        (ngram_svm, spliced, "scikit-learn", 50),
        (ngram_svm, spliced, "fastText", 5),
        (fast, spliced, "fastText", 2),
        (fast, inputs.unlabelled, "fastText", 2.5),
        (Path("ready"), inputs.unlabelled, "fastText", 1),
    ]:
        with one_core():
            comparison = compare(
                f"scoring with `{model.name}`, file to file, {sizes[posts]}, one core",
                peer,
                target,
                partial(bronca, "score", model, posts, "--out", ours),
                partial(seconds, partial(peers[peer], posts, theirs)),
                inputs.rounds,
            )
        check_agreement(ours, theirs)
        yield comparison

"""What the accuracy scripts share: bronca's folds and models, and scikit-learn's baseline."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

from harness import bronca


def ngrams() -> Any:
    """Word 1-2-grams and character 2-5-grams within words, under sublinear tf-idf."""
    shared = {"sublinear_tf": True, "dtype": np.float32}
    words = TfidfVectorizer(ngram_range=(1, 2), **shared)
    return make_union(words, TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), **shared))


def baseline(rows: pd.DataFrame) -> Any:
    """scikit-learn's balanced SVM over those n-grams, fitted to the rows."""
    return make_pipeline(ngrams(), LinearSVC(class_weight="balanced")).fit(rows.text, rows.label)


def parser(description: str | None) -> argparse.ArgumentParser:
    """Arguments that it does not know go to `bronca evaluate`: the corpus and how to read it."""
    arguments = argparse.ArgumentParser(description=description, usage="%(prog)s CORPUS [options]")
    arguments.add_argument("--recipe", default="fast")
    arguments.add_argument("--folds", type=int, default=10)
    return arguments


def cross_validate(corpus: list[str], options: argparse.Namespace, scratch: Path) -> pd.DataFrame:
    """Each row's text, label, fold, probability and decision."""
    out = scratch / "evaluation"
    bronca("evaluate", *corpus, "--recipe", options.recipe, "--folds", options.folds, "--out", out)
    return pd.read_parquet(out / "predictions.parquet")


def train(rows: pd.DataFrame, recipe: str, scratch: Path) -> Path:
    corpus, model = scratch / "train.parquet", scratch / "model"
    rows[["text", "label"]].to_parquet(corpus, index=False)
    bronca("train", corpus, "--recipe", recipe, "--out", model)
    return model


def score(model: Path, texts: list[str], scratch: Path) -> pd.DataFrame:
    posts, scores = scratch / "posts.parquet", scratch / "scores.parquet"
    pd.DataFrame({"text": texts}).to_parquet(posts, index=False)
    bronca("score", model, posts, "--out", scores)
    return pd.read_parquet(scores)

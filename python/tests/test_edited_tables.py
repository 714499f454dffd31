"""Stages take tables that pandas, polars or DuckDB saved, and no model scores other inputs."""

import os
import re
import shlex
import subprocess
import sys

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest
from support import BINARIES, CLASSES, LABELS, MENTIONS, ROOT, TEXTS, TINY_NETWORK

ROWS = 240
SVM = "--recipe ngram-svm --set balance.method=smote"
PLAIN_SVM = "--recipe ngram-svm"
RNN = "--recipe galileo-2020-gru " + " ".join(f"--set {k}={v}" for k, v in TINY_NETWORK.items())
ENCODER = (
    "--recipe encoder --set train-encoder.folds=2 --set train-encoder.epochs=1 "
    f"--set 'train-encoder.model={ROOT}/crates/members/encoder/tests/fixtures/xlm-roberta'"
)
SAVERS = {
    "pandas": lambda old, new: pd.read_parquet(old).to_parquet(new),
    "polars": lambda old, new: pl.read_parquet(old).write_parquet(new),
    "duckdb": lambda old, new: duckdb.read_parquet(old).write_parquet(new),
    # It keeps bronca's metadata, whose checksums then no longer hold.
    "pyarrow": lambda old, new: pq.write_table(pq.read_table(old), new),
}


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"text": TEXTS, "label": LABELS})[:ROWS].to_csv("posts.csv", index=False)
    run("ingest posts.csv --hold-out 0.25 --out corpus.parquet")


def attempt(line):
    return subprocess.run([BINARIES / "bronca", *shlex.split(line)], capture_output=True, text=True)


def run(line):
    done = attempt(line)
    assert done.returncode == 0, done.stderr
    return done.stderr


def refuses(line, *expected):
    done = attempt(line)
    assert done.returncode == 1, done.stderr
    assert all(part in done.stderr.split("error: ")[1] for part in expected), done.stderr


def scores(model, table):
    run(f"score {model} {table} --out scores.parquet")
    return pd.read_parquet("scores.parquet")["probability"].to_numpy()


def normalized(recipe=PLAIN_SVM):
    run(f"normalize corpus.parquet {recipe} --out normalized.parquet")
    return pd.read_parquet("normalized.parquet")


def train_svm(table, model, recipe=PLAIN_SVM):
    run(f"featurize {table} {recipe} --out features.parquet")
    run(f"train-svm features.parquet {recipe} --force --out {model}")


def stemmed(posts):
    return posts.assign(tokens=[[token[:3] for token in tokens] for tokens in posts["tokens"]])


def through_stages(recipe, save):
    """Trains with every table read and saved on the way, and scores raw text."""

    def stage(line, name):
        run(f"{line} {recipe} --out made.parquet")
        save("made.parquet", f"{name}.parquet")

    save("corpus.parquet", "c.parquet")
    stage("normalize c.parquet", "n")
    if recipe == RNN:
        stage("embed n.parquet", "v")
        inputs = "n.parquet --vectors v.parquet"
    else:
        run(f"featurize n.parquet {recipe} --out f.parquet")
        save("f.parquet", "f.parquet")
        inputs = "f.parquet"
    stage(f"balance {inputs}", "s")
    trainer = "train-rnn" if recipe == RNN else "train-svm"
    run(f"{trainer} {inputs} --synthetic s.parquet {recipe} --force --out model")
    return scores("model", "posts.csv")


def copy(old, new):
    with open(old, "rb") as file:
        content = file.read()
    with open(new, "wb") as file:
        file.write(content)


def test_the_script_in_the_docs_runs():
    page = (ROOT / "docs/stages.md").read_text(encoding="utf-8")
    [script] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    path = f"{BINARIES}{os.pathsep}{os.environ['PATH']}"
    subprocess.run([sys.executable, "-c", script], env=os.environ | {"PATH": path}, check=True)
    scored = pd.read_parquet("scores.parquet").groupby("label")["probability"].mean()
    assert scored[1] > scored[0] + 0.2


@pytest.mark.parametrize("recipe", [SVM, RNN], ids=["svm", "rnn"])
def test_tables_that_were_only_read_and_saved_give_the_same_model(recipe):
    expected = through_stages(recipe, copy)
    for name, save in SAVERS.items():
        assert np.array_equal(through_stages(recipe, save), expected), name


@pytest.mark.parametrize(
    ("columns", "flags"),
    [({"label": CLASSES}, "--classes"), ({"a": LABELS, "b": MENTIONS}, "--label-column a,b")],
)
def test_the_task_is_told_from_the_columns(columns, flags):
    pd.DataFrame({"text": TEXTS, **columns})[:ROWS].to_csv("task.csv", index=False)
    run(f"ingest task.csv {flags} --out corpus.parquet")
    normalized().to_parquet("saved.parquet")
    results = []
    for table in ("normalized.parquet", "saved.parquet"):
        train_svm(table, "model")
        results.append(attempt("score model --text 'eres un idiota'").stdout)
    assert "probability_" in results[0] and results[0] == results[1]


def test_files_made_from_a_table_fit_it_until_its_rows_change():
    posts = normalized(RNN)
    run(f"embed normalized.parquet {RNN} --out vectors.parquet")
    balance = f"balance saved.parquet --vectors vectors.parquet {RNN} --out synthetic.parquet"
    posts.to_parquet("saved.parquet")
    run(balance)
    for edited in (posts[10:], stemmed(posts)):
        edited.to_parquet("saved.parquet")
        refuses(balance, "vectors.parquet was not made from")


def test_rows_dropped_from_features_leave_no_trace():
    normalized()[50:].to_parquet("fewer.parquet")
    train_svm("fewer.parquet", "early")
    train_svm("normalized.parquet", "whole")
    pd.read_parquet("features.parquet")[50:].to_parquet("elsewhere.parquet")
    run(f"train-svm elsewhere.parquet {PLAIN_SVM} --force --out late")
    early, whole, late = (scores(model, "posts.csv") for model in ("early", "whole", "late"))
    assert np.array_equal(early, late) and not np.array_equal(whole, late)
    with open("late/model-card.md", encoding="utf-8") as card:
        assert "edited between the stages: `features`" in card.read()


def test_a_copy_of_a_test_row_is_not_trained_on():
    posts = pd.read_parquet("corpus.parquet")
    copies = posts[posts["split"] == "test"].assign(split="train", group=10_000, id="copy")
    pd.concat([posts, copies]).to_parquet("corpus.parquet")
    assert set(normalized()["split"][ROWS:]) == {"excluded"}


def test_a_model_learns_from_own_tokens_and_not_from_the_text():
    posts = normalized()
    posts["tokens"] = [["sí" if label else "no", "x.y"] for label in posts["label"]]
    posts.to_parquet("mine.parquet")
    train_svm("mine.parquet", "model")
    assert "x.y" in set(pd.read_parquet("features.vocabulary.parquet")["term"])
    posts.assign(text=posts["text"][::-1].to_numpy()).to_parquet("mixed.parquet")
    assert np.array_equal(scores("model", "mixed.parquet") > 0.5, posts["label"] == 1)


@pytest.mark.parametrize("recipe", [PLAIN_SVM, RNN, ENCODER], ids=["svm", "rnn", "encoder"])
def test_a_model_of_own_tokens_scores_only_tables_prepared_alike(recipe):
    posts = normalized(recipe)
    stemmed(posts).to_parquet("mine.parquet")
    if recipe == RNN:
        run(f"embed mine.parquet {RNN} --out vectors.parquet")
        inputs = "mine.parquet --vectors vectors.parquet --set balance.method=none"
        run(f"train-rnn {inputs} {RNN} --force --out model")
    elif recipe == ENCODER:
        run(f"train-encoder mine.parquet {ENCODER} --force --out model")
    else:
        train_svm("mine.parquet", "model")

    stemmed(posts)[["text", "tokens"]].to_json("mine.jsonl", orient="records", lines=True)
    assert np.array_equal(scores("model", "mine.parquet"), scores("model", "mine.jsonl"))
    for raw in ("score model --text hola", "score model posts.csv", "serve model --port 0"):
        refuses(raw, "your own `tokens`")
    refuses("score model mine.parquet --explain", "your own `tokens`")
    refuses("score model normalized.parquet", "bronca's, unedited")
    posts.assign(tokens=[["NOUN", "VERB"]] * len(posts)).to_parquet("other.parquet")
    refuses("score model other.parquet", "in common")


def test_ingest_keeps_tokens_and_features():
    posts = stemmed(normalized()).assign(feature_length=lambda it: it["text"].str.len())
    posts.to_parquet("mine.parquet")
    train_svm("mine.parquet", "direct")
    posts.assign(tokens=posts["tokens"].str.join(" ")).to_csv("mine.csv", index=False)
    for file in ("mine.parquet", "mine.csv"):
        run(f"ingest {file} --out corpus.parquet")
        assert list(map(list, normalized()["tokens"])) == list(posts["tokens"])
        train_svm("normalized.parquet", "ingested")
        assert np.array_equal(scores("ingested", file), scores("direct", "mine.parquet"))


@pytest.mark.parametrize("values", [(1e6, 3e6), ("web", "phone"), (False, True)])
def test_a_further_column_is_learned_from(values):
    """The labels are random, so only the column can tell them."""
    posts = normalized()
    posts["label"] = np.random.default_rng(0).integers(2, size=len(posts))
    posts.to_parquet("random.parquet")
    train_svm("random.parquet", "without")
    features = pd.read_parquet("features.parquet")
    features["feature_source"] = [values[label] for label in features["label"]]
    features.to_parquet("mine.parquet")
    run(f"train-svm mine.parquet {PLAIN_SVM} --out model")

    is_test = features["split"] == "test"
    right = {
        model: ((scores(model, "mine.parquet") > 0.5) == features["label"])[is_test].mean()
        for model in ("without", "model")
    }
    assert right["model"] == 1 and right["without"] < 0.75
    refuses("score model posts.csv", "`feature_source`")


def test_other_word_vectors_give_the_model_that_their_vec_file_gives():
    words = sorted({token for tokens in normalized(RNN)["tokens"] for token in tokens})
    values = np.random.default_rng(0).integers(-8, 8, size=(len(words), 5)) / 8
    pd.DataFrame({"word": words, "vector": list(values)})[::-1].to_parquet("mine.parquet")
    lines = [" ".join([word, *map(str, row)]) for word, row in zip(words, values, strict=True)]
    with open("mine.vec", "w", encoding="utf-8") as file:
        file.write("\n".join([f"{len(words)} 5", *lines, ""]))
    for given in ("vec", "parquet"):
        run(f"embed normalized.parquet --vectors mine.{given} {RNN} --out of-{given}.parquet")

    results = []
    for vectors in ("of-vec.parquet", "of-parquet.parquet", "mine.parquet"):
        inputs = f"normalized.parquet --vectors {vectors} --set balance.method=none"
        run(f"train-rnn {inputs} {RNN} --force --out model")
        results.append(scores("model", "posts.csv"))
    assert np.array_equal(results[0], results[1]) and np.array_equal(results[0], results[2])


def test_a_table_that_will_not_do_is_told_why():
    posts = normalized()
    third = posts.index == 2
    for edited, expected in [
        (posts.drop(columns="tokens"), "no column `tokens`"),
        (posts.drop(columns="label"), "no column `label`"),
        (posts.assign(tokens=1), "where lists of words are needed"),
        (posts.assign(tokens=posts["tokens"].mask(third, None)), "in row 3, `tokens` is empty"),
        (posts.assign(label=posts["label"].mask(third, 7)), "in row 3, `label` is 7"),
        (posts.assign(split=posts["split"].mask(third, "dev")), "in row 3, `split` is `dev`"),
        (posts.assign(group=posts["group"].mask(third, np.nan)), "in row 3, `group` is empty"),
        (posts.assign(punctuation="?!?"), "`punctuation` is not what this recipe makes"),
        (posts[:0], "no rows"),
    ]:
        edited.to_parquet("mine.parquet")
        refuses(f"featurize mine.parquet {PLAIN_SVM} --out f.parquet", "mine.parquet", expected)

    train_svm("normalized.parquet", "model")
    features = pd.read_parquet("features.parquet")
    features.assign(weights=features["weights"] * 2).to_parquet("mine.parquet")
    refuses(f"train-svm mine.parquet {PLAIN_SVM} --out model", "the terms of row 1")
    features.to_parquet("mine.parquet")
    refuses("train-svm mine.parquet --recipe fast --out model", "the terms of row 1")


def test_damage_is_still_refused():
    normalized().to_parquet("saved.parquet")
    with open("normalized.parquet", "rb") as ours, open("saved.parquet", "rb") as theirs:
        ours, theirs = ours.read(), theirs.read()
    flipped = ours[:500] + bytes([ours[500] ^ 1]) + ours[501:]
    for content, expected in [
        (flipped, "damaged"),
        (ours[:-9], "cut short"),
        (theirs[:-9], "cut short"),
        (theirs[:4] + bytes(2000) + theirs[2004:], "damaged"),
    ]:
        with open("broken.parquet", "wb") as file:
            file.write(content)
        refuses(f"featurize broken.parquet {PLAIN_SVM} --out f.parquet", expected)

"""Classes, several labels, soft labels and groups."""

import pickle

import bronca
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from bronca import Classifier
from sklearn.metrics import accuracy_score
from sklearn.model_selection import cross_val_score
from support import CLASSES, INSULT, LABELS, MENTIONS, TEXTS

X = TEXTS[:400]
TWO = {"rude": LABELS, "mention": MENTIONS}


def test_classes_give_the_command_lines_model(classes_folder):
    ours, theirs = Classifier().fit(TEXTS, CLASSES), bronca.load(classes_folder).score(X)
    assert ours.classes_.tolist() == ["calm", "direct", "indirect"]
    expected = np.column_stack([theirs[f"probability_{name}"] for name in ours.classes_])
    np.testing.assert_array_equal(ours.predict_proba(X), expected)
    np.testing.assert_allclose(expected.sum(axis=1), 1)
    assert ours.predict([*X, None]).tolist() == [*theirs["class"], None]
    assert ours.score(TEXTS, CLASSES) == accuracy_score(CLASSES, ours.predict(TEXTS))


def test_numbered_classes_are_in_numeric_order_and_cross_validated():
    y = [{"calm": 10, "direct": 2, "indirect": -1}[name] for name in CLASSES]
    fitted = Classifier().fit([*TEXTS, "hola"], np.array([*y, np.nan]))
    assert fitted.classes_.tolist() == [-1, 2, 10]
    assert fitted.model_.heads == ["-1", "2", "10"]
    assert cross_val_score(Classifier(), TEXTS, y, cv=2, scoring="roc_auc_ovr").mean() > 0.7


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_table_of_labels_gives_the_command_lines_model(labels_folder, table):
    ours, theirs = Classifier().fit(TEXTS, table(TWO)), bronca.load(labels_folder).score(X)
    assert ours.classes_.tolist() == ["rude", "mention"]
    for column, name in enumerate(TWO):
        assert ours.predict_proba(X)[:, column].tolist() == theirs[f"probability_{name}"].tolist()
        assert ours.predict(X)[:, column].tolist() == theirs[name].tolist()


def test_a_matrix_may_have_gaps():
    y = np.column_stack([LABELS, MENTIONS])
    assert cross_val_score(Classifier(), TEXTS, y, cv=2, scoring="f1_macro").mean() > 0.6
    gapped = y.astype(float)
    gapped[::2, 1] = np.nan
    fitted = Classifier().fit(TEXTS, gapped)
    assert fitted.classes_.tolist() == [0, 1]
    assert fitted.score(TEXTS, y) == accuracy_score(y, fitted.predict(TEXTS))
    # Read as 0, the gaps would halve it.
    assert fitted.predict_proba(TEXTS)[y[:, 1] == 1, 1].mean() > 0.75


def test_soft_labels_are_one_label():
    fitted = Classifier().fit(TEXTS, np.where(LABELS, 0.8, 0.1))
    assert fitted.classes_.tolist() == [0, 1]
    assert fitted.predict([INSULT, "buenos días"]).tolist() == [1, 0]


@pytest.mark.filterwarnings("error")
def test_a_group_stays_on_one_side_of_every_fold():
    # Only an author's signature tells the label, so an unseen author is at chance.
    random = np.random.default_rng(0)
    signatures = ["".join(random.choice(list("bcdfgmnpt"), 9)) for _ in range(100)]
    authors = [row % 100 for row in range(len(X))]
    texts = [f"{text} {signatures[author]} " * 2 for text, author in zip(X, authors, strict=True)]
    y = [author % 2 for author in authors]
    Classifier("ngram-svm").fit(texts, y)
    with pytest.warns(UserWarning, match="no better than chance"):
        Classifier("ngram-svm").fit(texts, y, groups=[signatures[author] for author in authors])
    with pytest.raises(ValueError, match="400 posts came with 1 groups"):
        Classifier().fit(texts, y, groups=["ana"])


def test_thresholds_go_by_name_and_survive_a_pickle(labels_folder, classes_folder):
    own = bronca.load(labels_folder).thresholds
    model = pickle.loads(pickle.dumps(bronca.load(labels_folder, threshold={"mention": 0.0})))
    assert model.thresholds == {**own, "mention": 0.0}
    assert model.score(["hola", None])["mention"].tolist() == [True, False]
    with pytest.raises(ValueError, match="rude"):
        model.explain(["hola"])
    with pytest.raises(ValueError, match="typo"):
        bronca.load(labels_folder, threshold={"typo": 0.5})
    assert bronca.load(classes_folder).score([])["class"].shape == (0,)

import pickle

import bronca
import numpy as np
import pandas as pd
import polars as pl
import pytest
from bronca import Classifier
from sklearn.base import clone, is_classifier
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.metrics import accuracy_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from support import LABELS, TEXTS, TINY_NETWORK, run

X, Y = TEXTS[:400], LABELS[:400]


@pytest.fixture(scope="module")
def fitted():
    return Classifier().fit(X, Y)


def test_fit_gives_the_command_lines_model(linear_folder, neural_folder):
    network = Classifier("galileo-2020-gru", settings=TINY_NETWORK)
    for classifier, folder in [(Classifier(), linear_folder), (network, neural_folder)]:
        ours, theirs = classifier.fit(TEXTS, LABELS), bronca.load(folder).score(X)
        np.testing.assert_array_equal(ours.predict_proba(X)[:, 1], theirs["probability"])
        np.testing.assert_array_equal(ours.predict(X), theirs["aggressive"])


def test_it_is_cross_validated_in_a_pipeline():
    column = ColumnTransformer([("text", "passthrough", ["text"])])
    table = pd.DataFrame({"author": "ana", "text": X})
    in_pipeline = cross_val_score(make_pipeline(column, Classifier()), table, Y, scoring="roc_auc")
    assert in_pipeline.tolist() == cross_val_score(Classifier(), X, Y, scoring="roc_auc").tolist()
    assert in_pipeline.mean() > 0.7


def test_a_grid_search_in_two_processes_tells_settings_apart():
    grid = {"threshold": [1.0, None], "settings": [{"train-svm.c": np.float64(1)}]}
    search = GridSearchCV(Classifier(), grid, scoring="f1", cv=2, n_jobs=2, error_score="raise")
    assert search.fit(X, Y).best_params_["threshold"] is None
    assert search.predict(X).shape == (len(X),)


def test_a_clone_has_the_parameters_and_not_the_fit(fitted):
    assert is_classifier(fitted)
    assert clone(Classifier("unam-2019", seed=3)).get_params()["seed"] == 3
    with pytest.raises(NotFittedError):
        clone(fitted).predict(X)
    assert fitted.score(TEXTS, LABELS) == accuracy_score(LABELS, fitted.predict(TEXTS))


def test_it_survives_a_pickle_and_a_save(fitted, tmp_path):
    expected = fitted.predict_proba(X)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(fitted)).predict_proba(X), expected)
    fitted.save(tmp_path / "model")
    assert str(expected[0, 1]) in run("bronca", "score", tmp_path / "model", "--text", X[0])
    with pytest.raises(FileExistsError):
        fitted.save(tmp_path / "model")
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_incomplete_rows_are_left_out(fitted):
    texts = pl.Series([None, "sin etiqueta", *X])
    for labels in (pd.Series([1, None, *Y], dtype="Int64"), np.array([1, np.nan, *Y])):
        gapped = Classifier().fit(texts, labels)
        np.testing.assert_array_equal(gapped.predict_proba(X), fitted.predict_proba(X))
    assert np.isnan(fitted.predict_proba([None])).all()


def test_named_labels_are_never_guessed(fitted):
    names = np.where(Y, "agresivo", "no agresivo")
    with pytest.raises(ValueError, match="positive"):
        Classifier().fit(X, names)
    named = Classifier(positive="agresivo").fit(X, names)
    assert named.classes_.tolist() == ["agresivo", "no agresivo"]
    np.testing.assert_array_equal(named.predict_proba(X)[:, 0], fitted.predict_proba(X)[:, 1])
    np.testing.assert_array_equal(named.predict(X) == "agresivo", fitted.predict(X))


@pytest.mark.parametrize(
    ("parameters", "labels", "words"),
    [
        ({}, Y[:-1], "400 posts came with 399 labels"),
        ({}, [0] * 400, "aggressive"),
        ({"positive": 1}, [0, 1, 2, 3] * 100, "4 values"),
        ({}, [2, *Y[1:]], "2"),
        ({}, ["1", *Y[1:]], "numbers or strings"),
        ({}, ["sí", "no", "No ", "no"] * 100, "spell them alike"),
        ({}, [0.5, 1.5] * 200, "1.5"),
        ({}, [[0, 2], [1, 0]] * 200, "y1 holds 2"),
        ({"recipe": "absent"}, Y, "absent"),
        ({"settings": {"train-svm.typo": 1}}, Y, "typo"),
    ],
)
def test_bad_training_input_is_a_value_error(parameters, labels, words):
    with pytest.raises(ValueError, match=words):
        Classifier(**parameters).fit(X, labels)

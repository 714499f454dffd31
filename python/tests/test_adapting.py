"""`start_from` adapts a model, as `bronca train --from` does."""

import bronca
import numpy as np
import pandas as pd
import pytest
from bronca import Classifier
from support import CLASSES, LABELS, MENTIONS, TEXTS, run

X, Y = TEXTS[:200], LABELS[:200]


def test_it_gives_the_command_lines_model_and_predicts_only_the_given_label(tmp_path):
    pd.DataFrame({"text": X, "label": Y}).to_csv(tmp_path / "own.csv", index=False)
    run("bronca", "train", tmp_path / "own.csv", "--from", "ready", "--out", tmp_path / "own")
    ours, theirs = Classifier(start_from="ready").fit(X, Y), bronca.load(tmp_path / "own").score(X)
    assert list(ours.model_.score(X)) == list(bronca.load().score(X))
    np.testing.assert_array_equal(ours.predict_proba(X)[:, 1], theirs["probability"])
    np.testing.assert_array_equal(ours.predict(X), theirs["aggressive"])


def test_labels_are_found_by_name(labels_folder):
    start = bronca.load(labels_folder).score(X)
    one = Classifier(start_from=labels_folder).fit(X, pd.Series(MENTIONS[:200], name="mention"))
    np.testing.assert_array_equal(
        one.model_.score(X)["probability_rude"], start["probability_rude"]
    )

    both = pd.DataFrame({"mention": MENTIONS[:200], "rude": Y})
    two = Classifier(start_from=labels_folder).fit(X, both)
    assert two.classes_.tolist() == ["mention", "rude"]
    np.testing.assert_array_equal(two.predict(X)[:, 1], two.model_.score(X)["rude"])
    with pytest.raises(ValueError, match="has no 'aggressive'"):
        Classifier(start_from=labels_folder).fit(X, Y)


def test_classes_stay_the_starting_models(classes_folder):
    lacking = [None if name == "direct" else name for name in CLASSES[:200]]
    ours = Classifier(start_from=classes_folder).fit(X, lacking)
    assert ours.classes_.tolist() == ["calm", "direct", "indirect"]
    assert ours.predict(X).tolist() == list(ours.model_.score(X)["class"])
    with pytest.raises(ValueError, match="has no 'other'"):
        Classifier(start_from=classes_folder).fit(X, ["other", *CLASSES[1:200]])

"""Training, by scikit-learn's conventions but without needing scikit-learn."""

from __future__ import annotations

import json
import os
import tempfile
import warnings
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bronca import _native
from bronca._columns import Column, texts_of
from bronca._model import Adjustment, Model, load
from bronca._targets import columns_of, group_numbers, targets_for, targets_of


@dataclass(eq=False)
class Classifier:
    """Trains a recipe on posts and labels, as `bronca train` does.

    `settings` changes values of the recipe, as in `{"train-rnn.epochs": 2}`. `positive` is the
    one of two labels that means aggressive, unless they are 0 and 1. After `fit`, `model_` is a
    `Model`, and `classes_` names the columns of `predict_proba`.

    `start_from` is a model to adapt, as `--from` is: a folder, "ready" or "ready-large". `model_`
    then has all of that model's labels, and `predict` gives those of `y`. The recipe is "fast" by
    default, and "adapt" with `start_from`.

    `words` is a table of your own insults, slang and harmless names, as `--words` is.
    """

    recipe: str | os.PathLike[str] | None = None
    _: KW_ONLY
    start_from: str | os.PathLike[str] | None = None
    words: str | os.PathLike[str] | None = None
    settings: Mapping[str, Any] | None = None
    positive: Any = None
    seed: int = 0
    threshold: Adjustment = None
    precision: Adjustment = None
    prevalence: Adjustment = None
    device: str = "auto"
    threads: int | None = None

    # What scikit-learn asked before it had tags.
    _estimator_type = "classifier"

    def fit(
        self, X: Column, y: Any, *, groups: Column | None = None, unlabelled: Column = ()
    ) -> Classifier:
        """`y` holds two values for one label, three or more for classes, or a column a label.

        A label may be a share between 0 and 1, or missing. A row with no label at all counts as
        `unlabelled`, and one with no text is left out. Each of `groups`, such as an author, stays
        on one side of every fold.
        """
        if self.start_from is None:
            targets = targets_of(y, self.positive)
        else:
            start = load(self.start_from, device=self.device)
            targets = targets_for(y, self.positive, start.heads, start.is_classes)
        numbers = None if groups is None else group_numbers(groups)
        settings = [f"{key}={_as_toml(value)}" for key, value in (self.settings or {}).items()]
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            folder = Path(scratch, "model")
            warning = _native.train(
                self, settings, texts_of(X), targets, numbers, texts_of(unlabelled), folder
            )
            self.model_ = load(
                folder,
                threshold=self.threshold,
                precision=self.precision,
                prevalence=self.prevalence,
                device=self.device,
                threads=self.threads,
            )
        self.classes_ = np.array(targets.classes)
        self._heads = targets.given
        self._aggressive = 1 if self.positive is None else targets.classes.index(self.positive)
        if warning:
            warnings.warn(warning, stacklevel=2)
        return self

    def predict_proba(self, X: Column) -> NDArray[np.float64]:
        """A column for each of `classes_`; NaN for a missing post."""
        probabilities, _ = self._by_head(X)
        if len(probabilities) > 1:
            return probabilities.T
        columns = [1 - probabilities[0], probabilities[0]]
        return np.column_stack(columns if self._aggressive == 1 else columns[::-1])

    def predict(self, X: Column) -> NDArray[Any]:
        """By the model's own rule, which is seldom one half or the likeliest class.

        Several labels give a column of 0 and 1 each. A missing post's class is None.
        """
        _, verdicts = self._by_head(X)
        if len(verdicts) == 1:
            return self.classes_[np.where(verdicts[0], self._aggressive, 1 - self._aggressive)]
        if not self._model().is_classes:
            return verdicts.T.astype(np.int64)
        chosen: NDArray[Any] = self.classes_[verdicts.argmax(axis=0)]
        if not (is_present := verdicts.any(axis=0)).all():
            chosen = chosen.astype(object)
            chosen[~is_present] = None
        return chosen

    def score(self, X: Column, y: Any) -> float:
        """The share of labelled rows with every label right. Prefer `scoring="f1_macro"`."""
        _, columns = columns_of(y)
        guesses = self.predict(X).reshape(-1, len(columns))
        rows = zip(guesses, zip(*columns, strict=True), strict=True)
        known = (
            [guess == _hard(label) for guess, label in zip(*row, strict=True) if label is not None]
            for row in rows
        )
        return float(np.mean([all(row) for row in known if row]))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model folder for `bronca score`, `bronca serve` and `load`."""
        self._model().save(path)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Classifier:
        for name, value in params.items():
            if name not in self.get_params():
                raise ValueError(f"{name} is not one of {', '.join(self.get_params())}")
            setattr(self, name, value)
        return self

    def _by_head(self, X: Column) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        probabilities, verdicts = self._model()._by_head(X)
        heads = slice(None) if self._heads is None else self._heads
        return probabilities[heads], verdicts[heads]

    def _model(self) -> Model:
        if hasattr(self, "model_"):
            return self.model_
        try:
            from sklearn.exceptions import NotFittedError
        except ImportError:
            NotFittedError = ValueError
        raise NotFittedError("this Classifier is not fitted yet: call `fit` first")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True, multi_output=True),
            classifier_tags=ClassifierTags(multi_class=True, multi_label=True),
            input_tags=InputTags(one_d_array=True, two_d_array=False, string=True),
        )


def _hard(label: Any) -> Any:
    """A soft label holds from one half up."""
    return label >= 0.5 if isinstance(label, float) and 0 < label < 1 else label


def _as_toml(value: Any) -> str:
    """JSON spells numbers, strings and lists as TOML does. A grid's values are often NumPy's."""
    plain = value.tolist() if isinstance(value, np.generic | np.ndarray) else value
    return json.dumps(plain, ensure_ascii=False)

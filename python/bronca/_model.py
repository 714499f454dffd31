"""A trained model."""

import mmap
import os
import tempfile
import warnings
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bronca import _native
from bronca._columns import Column, texts_of

_MODEL_FILES = ("*.parquet", "recipe.toml", "model-card.md")

Scores = dict[str, NDArray[Any]]
"""The columns of `bronca score`, by name, with an entry for each post.

A missing post has the probability NaN, no label holds of it, and its class is None.
"""

Adjustment = float | Mapping[str, float] | None
"""One value for every label, or values by the labels' names."""


class Span(NamedTuple):
    """`post[start:end]`, and how far the post's log-odds fall without it."""

    start: int
    end: int
    text: str
    weight: float


class Model:
    """Made by `load` or `Classifier.fit`. Threads may share it.

    A pickle holds all of its folder, or only the name of a ready model.
    """

    def __init__(self, source: Path | str, threads: int | None, **options: Any) -> None:
        """`source` is a folder, or as a `str` the name of a ready model."""
        if isinstance(source, Path) and not source.exists():
            raise FileNotFoundError(
                f"{source} does not exist, and is not `ready` or `ready-large`: "
                "`bronca train` makes a model"
            )
        self.threads = threads
        self._options = options
        self._native = _native.Model(source, threads, **options)
        self._name = source if isinstance(source, str) else None
        self._files: dict[str, int] = {}
        if isinstance(source, Path):
            self._keep_open(source)

    def _keep_open(self, folder: Path) -> None:
        """Open files outlive their folder, so this can be saved if that is removed or replaced."""
        for file in (file for pattern in _MODEL_FILES for file in folder.glob(pattern)):
            self._files[file.name] = os.open(file, os.O_RDONLY)
            weakref.finalize(self, os.close, self._files[file.name])

    @property
    def heads(self) -> list[str]:
        """The names of its labels, or of its classes."""
        return self._native.heads

    @property
    def is_classes(self) -> bool:
        """Whether it picks one of its heads for each post."""
        return self._native.is_classes

    @property
    def thresholds(self) -> dict[str, float]:
        """For each label, the probability from which it holds. Classes have none."""
        pairs = zip(self.heads, self._native.thresholds, strict=True)
        return {} if self.is_classes else dict(pairs)

    @property
    def threshold(self) -> float:
        """The probability from which a post is aggressive."""
        if self._native.aggressive_head is None:
            raise AttributeError("this model has no label `aggressive`: see `thresholds`")
        return self._native.thresholds[self._native.aggressive_head]

    def score(self, texts: Column) -> Scores:
        probabilities, verdicts = self._by_head(texts)

        def column(kind: str, head: int) -> NDArray[Any]:
            if kind == "class":
                chosen = np.where(verdicts.any(axis=0), verdicts.argmax(axis=0), -1)
                return np.array([*self.heads, None], dtype=object)[chosen]
            cells: NDArray[Any] = (probabilities if kind == "probability" else verdicts)[head]
            return cells

        return {name: column(kind, head) for name, kind, head in self._native.columns}

    def _by_head(self, texts: Column) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Probabilities and verdicts, with a row for each head."""
        probabilities, verdicts = self._native.score(texts_of(texts), self.threads)
        shape = (len(self.heads), -1)
        return np.frombuffer(probabilities).reshape(shape), np.frombuffer(
            verdicts, np.bool_
        ).reshape(shape)

    def explain(self, texts: Column, head: str | None = None) -> list[list[Span] | None]:
        """The spans that raise each post's score, strongest first; None for a missing post.

        `head` names a label or a class. By default it is the label `aggressive`.
        """
        chosen = self._native.aggressive_head
        if head is not None:
            chosen = self.heads.index(head) if head in self.heads else None
        if chosen is None:
            raise ValueError(f"say what to explain: pass one of {self.heads} as `head`")
        posts = self._native.explain(texts_of(texts), self.threads)
        return [None if post is None else [Span(*span) for span in post[chosen]] for post in posts]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a new model folder, as trained: without the options of `load`."""
        path = Path(path)
        if path.exists() and any(path.iterdir()):
            raise FileExistsError(f"{path} is not empty: remove it, or choose another folder")
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            _write_folder(Path(scratch), self._contents()).rename(path)

    def _contents(self) -> dict[str, bytes]:
        def read(file: int) -> bytes:
            # Threads and forked processes share a file's position, and a mapping needs none.
            with mmap.mmap(file, 0, access=mmap.ACCESS_READ) as mapped:
                return mapped[:]

        if self._name is not None:
            return _native.ready_files(self._name)
        return {name: read(file) for name, file in self._files.items()}

    def __getstate__(self) -> dict[str, Any]:
        options = {**self._options, "threads": self.threads}
        if self._name is None:
            return {"files": self._contents(), "options": options}
        checksum = _native.ready_checksum(self._name)
        return {"name": self._name, "checksum": checksum, "options": options}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if name := state.get("name"):
            if state["checksum"] != _native.ready_checksum(name):
                message = f"`{name}` was pickled by another version of bronca, and scores otherwise"
                warnings.warn(f"{message}: `save` keeps a model as it is", stacklevel=2)
            Model.__init__(self, name, **state["options"])
            return
        with tempfile.TemporaryDirectory() as scratch:
            Model.__init__(self, _write_folder(Path(scratch), state["files"]), **state["options"])

    def __repr__(self) -> str:
        if self.is_classes:
            return f"<bronca.Model of the classes {', '.join(self.heads)}>"
        labels = (f"{label} from {threshold:.3f}" for label, threshold in self.thresholds.items())
        return f"<bronca.Model: {', '.join(labels)}>"


def _write_folder(parent: Path, files: dict[str, bytes]) -> Path:
    folder = parent / "model"
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


def _by_label(given: Adjustment) -> list[tuple[str | None, float]]:
    if given is None:
        return []
    return [*given.items()] if isinstance(given, Mapping) else [(None, given)]


def load(
    path: str | os.PathLike[str] | None = None,
    *,
    threshold: Adjustment = None,
    precision: Adjustment = None,
    prevalence: Adjustment = None,
    device: str = "auto",
    threads: int | None = None,
) -> Model:
    """Loads a model folder, "ready" (the default) or "ready-large", which downloads XLM-R once.

    The options are `bronca score`'s flags of the same names.
    """
    adjustments = {"threshold": threshold, "precision": precision, "prevalence": prevalence}
    by_label = {name: _by_label(given) for name, given in adjustments.items()}
    given = None if path is None else os.fspath(path)
    source = _native.ready_name(given) or Path(given or "")
    model = Model(source, threads, device=device, **by_label)
    if caveat := model._native.caveat:
        warnings.warn(caveat, stacklevel=2)
    return model

"""Finds aggressive posts in Mexican Spanish.

bronca.load().score(texts)["probability"]
bronca.Classifier().fit(texts, labels).predict_proba(texts)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from bronca._native import VERSION

if TYPE_CHECKING:
    from bronca._classifier import Classifier
    from bronca._model import Model, Scores, Span, load
    from bronca._words import Word, lemmatize, normalize

__all__ = ["Classifier", "Model", "Scores", "Span", "Word", "lemmatize", "load", "normalize"]
__version__ = VERSION

if not TYPE_CHECKING:
    # Imported when first used, so that the `bronca` command does not wait for NumPy.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'bronca' has no attribute {name!r}")
        modules = (import_module(f"bronca.{part}") for part in ("_words", "_model", "_classifier"))
        return next(getattr(module, name) for module in modules if hasattr(module, name))

    def __dir__() -> list[str]:
        return [*__all__, *globals()]

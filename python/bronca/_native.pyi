from pathlib import Path
from typing import final

from bronca._classifier import Classifier
from bronca._columns import Column
from bronca._targets import Targets

VERSION: str
DEFAULT_RECIPE: str

@final
class Model:
    def __new__(
        cls,
        source: Path | str,
        threads: int | None,
        *,
        device: str,
        threshold: list[tuple[str | None, float]],
        precision: list[tuple[str | None, float]],
        prevalence: list[tuple[str | None, float]],
    ) -> Model: ...
    @property
    def heads(self) -> list[str]: ...
    @property
    def is_classes(self) -> bool: ...
    @property
    def aggressive_head(self) -> int | None: ...
    @property
    def thresholds(self) -> list[float]: ...
    @property
    def columns(self) -> list[tuple[str, str, int]]: ...
    @property
    def caveat(self) -> str | None: ...
    def score(self, texts: Column, threads: int | None) -> tuple[bytearray, bytearray]: ...
    def explain(
        self, texts: Column, threads: int | None
    ) -> list[list[list[tuple[int, int, str, float]]] | None]: ...

def ready_name(path: str | None) -> str | None: ...
def ready_files(name: str) -> dict[str, bytes]: ...
def ready_checksum(name: str) -> str: ...
def train(
    choices: Classifier,
    settings: list[str],
    texts: Column,
    targets: Targets,
    groups: list[int] | None,
    unlabelled: Column,
    out: Path,
) -> str | None: ...
def normalize(texts: Column, recipe: str) -> list[list[str] | None]: ...
def lemmatize(texts: Column) -> list[list[tuple[str, str, str]] | None]: ...
def main(arguments: list[str]) -> int: ...

"""Scores a Spark DataFrame. Needs `pip install "bronca[spark]"`."""

import os
from collections.abc import Iterator

import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import DataFrame
from pyspark.sql.types import BooleanType, DoubleType, StringType, StructField, StructType

from bronca._model import Model, load

_TYPES = {"probability": DoubleType(), "verdict": BooleanType(), "class": StringType()}


def score(
    frame: DataFrame,
    model: Model | str | os.PathLike[str] | None = None,
    text_column: str = "text",
) -> DataFrame:
    """Adds the columns of `bronca score`, which are null where the text is.

    `model` is a loaded model or what `load` takes, on the driver; the executors need no copy. As
    in `bronca score`, a column whose name is taken gets `input_` in front.
    """
    if text_column not in frame.columns:
        raise ValueError(f"no column is called {text_column!r}: choose one of {frame.columns}")
    position = frame.columns.index(text_column)
    if not isinstance(kind := frame.schema[position].dataType, StringType):
        raise TypeError(f"column {text_column!r} holds {kind.simpleString()}: cast it to string")
    model = model if isinstance(model, Model) else load(model)
    added = {name: _TYPES[kind] for name, kind, _ in model._native.columns}
    names = [*(_free_name(name, frame.columns, [*added]) for name in frame.columns), *added]

    # `mapInArrow` parses names, and would take a dot or a backtick in one for syntax.
    plain = [f"column_{number}" for number in range(len(names))]
    frame = frame.toDF(*plain[: len(frame.columns)])
    fields = map(StructField, plain[len(frame.columns) :], added.values())
    schema = StructType([*frame.schema, *fields])

    # A worker unpickles a broadcast value once, and keeps it for its later tasks.
    sent = frame.sparkSession.sparkContext.broadcast(model)

    def add_scores(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        loaded, task = sent.value, TaskContext.get()
        # Spark runs a worker on each core, so more threads would only get in each other's way.
        loaded.threads = task.cpus() if task else 1
        for batch in batches:
            texts = batch.column(position)
            missing = texts.is_null().to_numpy(zero_copy_only=False)
            scores = [
                pa.array(column, pa.string() if column.dtype == object else None, mask=missing)
                for column in loaded.score(texts).values()
            ]
            yield pa.RecordBatch.from_arrays([*batch.columns, *scores], names=plain)

    return frame.mapInArrow(add_scores, schema).toDF(*names)


def _free_name(name: str, columns: list[str], added: list[str]) -> str:
    """Spark ignores case in names."""
    others = [*added, *(other for other in columns if other != name)]
    while name.lower() in map(str.lower, others):
        name = f"input_{name}"
    return name

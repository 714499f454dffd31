"""Turns what users hold into what the native module reads: Arrow, or an iterable."""

from collections.abc import Iterable, Mapping
from typing import Any

Column = Iterable[Any]
"""A list, a NumPy or Arrow array, or a pandas or polars column."""


def texts_of(column: Any) -> Column:
    if isinstance(column, str | bytes | Mapping):
        raise TypeError(f"pass a list or a column of posts, not one {type(column).__name__}")
    column = _only_column(column)
    is_arrow = getattr(getattr(column, "dtype", None), "storage", None) == "pyarrow"
    # pandas offers any column as Arrow, but needs pyarrow and a copy for those that are not.
    texts: Column = column.tolist() if hasattr(column, "iloc") and not is_arrow else column
    return texts


def labels_of(column: Any) -> list[Any]:
    """Plain Python values, with None for a gap."""
    values = plain_values(_only_column(column))
    return [None if type(x).__name__ == "NAType" or x != x else x for x in values]


def plain_values(column: Any) -> list[Any]:
    for conversion in ("to_pylist", "to_list", "tolist"):
        if hasattr(column, conversion):
            return list(getattr(column, conversion)())
    return [x.tolist() if hasattr(x, "tolist") else x for x in column]


def _only_column(table: Any) -> Any:
    """scikit-learn's `ColumnTransformer` hands over a table of one column."""
    shape: tuple[int, ...] = getattr(table, "shape", ())
    if len(shape) < 2:
        return table
    if shape[1:] != (1,):
        raise ValueError(f"pass one column, not a table of shape {shape}")
    if hasattr(table, "column"):
        return table.column(0)
    return getattr(table, "iloc", table)[:, 0]

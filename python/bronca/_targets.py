"""Reads scikit-learn's `y` as a task: one label, several classes or several labels."""

from dataclasses import dataclass
from math import nan
from typing import Any

from bronca._columns import labels_of, plain_values

# Checked here too, before a column of ids becomes a square table.
_MOST_CLASSES = 100


@dataclass
class Targets:
    heads: list[str]
    is_classes: bool
    values: list[list[float]]
    """For each post and head, from 0 to 1, or NaN where nobody said."""
    classes: list[Any]
    """What `classes_` will hold."""
    given: list[int] | None = None
    """The heads that `y` has, in its order, where it need not have all."""


def targets_of(y: Any, positive: Any) -> Targets:
    names, columns = columns_of(y)
    if len(columns) != 1:
        if positive is not None:
            raise ValueError("`positive` is for one column of labels: pass several as 0 and 1")
        return _several_labels(names, columns)
    [labels] = columns
    try:
        distinct = sorted({label for label in labels if label is not None})
    except TypeError:
        kinds = sorted({type(label).__name__ for label in labels if label is not None})
        raise ValueError(f"the labels are of types {kinds}: pass numbers or strings") from None
    is_soft = any(isinstance(label, float) and not label.is_integer() for label in distinct)
    if is_soft and positive is None:
        return Targets(["aggressive"], False, [[_share(label, "y")] for label in labels], [0, 1])
    if len(distinct) > 2 and positive is None:
        return _several_classes(labels, distinct)
    return _one_label(labels, distinct, positive)


def targets_for(y: Any, positive: Any, heads: list[str], is_classes: bool) -> Targets:
    """Reads `y` as labels for a model with these heads, of which it may lack some."""
    names, columns = columns_of(y)
    if is_classes:
        if len(columns) != 1 or positive is not None:
            raise ValueError(f"the model picks one of {heads}: pass one column, and no `positive`")
        named = {label: _class_name(label) for label in columns[0] if label is not None}
        places = {label: _place(name, heads) for label, name in named.items()}
        labels = {place: label for label, place in places.items()}
        classes = [labels.get(place, head) for place, head in enumerate(heads)]
        return Targets(heads, True, _one_hot(columns[0], classes), classes)

    own = targets_of(y, positive)
    if own.is_classes:
        raise ValueError(f"the labels are {own.classes}: a model of labels needs two values")
    if len(columns) == 1:
        name = getattr(y, "name", names[0])
        given = [heads.index(name) if name in heads else _place(own.heads[0], heads)]
    elif names == list(range(len(heads))):
        given = names
    else:
        given = [_place(name, heads) for name in own.heads]
    rows = (dict(zip(given, row, strict=True)) for row in own.values)
    values = [[row.get(head, nan) for head in range(len(heads))] for row in rows]
    return Targets(heads, False, values, own.classes, given)


def _place(name: str, heads: list[str]) -> int:
    if name not in heads:
        raise ValueError(f"the model has no {name!r}: name the labels as it does, {heads}")
    return heads.index(name)


def columns_of(y: Any) -> tuple[list[Any], list[list[Any]]]:
    """Their names, which are numbers unless `y` is a data frame, and their plain values."""
    if hasattr(y, "column_names"):
        return list(y.column_names), [labels_of(column) for column in y.columns]
    if hasattr(y, "columns"):
        table = getattr(y, "iloc", y)
        return list(y.columns), [labels_of(table[:, at]) for at in range(len(y.columns))]
    if hasattr(y, "toarray"):
        y = y.toarray()
    rows = plain_values(y)
    is_table = bool(rows) and all(isinstance(row, list | tuple) for row in rows)
    if is_table and len({len(row) for row in rows}) > 1:
        raise ValueError("the rows of y differ in length: give each one value for each label")
    columns = [labels_of(column) for column in (zip(*rows, strict=True) if is_table else [rows])]
    return list(range(len(columns))), columns


def _one_label(labels: list[Any], distinct: list[Any], positive: Any) -> Targets:
    """One class alone is for the trainer to refuse, with its counts."""
    if len(distinct) > 2:
        raise ValueError(f"the labels have {len(distinct)} values: with `positive`, pass two")
    # Taking the greater label, as is usual, would invert "agresivo" and "no agresivo".
    is_clear = distinct == [0, 1] if positive is None else positive in distinct
    if len(distinct) == 2 and not is_clear:
        raise ValueError(f"the labels are {distinct}: name the aggressive one with `positive`")
    positive = 1 if positive is None else positive
    values = [[nan if label is None else float(label == positive)] for label in labels]
    return Targets(["aggressive"], False, values, distinct)


def _several_classes(labels: list[Any], classes: list[Any]) -> Targets:
    heads = [_class_name(label) for label in classes]
    spellings: dict[str, str] = {}
    for head in heads:
        first = spellings.setdefault(head.strip().casefold(), head)
        if first != head:
            raise ValueError(f"the labels {first!r} and {head!r} are one: spell them alike")
        if not head.strip():
            raise ValueError("a label is empty: pass None for a post that has none")
    if len(heads) > _MOST_CLASSES:
        raise ValueError(f"the labels have {len(heads)} values: pass {_MOST_CLASSES} at most")
    return Targets(heads, True, _one_hot(labels, classes), classes)


def _class_name(label: Any) -> str:
    # A gap turns a column of whole numbers into floats.
    return str(int(label) if isinstance(label, float) else label)


def _one_hot(labels: list[Any], classes: list[Any]) -> list[list[float]]:
    rows = {name: [float(name == other) for other in classes] for name in classes}
    gap = [nan] * len(classes)
    return [rows.get(label, gap) for label in labels]


def _several_labels(names: list[Any], columns: list[list[Any]]) -> Targets:
    heads = [name if isinstance(name, str) else f"y{name}" for name in names]
    rows = zip(*columns, strict=True)
    values = [[_share(label, head) for label, head in zip(row, heads, strict=True)] for row in rows]
    return Targets(heads, False, values, names)


def _share(label: Any, column: str) -> float:
    if label is None:
        return nan
    if isinstance(label, str | bytes) or not 0 <= label <= 1:
        raise ValueError(f"{column} holds {label!r}: pass 0, 1, a share between them, or NaN")
    return float(label)


def group_numbers(groups: Any) -> list[int]:
    """A post with no group is in one of its own."""
    numbers: dict[Any, int] = {}
    keys = (object() if group is None else group for group in labels_of(groups))
    return [numbers.setdefault(key, len(numbers)) for key in keys]

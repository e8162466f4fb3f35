"""Rows from the graph as pandas frames, and back."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from graphrec_loader.tables.cells import plain_values


def frame(rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> pd.DataFrame:
    """A frame that has its columns even with no rows, and whose whole numbers stay whole beside a null."""
    cells = list(zip(*([row.get(name) for name in columns] for row in rows), strict=True)) or [()] * len(
        columns
    )
    return pd.DataFrame(
        {name: _column(list(own)) for name, own in zip(columns, cells, strict=True)}, copy=False
    )


def rows_of(table: pd.DataFrame) -> list[dict[str, Any]]:
    """A frame's rows, with None for what is missing."""
    columns = list(table.columns)
    return [dict(zip(columns, row, strict=True)) for row in plain_values(table)]


def _column(values: list[Any]) -> Any:
    kinds = set(map(type, values))
    if kinds == {int, type(None)}:
        return pd.array(values, dtype="Int64")
    if kinds in ({int}, {float}, {bool}, {str}, {float, type(None)}):
        return values
    return pd.Series(values, dtype=object)

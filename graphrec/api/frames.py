"""Rows from the graph as pandas frames, and back."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd


def frame(rows: Sequence[Mapping[str, Any]], columns: Sequence[str]) -> pd.DataFrame:
    """A frame that has its columns even with no rows, and whose whole numbers stay whole beside a null."""
    return pd.DataFrame({name: _column([row.get(name) for row in rows]) for name in columns}, copy=False)


def rows_of(table: pd.DataFrame) -> list[dict[str, Any]]:
    """A frame's rows, with None for what is missing."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def _column(values: list[Any]) -> Any:
    kinds = set(map(type, values))
    if kinds == {int, type(None)}:
        return pd.array(values, dtype="Int64")
    if kinds in ({int}, {float}, {bool}, {str}, {float, type(None)}):
        return values
    return pd.Series(values, dtype=object)

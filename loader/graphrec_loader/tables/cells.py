"""A table's cells on their way out and back in: missing ones, ids, and those that look like formulas.

A CSV cell that a spreadsheet would run as a formula gains a leading apostrophe. So does a cell that already
looks escaped, which makes the escaping reversible.
"""

import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = "'*[ \n]*[=+@\t\r-]"
_NEEDS_ESCAPE = re.compile(_FORMULA)
_SAVED_AS_FLOAT = r"^(-?[0-9]+)\.0$"


def plain_values(cells: pd.DataFrame | pd.Series) -> list[Any]:
    """A column's values, or a table's rows of them, as Python's own types and None for what is missing."""
    return cells.astype(object).where(cells.notna(), None).to_numpy().tolist()


def without_point(identifier: str) -> str:
    """The id "12.0", as a float is saved, is 12. Each cell is judged alone, so all files agree on an id."""
    return re.sub(_SAVED_AS_FLOAT, r"\1", identifier) if identifier.endswith(".0") else identifier


def without_points(ids: pd.Series) -> pd.Series:
    """`without_point` for a column of ids."""
    return ids.str.replace(_SAVED_AS_FLOAT, r"\1", regex=True) if ids.str.endswith(".0").any() else ids


def escape_cell(text: str) -> str:
    return "'" + text if _NEEDS_ESCAPE.match(text) else text


def unescape_cell(text: str) -> str:
    return text[1:] if text.startswith("'") and _NEEDS_ESCAPE.match(text) else text


def escape_cells(texts: pd.Series) -> pd.Series:
    """`escape_cell` for a column of text. Missing values stay missing."""
    return texts.astype("str").str.replace(f"^({_FORMULA})", r"'\1", regex=True)


def unescape_cells(texts: pd.Series) -> pd.Series:
    """`unescape_cell` for a column of text."""
    return texts.astype("str").str.replace(f"^'({_FORMULA})", r"\1", regex=True)

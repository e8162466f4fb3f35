"""Reversible escaping of CSV cells that a spreadsheet would run as formulas.

Such a cell gains a leading apostrophe. So does a cell that already looks escaped, which makes it reversible.
"""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = "'*[ \n]*[=+@\t\r-]"
_NEEDS_ESCAPE = re.compile(_FORMULA)


def escape_cell(text: str) -> str:
    return "'" + text if _NEEDS_ESCAPE.match(text) else text


def unescape_cell(text: str) -> str:
    return text[1:] if text.startswith("'") and _NEEDS_ESCAPE.match(text) else text


def escape_cells(texts: "pd.Series") -> "pd.Series":
    """`escape_cell` for a column of text. Missing values stay missing."""
    return texts.astype("str").str.replace(f"^({_FORMULA})", r"'\1", regex=True)


def unescape_cells(texts: "pd.Series") -> "pd.Series":
    """`unescape_cell` for a column of text."""
    return texts.astype("str").str.replace(f"^'({_FORMULA})", r"\1", regex=True)

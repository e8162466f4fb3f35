"""Rows of text that know where they came from, and their checked conversion to typed columns."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from graphrec_loader.errors import InputError
from graphrec_loader.tables.cells import unescape_cells
from graphrec_loader.tables.layout import quote

NO_VALUE = ("", "na", "n/a", "#n/a", "nan", "null", "none", "nat", "<na>", "\\n", "-")
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?$"


def without_points(ids: pd.Series) -> pd.Series:
    """Ids that are all like "12.0", as a column of floats is saved, are the whole numbers."""
    if len(ids) and ids.iloc[0].endswith(".0") and ids.str.fullmatch(r"[0-9]+\.0").all():
        return ids.str.removesuffix(".0")
    return ids


@dataclass(frozen=True)
class Table:
    """`cells` holds trimmed text, "" where blank, and is indexed by line (or row) number.

    A column that the file lacks reads as blank. `escaped` says that formula-like cells may be escaped, and
    `unused` gives the headers that no reader asked for.
    """

    cells: pd.DataFrame
    source: str
    unit: str = "line"
    escaped: bool = False
    unused: tuple[str, ...] = ()

    @classmethod
    def joined(cls, parts: Iterable["Table"]) -> "Table":
        tables = list(parts)
        return replace(tables[0], cells=pd.concat([table.cells for table in tables]))

    def __len__(self) -> int:
        return len(self.cells)

    def __contains__(self, column: str) -> bool:
        return column in self.cells

    def where(self, keep: pd.Series | np.ndarray) -> "Table":
        return self if keep.all() else replace(self, cells=self.cells[np.asarray(keep)])

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.source}, {self.unit} {line}: {problem}")

    def refuse(self, bad: pd.Series | np.ndarray, column: str, problem: str) -> None:
        """Raise for the first row that is `bad`, if any, quoting its cell."""
        if bad.any():
            row = int(np.argmax(bad))
            raise self.error(self.cells.index[row], f"{column} {quote(self.raw(column).iloc[row])} {problem}")

    def raw(self, column: str) -> pd.Series:
        return self.cells[column] if column in self else pd.Series("", self.cells.index, "str")

    def text(self, column: str) -> pd.Series:
        """NA only where blank: "NA" and "null" are text."""
        cells = self.raw(column)
        if self.escaped and cells.str.startswith("'").any():
            cells = unescape_cells(cells)
        blank = cells == ""
        return cells.mask(blank) if blank.any() else cells

    def ids(self, column: str) -> pd.Series:
        ids = self.text(column)
        if ids.hasnans:
            raise self.error(ids.isna().idxmax(), f"{column} is blank. Fill it in, or remove the row.")
        return without_points(ids)

    def is_missing(self, column: str) -> pd.Series:
        """Where a cell that should hold a number or a date says that there is none."""
        return self.raw(column).str.lower().isin(NO_VALUE)

    def maybe_numbers(self, column: str) -> pd.Series:
        """Finite floats, with a decimal point or comma, and NaN for everything else."""
        cells = pa.array(self.raw(column))
        try:
            numbers = pc.cast(cells, pa.float64())
        except pa.ArrowInvalid:
            cells = pc.replace_substring(pc.utf8_ltrim(cells, "'"), ",", ".")
            numbers = pc.cast(pc.if_else(pc.match_substring_regex(cells, _NUMBER), cells, None), pa.float64())
        values = numbers.to_numpy(zero_copy_only=False)
        return pd.Series(np.where(np.isfinite(values), values, np.nan), self.cells.index)

    def numbers(self, column: str) -> pd.Series:
        """Floats, with NaN where the cell says that there is none. Anything else is refused."""
        numbers = self.maybe_numbers(column)
        rest = self.where(numbers.isna())
        rest.refuse(~rest.is_missing(column), column, "is not a number.")
        return numbers

    def integers(self, column: str) -> pd.Series:
        numbers = self.numbers(column)
        self.refuse((numbers % 1 > 0) | (numbers.abs() > 2**53), column, "is not a whole number.")
        return numbers.astype("Int64")

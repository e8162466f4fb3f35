"""Rows of text that know where they came from, and their checked conversion to typed columns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from graphrec_loader.errors import InputError
from graphrec_loader.tables.cells import unescape_cells, without_points
from graphrec_loader.tables.layout import ignored_columns, quote

NO_VALUE = ("", "na", "n/a", "#n/a", "nan", "null", "none", "nat", "<na>", "\\n", "-")
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?$"
_THOUSANDS = r"^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$"
_THOUSANDS_OR_DECIMALS = r"^[+-]?[1-9]\d{0,2},\d{3}$"
_SPACED_THOUSANDS = r"^[1-9]\d{0,2}(\pZ\d{3})+([.,]\d+)?$"
_DECIMAL_COMMA = r"^[+-]?\d+,\d+$"
_POINTED_THOUSANDS = r"^([1-9]\.\d{3}|[1-9]\d{0,2}(\.\d{3}){2,})$"
FEWEST_FOR_A_WRONG_COLUMN = 3


@dataclass(frozen=True)
class Table:
    """`cells` holds trimmed text, "" where blank, and is indexed by line (or row) number.

    A column that the file lacks reads as blank. `escaped` says that formula-like cells may be escaped.
    `headers` gives each column's header in the file, and `unused` the headers that no reader asked for.
    `remarks` gathers the notes on odd cells, and is shared with every selection of these rows.
    """

    cells: pd.DataFrame
    source: str
    unit: str = "line"
    escaped: bool = False
    unused: tuple[str, ...] = ()
    headers: Mapping[str, str] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    @classmethod
    def joined(cls, parts: Iterable[Table]) -> Table:
        tables = list(parts)
        remarks = [remark for table in tables for remark in table.remarks]
        return replace(tables[0], cells=pd.concat([table.cells for table in tables]), remarks=remarks)

    @property
    def notes(self) -> list[str]:
        """What has been left unread so far, for a load's summary."""
        return [*dict.fromkeys(self.remarks), *ignored_columns(self.source, self.unused)]

    def __len__(self) -> int:
        return len(self.cells)

    def __contains__(self, column: str) -> bool:
        return column in self.cells

    def where(self, keep: pd.Series | np.ndarray) -> Table:
        return self if keep.all() else replace(self, cells=self.cells[np.asarray(keep)])

    def without(self, columns: Iterable[str]) -> Table:
        """The table with these columns, where it has them, counted as unused."""
        dropped = [name for name in columns if name in self]
        kept = self.cells.drop(columns=dropped)
        in_use = {self.headers.get(name) for name in kept}
        unused = (self.headers[name] for name in dropped if self.headers[name] not in in_use)
        return replace(self, cells=kept, unused=(*self.unused, *dict.fromkeys(unused)))

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.source}, {self.unit} {line}: {problem}")

    def refuse(self, bad: pd.Series | np.ndarray, column: str, problem: str) -> None:
        """Raise for the first row that is `bad`, if any, quoting its cell."""
        if bad.any():
            raise self._first(bad, column, problem)

    def tolerate(self, odd: pd.Series | np.ndarray, column: str, problem: str) -> None:
        """Note the `odd` cells of an optional column. If most are odd, it is not the column that it seems."""
        if count := int(odd.sum()):
            error = self._first(odd, column, problem)
            if count >= FEWEST_FOR_A_WRONG_COLUMN and 2 * count > (self.raw(column) != "").sum():
                raise InputError(f"{error} Most of that column is like it, so correct it or remove it.")
            more = f", with {count - 1:,} more like it" if count > 1 else ""
            self.remarks.append(f"{error} It was left out{more}.")

    def _first(self, rows: pd.Series | np.ndarray, column: str, problem: str) -> InputError:
        row = int(np.argmax(rows))
        return self.error(self.cells.index[row], f"{column} {quote(self.raw(column).iloc[row])} {problem}")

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

    def maybe_numbers(self, column: str, *, whole: bool = False) -> pd.Series:
        """Finite floats, with a decimal point or comma, and NaN for everything else.

        "1,200" is 1.2 if other cells have decimal commas, else 1200 among `whole` numbers, and else NaN.
        Among `whole` numbers, "1.200" is 1200 too, unless other cells have decimal points.
        """
        cells = pa.array(self.raw(column))
        cells = _without_thousands_points(cells) if whole else cells
        try:
            numbers = pc.cast(cells, pa.float64())
        except pa.ArrowInvalid:
            cells = pc.utf8_ltrim(cells, "'")
            if pc.any(pc.match_substring_regex(cells, r"\d[,\pZ]\d{3}(\D|$)")).as_py():
                cells = _without_thousands(cells, whole)
            cells = pc.replace_substring(cells, ",", ".")
            numbers = pc.cast(pc.if_else(pc.match_substring_regex(cells, _NUMBER), cells, None), pa.float64())
        values = numbers.to_numpy(zero_copy_only=False)
        return pd.Series(np.where(np.isfinite(values), values, np.nan), self.cells.index)

    def numbers(self, column: str) -> pd.Series:
        """Floats, with NaN where the cell says that there is none. Anything else is refused."""
        numbers = self.maybe_numbers(column)
        rest = self.where(numbers.isna())
        unclear = rest.raw(column).str.match(_THOUSANDS_OR_DECIMALS)
        rest.refuse(unclear, column, "is ambiguous: its comma may mark thousands. Write it without a comma.")
        rest.refuse(~rest.is_missing(column), column, "is not a number.")
        return numbers

    def optional_numbers(self, column: str, *, whole: bool = False) -> pd.Series:
        """As `numbers`, for a detail that can be done without: an odd cell is noted, and gives NaN."""
        numbers = self.maybe_numbers(column, whole=whole)
        self.tolerate(numbers.isna() & ~self.is_missing(column), column, "is not a number.")
        return numbers

    def optional_integers(self, column: str) -> pd.Series:
        numbers = self.optional_numbers(column, whole=True)
        odd = (numbers % 1 > 0) | (numbers.abs() > 2**53)
        self.tolerate(odd, column, "is not a whole number.")
        return numbers.mask(odd).astype("Int64")


def _without_thousands_points(cells: pa.Array) -> pa.Array:
    pointed = pc.filter(cells, pc.match_substring_regex(cells, r"\d\.\d"))
    # A column of 1.000 and 2.000 was written with three decimals.
    if pc.all(pc.ends_with(pointed, ".000"), min_count=0).as_py():
        return cells
    if not pc.all(pc.match_substring_regex(pointed, _POINTED_THOUSANDS)).as_py():
        return cells
    return pc.replace_substring_regex(cells, r"(\d)\.", r"\1")


def _without_thousands(cells: pa.Array, whole: bool) -> pa.Array:
    spaced = pc.match_substring_regex(cells, _SPACED_THOUSANDS)
    cells = pc.if_else(spaced, pc.replace_substring_regex(cells, r"\pZ", ""), cells)
    thousands, unclear, decimal = (
        pc.match_substring_regex(cells, form) for form in (_THOUSANDS, _THOUSANDS_OR_DECIMALS, _DECIMAL_COMMA)
    )
    if pc.any(pc.and_not(decimal, unclear)).as_py():
        thousands = pc.and_not(thousands, unclear)
    elif not whole:
        cells = pc.if_else(unclear, None, cells)
    return pc.if_else(thousands, pc.replace_substring(cells, ",", ""), cells)

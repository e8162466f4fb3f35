"""Prints a frame as a table, CSV or JSON. Users' text stays text in each."""

import csv
import json
import math
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from graphrec_loader.tables.cells import escape_cell, plain_values

if TYPE_CHECKING:
    import pandas as pd

format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_ROWS_AT_ONCE = 50_000


def printable(text: str, keep: str = "") -> str:
    """Text without the control characters that a terminal would obey."""
    return _CONTROL.sub(lambda found: found[0] if found[0] in keep else " ", text)


def show(table: pd.DataFrame, output_format: str = "table") -> None:
    if output_format != "json" and table.attrs.get("json_only"):
        table = table.drop(columns=table.attrs["json_only"])
    show_rows(list(table.columns), _rows(table), output_format)


def show_rows(columns: list[str], rows: Iterable[list[Any]], output_format: str) -> None:
    {"table": _show_table, "csv": _show_csv, "json": _show_json}[output_format](columns, rows)
    sys.stdout.flush()


def in_json_only(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """Mark columns of ids that would drown a table or a spreadsheet, such as a community's members."""
    table.attrs["json_only"] = [column for column in columns if column in table]
    return table


def is_for_reading() -> bool:
    """Whether the running command prints a table, which it may lay out for people and not for programs."""
    return click.get_current_context().params["output_format"] == "table"


def _rows(table: pd.DataFrame) -> Iterator[list[Any]]:
    for start in range(0, len(table), _ROWS_AT_ONCE):
        yield from plain_values(table.iloc[start : start + _ROWS_AT_ONCE])


def _show_json(columns: list[str], rows: Iterable[list[Any]]) -> None:
    sys.stdout.write("[")
    for place, row in enumerate(rows):
        sys.stdout.write(("," if place else "") + "\n" + _json(dict(zip(columns, row, strict=True))))
    sys.stdout.write("\n]\n")


def _show_csv(columns: list[str], rows: Iterable[list[Any]]) -> None:
    # A file or a pipe gets the text as it is, so that ids read back the same.
    on_terminal = sys.stdout.isatty()

    def cell(value: Any) -> Any:
        if value is None or isinstance(value, int | float):
            return value
        return escape_cell(printable(_text(value)) if on_terminal else _text(value))

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(cell, columns))
    writer.writerows(map(cell, row) for row in rows)


def _show_table(columns: list[str], rows: Iterable[list[Any]]) -> None:
    """A very long table is laid out in pieces, so that it is never all in memory."""
    rows = iter(rows)
    for line in _table_lines(columns, list(islice(rows, _ROWS_AT_ONCE))):
        print(line)
    while piece := list(islice(rows, _ROWS_AT_ONCE)):
        print("\n".join(_table_lines(columns, piece)[1:]))


def _table_lines(columns: list[str], values: list[list[Any]]) -> list[str]:
    cells_by_column = []
    for place, name in enumerate(columns):
        column = [row[place] for row in values]
        known = [value for value in column if value is not None]
        # A list for --like or for a newcomer has no user, so its empty userId column is left out.
        if name == "userId" and values and not known and "because" in columns:
            continue
        cells = [printable(name), *_cells(column)]
        width = max(map(len, cells))
        is_numeric = all(type(value) in (int, float) for value in known)
        cells_by_column.append([cell.rjust(width) if is_numeric else cell.ljust(width) for cell in cells])
    return ["  ".join(line).rstrip() for line in zip(*cells_by_column, strict=True)]


def _cells(column: list[Any]) -> list[str]:
    # One number of decimals for the column, so that the points line up.
    fractions = [value for value in column if isinstance(value, float) and math.isfinite(value)]
    decimals = next(
        (places for places in (1, 2, 3) if all(round(value, places) == value for value in fractions)), 4
    )

    def cell(value: Any) -> str:
        if value is None:
            return ""
        return f"{value:.{decimals}f}" if isinstance(value, float) else printable(_text(value))

    return [cell(value) for value in column]


def _text(value: Any) -> str:
    return _json(value) if isinstance(value, list | tuple | dict) else str(value)


def _json(value: Any) -> str:
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=str)
    except ValueError:
        # JSON has no infinity or NaN.
        return _json(json.loads(json.dumps(value, default=str), parse_constant=lambda _: None))
    # JSON itself escapes only the controls below 32, and terminals obey those from 127 too.
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)

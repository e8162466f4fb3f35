"""Reads delimited text as Tables, a part at a time."""

import csv
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from graphrec_loader.errors import InputError
from graphrec_loader.tables.files import MAX_LINE_CHARACTERS, File
from graphrec_loader.tables.layout import UNCLOSED_QUOTE, Columns, Layout, quote, require_layout
from graphrec_loader.tables.table import Table

_UNIT_SEPARATOR = "\x1f"


def read_table(file: File, layout: Layout | Columns, max_rows: int | None = None) -> Table:
    parts = []
    for part in text_parts(file, layout):
        parts.append(part)
        if max_rows and sum(map(len, parts)) > max_rows:
            raise InputError(f"{file} is over the limit of {max_rows:,} rows.")
    return Table.joined(parts)


def text_parts(file: File, layout: Layout | Columns) -> Iterator[Table]:
    """A delimited file in parts, at least one, without its blank rows."""
    if isinstance(layout, Columns):
        layout = require_layout(file, layout)
    blocks = file.blocks(layout.encoding)
    cells = None
    for line, block in blocks:
        if line <= layout.header_line:
            *above, block = block.split(b"\n", layout.header_line - line + 1)
            line += len(above)
        cells = _parse_regular(block, line, layout)
        if cells is None:
            cells = _frame(list(_parse_irregular(file, block, line, blocks, layout)), layout)
        yield headed(
            Table(_without_filler(cells, layout), str(file), escaped=layout.quoted),
            layout.names,
            layout.positions,
        )
    if cells is None:
        yield Table(_frame([], layout), str(file))


def headed(table: Table, header: Sequence[str], positions: Mapping[str, int]) -> Table:
    """The table, told which of the `header`'s cells its columns came from, and which are left over."""
    others = (name for at, name in enumerate(header) if at not in positions.values())
    unused = tuple(name for name in others if name and not name.startswith(("Unnamed: ", "__index_level")))
    return replace(table, unused=unused, headers={name: header[at] for name, at in positions.items()})


def text_frame(columns: dict[str, pa.Array], first: int) -> pd.DataFrame:
    trimmed = {name: pc.utf8_trim_whitespace(cells.fill_null("")) for name, cells in columns.items()}
    frame = pa.table(trimmed).to_pandas()
    frame.index += first
    return frame


def _parse_regular(block: bytes, line: int, layout: Layout) -> pd.DataFrame | None:
    """The fast way, for a block that has one whole row on each line. None for any other."""
    separator = layout.separator
    if layout.free_text is not None or separator == " ":
        return None
    if layout.quoted and b'"' in block:
        last_line = block[block.rfind(b"\n", 0, -1) + 1 :]
        if last_line.count(b'"') % 2 or f'{separator} "'.encode() in block:
            return None
    if len(separator) > 1:
        block, separator = block.replace(separator.encode(), _UNIT_SEPARATOR.encode()), _UNIT_SEPARATOR
    names = [str(place) for place in range(layout.width)]
    used = {name: names[place] for name, place in layout.positions.items()}
    try:
        parsed = pyarrow.csv.read_csv(
            pa.BufferReader(block),
            pyarrow.csv.ReadOptions(column_names=names, block_size=len(block) + 1, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=separator, quote_char='"' if layout.quoted else False, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(names, pa.large_string()),
                include_columns=list(dict.fromkeys(used.values())),
            ),
        )
    except pa.ArrowInvalid:
        return None
    if layout.quoted and b'"' in block and len(parsed) != block.count(b"\n"):
        return None
    return text_frame({name: parsed[place] for name, place in used.items()}, line)


def _parse_irregular(
    file: File, block: bytes, line: int, later: Iterator[tuple[int, bytes]], layout: Layout
) -> Iterator[tuple[int, list[str]]]:
    """Row by row. A quoted cell that runs past the end of the block draws in the next one."""
    waiting = deque(block.decode().split("\n")[:-1])
    start, taken = line, 0

    def lines() -> Iterator[str]:
        nonlocal line, taken
        while taken <= MAX_LINE_CHARACTERS + 1:
            if not waiting:
                waiting.extend(next(later, (0, b""))[1].decode().split("\n")[:-1])
            if not waiting:
                return
            line, taken = line + 1, taken + len(waiting[0]) + 1
            yield waiting.popleft() + "\n"

    if layout.quoted and len(layout.separator) == 1 and layout.separator != " ":
        rows: Iterator[list[str]] = csv.reader(
            lines(), delimiter=layout.separator, skipinitialspace=True, strict=True
        )
    else:
        rows = (_split_unquoted(text, layout) for text in lines())
    while waiting:
        start, taken = line, 0
        try:
            row = next(rows)
        except csv.Error:
            too_long = f"a quotation mark is still open at the limit of {MAX_LINE_CHARACTERS:,} characters."
            raise file.error(start, too_long if taken > MAX_LINE_CHARACTERS else UNCLOSED_QUOTE) from None
        if len(row) != layout.width:
            if not "".join(row).strip() or row[0].startswith(("#", "```")):
                continue
            if "".join(row[layout.width :]).strip() or (len(row) < layout.width and not layout.header_line):
                found = quote(layout.separator.join(row).strip())
                raise file.error(start, f"expected {layout.width} fields, and found {len(row)} in {found}.")
            row += [""] * (layout.width - len(row))
        yield start, row


def _split_unquoted(text: str, layout: Layout) -> list[str]:
    if layout.free_text is None:
        return text.split(None if layout.separator == " " else layout.separator)
    *before, rest = text.split(layout.separator, layout.free_text)
    return before + rest.rsplit(layout.separator, layout.width - layout.free_text - 1)


def _frame(rows: list[tuple[int, list[str]]], layout: Layout) -> pd.DataFrame:
    columns = {name: [row[at].strip() for _, row in rows] for name, at in layout.positions.items()}
    return pd.DataFrame(columns, pd.Index([line for line, _ in rows], "int64"), dtype="str")


def _without_filler(cells: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """Drop blank rows, and the repeats of the header that joining files leaves."""
    if layout.header_line:
        cells = _without_row(cells, [layout.names[at] for at in layout.positions.values()])
    return without_blank_rows(cells)


def without_blank_rows(cells: pd.DataFrame) -> pd.DataFrame:
    return _without_row(cells, [""] * cells.shape[1])


def _without_row(cells: pd.DataFrame, row: list[str]) -> pd.DataFrame:
    if not (cells.iloc[:, 0] == row[0]).any():
        return cells
    return cells[~(cells == row).all(axis=1)]

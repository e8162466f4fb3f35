"""The one reader of tables: delimited text, Parquet or a pandas frame, a part at a time."""

import csv
import io
from collections import deque
from collections.abc import Iterator, Mapping, Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from graphrec_loader.errors import InputError
from graphrec_loader.files import MAX_LINE_CHARACTERS, File
from graphrec_loader.layout import Columns, Layout, quote, require_layout
from graphrec_loader.table import Table

ROWS_A_PART = 500_000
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
    cells, unused = None, _unused(layout.header, layout.positions)
    for line, block in blocks:
        if line <= layout.header_line:
            *above, block = block.split(b"\n", layout.header_line - line + 1)
            line += len(above)
        cells = _parse_regular(block, line, layout)
        if cells is None:
            cells = _frame(list(_parse_irregular(file, block, line, blocks, layout)), layout)
        yield Table(_without_filler(cells, layout), str(file), escaped=layout.quoted, unused=unused)
    if cells is None:
        yield Table(_frame([], layout), str(file))


def is_parquet(file: File) -> bool:
    with file.open() as stream:
        return stream.read(4) == b"PAR1"


def parquet_parts(file: File, columns: Columns, advice: str = "") -> Iterator[Table]:
    from pyarrow.parquet import ParquetFile

    with file.open() as stream:
        if not isinstance(stream, io.BufferedReader):  # Parquet needs to seek.
            content = io.BytesIO()
            while piece := stream.read(1 << 22):
                content.write(piece)
                file.check_expansion(content.tell())
            stream = content
        try:
            parquet = ParquetFile(stream)
            groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
            file.check_expansion(sum(group.total_byte_size + group.num_rows for group in groups))
            header = parquet.schema_arrow.names
            positions = _positions(header, columns, str(file), advice)
            batches = parquet.iter_batches(ROWS_A_PART, columns=[header[at] for at in {*positions.values()}])
            row = 1
            for batch in batches if parquet.metadata.num_rows else [parquet.schema_arrow.empty_table()]:
                cells = _text_frame(
                    {name: _as_text(batch[header[at]]) for name, at in positions.items()}, row
                )
                row += len(cells)
                yield Table(_without_blank_rows(cells), str(file), "row", unused=_unused(header, positions))
        except pa.ArrowException as error:
            raise InputError(f"{file} cannot be read as Parquet: {error}") from error


def frame_parts(frame: pd.DataFrame, columns: Columns, source: str, advice: str = "") -> Iterator[Table]:
    if indexed := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(indexed)
    header = [str(name) for name in frame.columns]
    positions = _positions(header, columns, source, advice)
    for start in range(0, max(len(frame), 1), ROWS_A_PART):
        part = frame.iloc[start : start + ROWS_A_PART]
        texts = {name: _series_as_text(part.iloc[:, at]) for name, at in positions.items()}
        cells = _without_blank_rows(_text_frame(texts, start + 1))
        yield Table(cells, source, "row", unused=_unused(header, positions))


def _unused(header: Sequence[str], positions: Mapping[str, int]) -> tuple[str, ...]:
    names = (name for at, name in enumerate(header) if at not in positions.values())
    return tuple(name for name in names if name and not name.startswith(("Unnamed: ", "__index_level")))


def _positions(header: Sequence[str], columns: Columns, source: str, advice: str) -> dict[str, int]:
    if positions := columns.positions(header, source):
        return positions
    needed = " and ".join(columns.required)
    raise InputError(f"{source}: no columns for {needed} among {quote(', '.join(header))}. {advice}".strip())


def _series_as_text(values: pd.Series) -> pa.Array:
    try:
        return _as_text(pa.array(values, from_pandas=True))
    except (pa.ArrowException, OverflowError):  # Mixed types.
        return pa.array(values.astype("str"))


def _as_text(values: pa.Array) -> pa.Array:
    if pa.types.is_list(values.type) or pa.types.is_large_list(values.type):
        return pc.binary_join(values.cast(pa.list_(pa.string())), "|")
    if pa.types.is_timestamp(values.type):
        values = values.cast(pa.timestamp("s", values.type.tz), safe=False).cast(pa.timestamp("s"))
    if pa.types.is_floating(values.type):
        values = pc.if_else(pc.is_nan(values), None, values)
        if pc.all(pc.and_(pc.equal(pc.floor(values), values), pc.less(pc.abs(values), 2.0**62))).as_py():
            values = values.cast(pa.int64())  # Long ids would otherwise be written with an exponent.
    return values.cast(pa.large_string())


def _text_frame(columns: dict[str, pa.Array], first: int) -> pd.DataFrame:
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
    return _text_frame({name: parsed[place] for name, place in used.items()}, line)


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
            problem = "a quotation mark is not closed, or text follows it. Double it inside a quoted cell."
            raise file.error(start, problem) from None
        if len(row) != layout.width:
            if not "".join(row).strip() or row[0].startswith(("#", "```")):
                continue
            if "".join(row[layout.width :]).strip() or (len(row) < layout.width and not layout.header):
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
    if layout.header:
        cells = _without_row(cells, [layout.header[at] for at in layout.positions.values()])
    return _without_blank_rows(cells)


def _without_blank_rows(cells: pd.DataFrame) -> pd.DataFrame:
    return _without_row(cells, [""] * cells.shape[1])


def _without_row(cells: pd.DataFrame, row: list[str]) -> pd.DataFrame:
    if not (cells.iloc[:, 0] == row[0]).any():
        return cells
    return cells[~(cells == row).all(axis=1)]

"""Reads Parquet files and pandas frames as Tables of text, so that they are checked as text files are."""

import io
from collections.abc import Iterator, Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from graphrec_loader.errors import InputError
from graphrec_loader.tables.files import File
from graphrec_loader.tables.layout import Columns, quote
from graphrec_loader.tables.rows import headed, text_frame, without_blank_rows
from graphrec_loader.tables.table import Table

ROWS_A_PART = 500_000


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
            # A text that is repeated stays stored once, until it is known how much all its copies come to.
            parquet = ParquetFile(stream, read_dictionary=[leaf.path for leaf in ParquetFile(stream).schema])
            groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
            file.check_expansion(sum(group.total_byte_size + group.num_rows for group in groups))
            header = parquet.schema_arrow.names
            positions = _positions(header, columns, str(file), advice)
            batches = parquet.iter_batches(ROWS_A_PART, columns=[header[at] for at in {*positions.values()}])
            row, size = 1, 0
            for batch in batches if parquet.metadata.num_rows else [parquet.schema_arrow.empty_table()]:
                size += sum(map(_expanded_size, batch.columns))
                file.check_expansion(size)
                cells = text_frame({name: _as_text(batch[header[at]]) for name, at in positions.items()}, row)
                row += len(cells)
                yield headed(Table(without_blank_rows(cells), str(file), "row"), header, positions)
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
        cells = without_blank_rows(text_frame(texts, start + 1))
        yield headed(Table(cells, source, "row"), header, positions)


def _positions(header: Sequence[str], columns: Columns, source: str, advice: str) -> dict[str, int]:
    if positions := columns.positions(header, source):
        return positions
    needed = " and ".join(columns.required)
    raise InputError(f"{source}: no columns for {needed} among {quote(', '.join(header))}. {advice}".strip())


def _expanded_size(values: pa.Array) -> int:
    if not len(values):
        return 0
    if pa.types.is_list(values.type) or pa.types.is_large_list(values.type):
        return _expanded_size(values.flatten())
    if pa.types.is_dictionary(values.type):
        return pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0
    return values.nbytes


def _series_as_text(values: pd.Series) -> pa.Array:
    try:
        return _as_text(pa.array(values, from_pandas=True))
    except pa.ArrowException, OverflowError:  # Mixed types.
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

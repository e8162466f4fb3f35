"""Reads anyone's table, whether it is text with or without a header, Parquet or a frame."""

import re
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from graphrec_loader.tables.files import File, FilePath, single_file
from graphrec_loader.tables.frames import frame_parts, is_parquet, parquet_parts
from graphrec_loader.tables.layout import (
    Columns,
    Layout,
    find_layout,
    first_lines,
    require_layout,
    separators_in,
    split_line,
)
from graphrec_loader.tables.rows import text_parts
from graphrec_loader.tables.table import Table

type Source = FilePath | File | pd.DataFrame

_BY_OPTION = "Name the columns with --column NAME=HEADER, as in --column user=Customer."
# By the table's role: what to do about unknown headers, and a header for a file that has none.
_ADVICE = {
    "ratings": (_BY_OPTION, "user,item,rating,time"),
    "events": (_BY_OPTION, "user,item,time,event"),
    "movies": ("Head the column of ids movieId.", "movieId,title,year,genres"),
    "users": ("Head the column of ids userId.", "userId,age,gender"),
}
_RATING_ROW = re.compile(r".+\n.+\n-?\d{1,3}(?:[.,]\d+)?(\n(?:0|\d{8,}(?:\.\d+)?|\d+[-/.]\d+[-/.]\d.*))?")


def table_parts(source: Source, columns: Columns, role: str) -> Iterator[Table]:
    """`role` is "ratings", "events", "movies" or "users"."""
    rename, example = _ADVICE[role]
    if isinstance(source, pd.DataFrame):
        return frame_parts(source, columns, f"The {role} frame", rename)
    file = single_file(source)
    if is_parquet(file):
        return parquet_parts(file, columns, rename)
    if layout := find_layout(file, columns):
        return text_parts(file, layout)
    first = next((line.strip() for _, line in first_lines(file) if not line.startswith("#")), "")
    if layout := _without_header(first, role):
        note = f"{file.name} has no header, so its columns were read as {', '.join(layout.names)}."
        return (replace(part, remarks=[note]) for part in text_parts(file, layout))
    separator = next(iter(separators_in(first)), ",")
    add = f"add a first line that names its columns in their order, such as {example.replace(',', separator)}"
    has_number = any(re.fullmatch(r"[\d.]+", cell) for cell in split_line(first, separator))
    advice = (
        f"The file seems to have no header, so {add}"
        if has_number
        else f"{rename} If the file has no header, {add}"
    )
    return text_parts(file, require_layout(file, columns, advice))


def _without_header(first: str, role: str) -> Layout | None:
    """MovieLens's own order, where the first line can be nothing else: two ids, a rating, perhaps a time."""
    if role == "movies" and re.fullmatch(r"\d+::.*::.*", first):
        return Layout.fixed("::", ("movieId", "title", "genres"))
    for separator in separators_in(first) if role == "ratings" else ():
        cells = "\n".join(cell.strip(' "') for cell in split_line(first, separator))
        if row := _RATING_ROW.fullmatch(cells.rstrip()):
            names = ("userId", "movieId", "rating", "timestamp")[: 4 if row[1] else 3]
            return replace(Layout.fixed(separator, names), quoted=True)
    return None

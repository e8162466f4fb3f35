"""Edge lists, and lists of ids."""

import csv
import logging
import re
from collections.abc import Iterator
from itertools import chain

from graphrec_loader.errors import InputError
from graphrec_loader.tables.cells import unescape_cell, without_point
from graphrec_loader.tables.files import File, FilePath, single_file
from graphrec_loader.tables.layout import (
    UNCLOSED_QUOTE,
    header_key,
    ignored_columns,
    quote,
    separators_in,
    split_line,
)

log = logging.getLogger("graphrec")
MAX_IDS = 1_000_000
_COMMENT = ("#", "%", "//", "```")
# networkx writes attributes after the ids: "1 2 {'weight': 3, 'colour': 'red'}". "Jury #2" is no comment.
_REMARK = re.compile(r" (?:\{|#(?!\d)).*")
_TWO_WORDS = re.compile(r"(\w+)(\W)(\w+)")
_LINES_ABOVE_HEADER = 5
_END = r"source|src|from|start|head|target|dst|dest|destination|to|end|tail"
_NODE = r"node|vertex|user|id|item|movie|person|member|name"
_EDGE_HEADER = re.compile(rf"(?:{_END})(?:node|user)?(?:id)?|(?:{_NODE})(?:id)?[12ab]?")
_ID_HEADERS = ("movieid", "itemid", "id", "movie", "item", "movieids", "ids")


def read_edges(path: FilePath) -> list[tuple[str, str]]:
    """The source and target of each line. Further columns, such as a weight, are ignored."""
    file = single_file(path)
    rows = _rows(file, ("\t", ";", ",", "|", " "))
    ends, header = [0, 1], list[str]()
    for place, (_, cells) in enumerate(rows[:_LINES_ABOVE_HEADER]):
        if named := _edge_header(cells):
            below = [row for row in rows[place + 1 :] if row[1] != cells]
            # "user1,user2" is an edge if either is a node further down.
            if not any(cells[end] in other for _, other in below for end in named):
                rows, ends, header = below, named, cells
            break
    (source, target), last = ends, max(ends)
    for line, cells in rows:
        if len(cells) <= last or not (cells[source] and cells[target]):
            raise file.error(line, f"expected two ids, and found {quote(' '.join(cells))}.")
    if not rows:
        raise InputError(f"{file} holds no edges.")
    _note_unused(file, rows, header, ends)
    return [(without_point(cells[source]), without_point(cells[target])) for _, cells in rows]


def read_ids(path: FilePath) -> list[str]:
    """Distinct ids: one or several a line, or the movieId column of a table such as `recommend` writes."""
    file = single_file(path)
    rows = _rows(file, ("\t", ";", ","), limit=MAX_IDS)
    ids = [cell for _, cells in rows for cell in cells]
    for place, (_, cells) in enumerate(rows[:_LINES_ABOVE_HEADER]):
        keys = [header_key(cell) for cell in cells]
        if columns := [keys.index(name) for name in _ID_HEADERS if name in keys]:
            ids = [row[columns[0]] for _, row in rows[place + 1 :] if len(row) > columns[0] and row != cells]
            _note_unused(file, rows[place:], cells, columns[:1])
            break
    else:
        if len(rows) > 1 and (wide := [line for line, cells in rows if any(cells[1:])]):
            raise file.error(wide[0], "expected one id. In a table, head the column of ids movieId.")
    return list(dict.fromkeys(map(without_point, filter(None, ids))))


def _note_unused(file: File, rows: list[tuple[int, list[str]]], header: list[str], used: list[int]) -> None:
    width = max(len(cells) for _, cells in rows)
    others = (
        at for at in range(width) if at not in used and any(cells[at:] and cells[at] for _, cells in rows)
    )
    for note in ignored_columns(
        file, (header[at] if header[at:] and header[at] else f"column {at + 1}" for at in others)
    ):
        log.info("%s", note)


def _edge_header(cells: list[str]) -> list[int] | None:
    """The columns of the two ends, if this row reads as a header."""
    keys = [header_key(cell) for cell in cells]
    if "source" in keys and "target" in keys:
        return [keys.index("source"), keys.index("target")]
    named = len(keys) > 1 and all(_EDGE_HEADER.fullmatch(key) for key in keys[:2])
    return [0, 1] if named else None


def _rows(file: File, separators: tuple[str, ...], limit: int | None = None) -> list[tuple[int, list[str]]]:
    """Each row's line number and cells. A separator stays in use for as long as the lines have it."""
    rows, lines, tried = [], file.lines(), separators
    for number, line in lines:
        plain = _TWO_WORDS.fullmatch(line) if limit is None else None
        if plain and plain[2] in (tried[0], " "):
            # Nearly every line of an edge list is like this, and needs none of the care below.
            rows.append((number, [plain[1], plain[3]]))
            continue
        if not line.strip(" \t,;") or line.lstrip().startswith(_COMMENT) or line.startswith("sep="):
            continue
        if remark := _REMARK.search(line):
            before = line[: remark.start()]
            line = line if before.count('"') % 2 else before
        found = separators_in(line, tried)
        separator = found[0] if found else ","
        if found and separator != " ":
            tried = (separator, *separators)
        try:
            cells = _cells(line, separator, lines)
        except csv.Error:
            raise file.error(number, UNCLOSED_QUOTE) from None
        rows.append((number, [unescape_cell(cell) for cell in cells] if "'" in line else cells))
        if limit and len(rows) > limit:
            raise file.error(number, f"the list is over the limit of {limit:,} ids.")
    return rows


def _cells(line: str, separator: str, later: Iterator[tuple[int, str]]) -> list[str]:
    """A quoted cell that is still open at the end of the line draws in the `later` ones."""
    if separator == " " or line.count('"') % 2 == 0:
        return split_line(line, separator)
    texts = (text + "\n" for text in chain([line], (text for _, text in later)))
    reader = csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True)
    return [cell.strip() for cell in next(reader)]

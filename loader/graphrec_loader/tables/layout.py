"""Finds out how a text table is laid out: its separator, its header and which column is which."""

import csv
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath

from graphrec_loader.errors import InputError
from graphrec_loader.tables.files import MAX_LINE_CHARACTERS, File

SEPARATORS = ("\t", ";", ",", "::", "|", " ")
"""The likeliest first: between semicolons a comma may be a decimal mark, and any text may have spaces."""
LINES_SEARCHED = 50
LONGEST_HEADER = 20_000
UNCLOSED_QUOTE = "a quotation mark is not closed, or text follows it. Double it inside a quoted cell."
_RECBOLE_TYPE = re.compile(r":(token|float)(_seq)?$")
_QUOTED = re.compile('"[^"]*"')

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))


@dataclass(frozen=True)
class Columns:
    """The columns that a reader wants, each with the headers that it goes by, the likeliest first.

    A `shared` column may be one that is already taken, as when a title is also the movie's id.
    """

    headers: Mapping[str, Sequence[str]]
    required: Sequence[str]
    shared: Sequence[str] = ()

    @classmethod
    def named(cls, *required: str, optional: Sequence[str] = ()) -> Columns:
        return cls({name: [name] for name in (*required, *optional)}, required)

    def positions(self, header: Sequence[str], where: str) -> dict[str, int] | None:
        """Where each column is in `header`, or None if a required one is not there."""
        keys = [header_key(cell) for cell in header]
        found: dict[str, int] = {}
        for name, spellings in self.headers.items():
            for key in map(header_key, spellings):
                if key in keys and (keys.index(key) not in found.values() or name in self.shared):
                    found[name] = keys.index(key)
                    break
        if not found.keys() >= set(self.required):
            return None
        for position in found.values():
            if keys.count(keys[position]) > 1:
                raise InputError(f'{where}: two columns are called "{header[position]}". Remove one.')
        return found


@dataclass(frozen=True)
class Layout:
    """`names` are the header's cells or, where `header_line` is 0, what the columns are known to hold.

    The `free_text` column may hold the separator, unquoted.
    """

    separator: str
    positions: Mapping[str, int]
    names: Sequence[str]
    header_line: int = 0
    quoted: bool = True
    free_text: int | None = None
    encoding: str = "utf-8-sig"

    @property
    def width(self) -> int:
        return len(self.names)

    @classmethod
    def fixed(
        cls, separator: str, names: Sequence[str], encoding: str = "utf-8-sig", unused: Collection[str] = ()
    ) -> Layout:
        """A file with no header and no quoting, as MovieLens's older ones."""
        free_text = next((place for place, name in enumerate(names) if name in ("title", "tag")), None)
        positions = {name: place for place, name in enumerate(names) if name not in unused}
        return cls(separator, positions, names, quoted=False, free_text=free_text, encoding=encoding)


def header_key(cell: str) -> str:
    """ "User ID", "user_id", "userId" and RecBole's "user_id:token" are one header."""
    return re.sub(r"[\W_]+", "", _RECBOLE_TYPE.sub("", cell.casefold())) or cell.strip()


def first_lines(file: File) -> list[tuple[int, str]]:
    """The first lines that are not blank, with their numbers."""
    return list(islice((entry for entry in file.lines() if entry[1].strip()), LINES_SEARCHED))


def separators_in(line: str, among: Sequence[str] = SEPARATORS) -> list[str]:
    """Those that could separate this line's cells, because it has them outside quotation marks."""
    unquoted = _QUOTED.sub("", line) if '"' in line else line
    return [mark for mark in among if mark in unquoted]


def split_line(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    if separator == "::":
        return line.split(separator)
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def find_layout(file: File, columns: Columns) -> Layout | None:
    """The layout given by the first line that names the required columns. Lines above it are passed over."""
    lines = first_lines(file)
    # Any sentence splits at its spaces, so that separator is the last resort.
    for separators in (SEPARATORS[:-1], SEPARATORS[-1:]):
        for number, line in lines:
            # The header of a single column has no separator.
            for separator in separators_in(line, separators) or separators[:1]:
                header = split_line(line[:LONGEST_HEADER], separator)
                if positions := columns.positions(header, f"{file}, line {number}"):
                    # RecBole quotes nothing, and some titles start with a quotation mark.
                    is_recbole = separator == "\t" and bool(_RECBOLE_TYPE.search(line))
                    return Layout(separator, positions, header, number, quoted=not is_recbole)
    return None


def require_layout(file: File, columns: Columns, advice: str = "") -> Layout:
    if layout := find_layout(file, columns):
        return layout
    lines = first_lines(file)
    if not lines:
        raise InputError(f"{file} is empty.")
    needed = " and ".join(columns.required)
    raise file.error(lines[0][0], f"no header names {needed}; found {quote(lines[0][1])}. {advice}".strip())


def ignored_columns(source: object, headers: Iterable[str]) -> list[str]:
    """The note on the columns of a file that were not read, if there are any."""
    names = ", ".join(quote(header)[1:-1] for header in headers)
    return [f"{PurePath(str(source)).name}: Ignored these columns: {names}."] if names else []


def quote(value: object) -> str:
    """A value from a file, made short and printable for a message."""
    text = str(value)
    shown = "".join(mark if mark.isprintable() else " " for mark in text[:80])
    return f'"{shown}…"' if len(text) > 80 else f'"{shown}"'

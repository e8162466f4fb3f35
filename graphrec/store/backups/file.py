"""The backup format: gzipped JSON lines. A header, tables of nodes, tables of edges, and their counts."""

import gzip
import re
import zlib
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import numpy as np
from pydantic_core import from_json, to_json

from graphrec.errors import InputError, LimitError, RefusedError
from graphrec.files import whole_file
from graphrec.store.backups.values import decode, encode
from graphrec.store.state import FORMAT_VERSION, require_known_format

MAX_LINE_BYTES = 64_000_000
_USUAL_LINE_BYTES = 8_000_000
_MAGIC = b'{"graphrecBackup":'
_SCHEMA_STATEMENT = re.compile(r"CREATE (\w+ )?(INDEX|CONSTRAINT) ")
_DAMAGE = (EOFError, gzip.BadGzipFile, zlib.error, ArithmeticError, AttributeError, LookupError)
_MALFORMED = (RecursionError, TypeError, ValueError)


@dataclass
class Table:
    """Nodes with the same labels, or edges of one type, that have the same property names.

    `ids` holds one column for nodes. For edges it holds two: the ids of their sources and their targets.
    """

    names: list[str]
    ids: list[list[int]]
    properties: dict[str, list[Any]]

    def __len__(self) -> int:
        return len(self.ids[0])

    @property
    def kind(self) -> str:
        return "nodes" if len(self.ids) == 1 else "edges"

    def part(self, rows: slice) -> Table:
        properties = {name: column[rows] for name, column in self.properties.items()}
        return Table(self.names, [column[rows] for column in self.ids], properties)

    def rows(self) -> list[dict[str, Any]]:
        if not self.properties:
            return [{}] * len(self)
        names = list(self.properties)
        return [dict(zip(names, row, strict=False)) for row in zip(*self.properties.values(), strict=True)]


@dataclass
class Header:
    """`metadata` is the Graphrec node, if there is one. `schema` makes each index and constraint, by name."""

    metadata: dict[str, Any] | None
    schema: dict[str, str]


@dataclass
class Backup:
    """An open file that has been checked from end to end."""

    file: IO[bytes]
    header: Header
    counts: dict[str, int] = field(default_factory=lambda: {"nodes": 0, "edges": 0})
    labels: set[str] = field(default_factory=set)
    node_ids: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))

    def tables(self, only: Container[int] | None = None) -> Iterator[Table]:
        """All the tables, or those at some places. The others are not even parsed."""
        lines = enumerate(_lines(self.file), start=-1)
        parsed = (from_json(line) for place, line in lines if only is None or place in only)
        return (_table(line) for line in parsed if "ids" in line)


def write_backup(path: Path, header: Header, tables: Iterable[Table]) -> dict[str, int]:
    """Write a file that only its owner can read, whole or not at all. Returns the counts."""
    counts = {"nodes": 0, "edges": 0}
    try:
        with (
            whole_file(path, private=True) as file,
            gzip.GzipFile("", "wb", compresslevel=1, fileobj=file) as packed,
        ):
            metadata = header.metadata and {name: encode(v) for name, v in header.metadata.items()}
            first = {"graphrecBackup": FORMAT_VERSION, "metadata": metadata, "schema": header.schema}
            packed.write(_line(first))
            for table in tables:
                packed.writelines(_table_lines(table))
                counts[table.kind] += len(table)
            packed.write(_line({"end": counts}))
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. No backup was made.") from error
    return counts


@contextmanager
def open_backup(path: Path) -> Iterator[Backup]:
    if not path.is_file():
        raise InputError(f"{path} is not a file." if path.exists() else f"{path} does not exist.")
    with path.open("rb") as file:
        if not _begins_as_backup(file):
            raise InputError(f"{path} is not a file from `graphrec db backup`. Nothing was restored.")
        try:
            backup = _checked(file, path)
        except (*_DAMAGE, *_MALFORMED) as error:
            raise InputError(f"{path} is damaged or cut short ({error}). Nothing was restored.") from error
        yield backup


def _begins_as_backup(file: IO[bytes]) -> bool:
    try:
        return gzip.GzipFile(fileobj=file).read(len(_MAGIC)) == _MAGIC
    except _DAMAGE:
        return False


def _checked(file: IO[bytes], path: Path) -> Backup:
    lines = map(from_json, _lines(file))
    first = next(lines)
    require_known_format(first["graphrecBackup"], str(path))
    metadata = first["metadata"] and {name: decode(value) for name, value in first["metadata"].items()}
    if metadata:
        require_known_format(metadata["format"], str(path))
    _require(all(map(_SCHEMA_STATEMENT.match, first["schema"].values())), "an index is not one")
    backup, node_ids, end = Backup(file, Header(metadata, first["schema"])), [], None
    for line in lines:
        _require(end is None, "it goes on after its end")
        if end := line.get("end"):
            continue
        table = _table(line)
        ids = np.array(table.ids, np.int64)
        if table.kind == "nodes":
            _require(not backup.counts["edges"], "nodes follow edges")
            node_ids.append(ids[0])
            backup.labels.update(table.names or [""])
        else:
            if not backup.counts["edges"]:
                backup.node_ids = np.unique(np.concatenate(node_ids))
            found = backup.node_ids.take(backup.node_ids.searchsorted(ids), mode="clip")
            _require(len(table.names) == 1 and bool((found == ids).all()), "an edge lacks its node")
        backup.counts[table.kind] += len(table)
    backup.node_ids = np.unique(np.concatenate([backup.node_ids, *node_ids]))
    _require(end == backup.counts and len(backup.node_ids) == end["nodes"], "its counts do not add up")
    return backup


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    with gzip.GzipFile(fileobj=file) as packed:
        while line := packed.readline(MAX_LINE_BYTES + 1):
            _require(len(line) <= MAX_LINE_BYTES, f"a line is over the limit of {MAX_LINE_BYTES:,} bytes")
            yield line


def _table(line: dict[str, Any]) -> Table:
    table = Table(line["names"], line["ids"], {name: decode(c) for name, c in line["properties"].items()})
    lengths = set(map(len, [*table.ids, *table.properties.values()]))
    named = all(name and isinstance(name, str) for name in [*table.names, *table.properties])
    _require(len(table.ids) <= 2 and len(lengths) == 1 and named, "a table is malformed")
    return table


def _table_lines(table: Table) -> Iterator[bytes]:
    properties = {name: encode(column) for name, column in table.properties.items()}
    line = _line({"names": table.names, "ids": table.ids, "properties": properties})
    if len(line) > _USUAL_LINE_BYTES and len(table) > 1:
        # A line is restored in one transaction, which the server's heap must hold.
        step = max(len(table) * _USUAL_LINE_BYTES // len(line), 1)
        for start in range(0, len(table), step):
            yield from _table_lines(table.part(slice(start, start + step)))
    elif len(line) > MAX_LINE_BYTES:
        raise LimitError(
            f"One of the {':'.join(table.names)} {table.kind} is over a backup's limit of "
            f"{MAX_LINE_BYTES:,} bytes. No backup was made."
        )
    else:
        yield line


def _line(content: dict[str, Any]) -> bytes:
    return to_json(content, inf_nan_mode="constants") + b"\n"


def refuse_overwriting(path: Path) -> None:
    if path.exists():
        raise RefusedError(f"{path} already exists. Choose another name, or add --overwrite.")

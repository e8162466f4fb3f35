"""Nodes and edges as CSV files for Neo4j's offline importer.

The importer takes only the values that CSV spells without doubt. A caller writes the others through the
server afterwards.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

_TEXTS = pa.list_(pa.string())
_TYPE_NAMES = {
    pa.bool_(): "boolean",
    pa.int64(): "long",
    pa.float64(): "double",
    pa.string(): "string",
    _TEXTS: "string[]",
}
_BETWEEN_TEXTS = "\x1f"
_AWKWARD_TEXT = r"[\x00-\x1f]|^[\s\pZ]|[\s\pZ]$|^$"
"""The importer reads a line at a time, trims the items of a list, and drops an empty one."""
_LONGEST_TEXT = 10_000
_OPTIONS = (
    "--id-type=actual",
    "--strict",
    "--bad-tolerance=0",
    "--path-pattern-style=none",
    "--legacy-style-quoting=false",
    "--array-delimiter=U+001F",
)


class ImportFiles:
    """The caller numbers the nodes, so the importer needs no map from ids to nodes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._names: dict[tuple[str, ...], str] = {}

    def add_nodes(self, labels: Sequence[str], numbers: Any, properties: Mapping[str, pa.Array]) -> None:
        self._append(f"--nodes={':'.join(labels)}", {":ID": numbers}, properties)

    def add_edges(self, kind: str, sources: Any, targets: Any, properties: Mapping[str, pa.Array]) -> None:
        self._append(f"--relationships={kind}", {":START_ID": sources, ":END_ID": targets}, properties)

    @property
    def arguments(self) -> list[str]:
        """The importer's arguments, with paths relative to the folder. It refuses a file's bare name."""
        return [*_OPTIONS, *(f"{shape[0]}=./{name}" for shape, name in self._names.items())]

    def _append(self, option: str, ends: Mapping[str, Any], properties: Mapping[str, pa.Array]) -> None:
        table = pa.table(
            {**ends}
            | {f"{name}:{_TYPE_NAMES[values.type]}": _cells(values) for name, values in properties.items()}
        )
        if len(table):
            name = self._names.setdefault((option, *table.column_names), f"{len(self._names)}.csv")
            with (self.folder / name).open("ab") as file:
                pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=not file.tell()))


def is_plain_name(name: str) -> bool:
    """Whether a label, an edge's type or a property's name can stand in an argument or a header."""
    return bool(re.fullmatch(r"[A-Za-z]\w{0,99}", name, re.ASCII))


def importable(columns: Mapping[str, Any]) -> dict[str, pa.Array]:
    """Those columns whose every value the importer would store as it is."""
    arrays = {name: _as_array(values) for name, values in columns.items() if is_plain_name(name)}
    return {name: array for name, array in arrays.items() if array is not None and _is_plain(array)}


def _as_array(values: Any) -> pa.Array | None:
    try:
        array = pa.array(values)
    except pa.ArrowException, OverflowError, UnicodeError:
        return None
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    for is_of_kind, stored_type in (
        (pa.types.is_null, pa.bool_()),
        (pa.types.is_integer, pa.int64()),
        (pa.types.is_floating, pa.float64()),
        (pa.types.is_large_string, pa.string()),
    ):
        if is_of_kind(array.type):
            return array.cast(stored_type)
    return array


def _is_plain(array: pa.Array) -> bool:
    if array.type == _TEXTS:
        has_empty = pc.any(pc.equal(pc.list_value_length(array), 0)).as_py()
        return not has_empty and _is_plain(array.flatten()) and _is_short(_cells(array))
    if array.type == pa.string():
        return _is_short(array) and not pc.any(pc.match_substring_regex(array, _AWKWARD_TEXT)).as_py()
    if array.type == pa.float64():
        return bool(np.isfinite(array.drop_null().to_numpy()).all())
    return array.type in _TYPE_NAMES


def _is_short(texts: pa.Array) -> bool:
    return (pc.max(pc.binary_length(texts)).as_py() or 0) <= _LONGEST_TEXT


def _cells(values: pa.Array) -> pa.Array:
    return pc.binary_join(values, _BETWEEN_TEXTS) if values.type == _TEXTS else values

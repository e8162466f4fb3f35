"""Writes tables and graphs to files. A file appears whole or not at all."""

import gzip
import re
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import pandas as pd

from graphrec.errors import InputError
from graphrec.files import whole_file
from graphrec_loader.tables.cells import escape_cells, plain_values

ENDINGS = (".csv", ".csv.gz", ".parquet", ".graphml")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def checked_target(path: Path, overwrite: bool) -> str:
    """The ending that sets the file's format."""
    ending = next((ending for ending in ENDINGS if path.name.lower().endswith(ending)), None)
    if ending is None:
        raise InputError(f"The name {path} should end in one of: {', '.join(ENDINGS)}.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    if path.is_dir() or (path.exists() and not overwrite):
        raise InputError(f"{path} exists already. Choose another name, or replace it with --overwrite.")
    return ending


def write_csv(parts: Iterable[pd.DataFrame], path: Path) -> int:
    """Returns the number of rows. Text that a spreadsheet would run is escaped, as the readers expect."""
    rows, is_packed = 0, path.suffix.lower() == ".gz"
    with (
        whole_file(path) as draft,
        gzip.GzipFile(path.name, "wb", fileobj=draft) if is_packed else nullcontext(draft) as file,
    ):
        for number, part in enumerate(parts):
            texts = {name: escape_cells(part[name]) for name in part.select_dtypes(exclude="number")}
            # With this line ending, a cell that holds either of its characters is quoted.
            text = part.assign(**texts).to_csv(index=False, header=number == 0, lineterminator="\r\n")
            file.write(text.encode())
            rows += len(part)
    return rows


def write_parquet(parts: Iterable[pd.DataFrame], path: Path) -> int:
    import pyarrow as pa
    import pyarrow.parquet as pq

    tables = (pa.Table.from_pandas(part, preserve_index=False) for part in parts)
    first = next(tables)
    rows = len(first)
    with whole_file(path) as draft, pq.ParquetWriter(draft, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)
            rows += len(table)
    return rows


def write_graphml(nodes: pd.DataFrame, edges: pd.DataFrame, path: Path) -> int:
    """A directed graph. The first column of `nodes`, and the first two of `edges`, are ids."""
    import networkx as nx

    graph = nx.DiGraph()
    graph.add_nodes_from(_with_attributes(nodes, 1))
    graph.add_edges_from(_with_attributes(edges, 2))
    with whole_file(path) as draft:
        nx.write_graphml(graph, draft)
    return graph.number_of_edges()


def _with_attributes(table: pd.DataFrame, ids: int) -> Iterator[tuple[Any, ...]]:
    names = list(table.columns[ids:])
    for row in plain_values(table):
        row = [_NOT_IN_XML.sub("\ufffd", value) if isinstance(value, str) else value for value in row]
        yield (
            *row[:ids],
            {name: value for name, value in zip(names, row[ids:], strict=True) if value is not None},
        )

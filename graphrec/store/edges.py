"""Writes a sparse matrix as relationships."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isqrt, prod
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from graphrec.store.database import BATCH_SIZE, Transaction
from graphrec.store.ownership import KEYS

if TYPE_CHECKING:
    from scipy.sparse import coo_array


@dataclass(frozen=True)
class Nodes:
    """The nodes behind a matrix's rows or columns. `pattern` finds `node` from one `id` of `ids`."""

    label: str
    pattern: str
    ids: NDArray[np.object_]

    @classmethod
    def keyed(cls, label: str, ids: Sequence[str]) -> Self:
        return cls(label, f"(node:{label} {{{KEYS[label]}: id}})", np.asarray(ids, dtype=object))

    @classmethod
    def users(cls, ids: Sequence[str]) -> Self:
        return cls.keyed("User", ids)

    @classmethod
    def movies(cls, ids: Sequence[str]) -> Self:
        return cls.keyed("Movie", ids)

    @classmethod
    def elements(cls, label: str, ids: Sequence[str]) -> Self:
        return cls(label, "(node) WHERE elementId(node) = id", np.asarray(ids, dtype=object))

    def listed(self, parameter: str) -> str:
        """Cypher for a list that has, at each place of a parameter's ids, that node or null."""
        # Cypher does not promise to keep the order of an UNWIND, so each row carries its place.
        return f"""COLLECT {{
          UNWIND range(0, size({parameter}) - 1) AS place WITH place, {parameter}[place] AS id
          OPTIONAL MATCH {self.pattern}
          WITH place, head(collect(node)) AS found RETURN found ORDER BY place
        }}"""


def create_edges(
    transaction: Transaction,
    kind: str,
    sources: Nodes,
    targets: Nodes,
    rows: NDArray[np.integer],
    columns: NDArray[np.integer],
    values: Mapping[str, NDArray],
    constants: Mapping[str, Any] | None = None,
) -> None:
    """Create a relationship for each (row, column), with one item of each of `values` as its properties.

    Each node is looked up once, and edges refer to it by position: an index seek per edge costs more
    than the edge. `kind` and the property names are our own constants, never a user's text.
    """
    used_rows, source_positions = np.unique(rows, return_inverse=True)
    used_columns, target_positions = np.unique(columns, return_inverse=True)
    properties = [f"{name}: $constants.{name}" for name in constants or {}]
    properties += [f"{name}: $values.{name}[i]" for name in values]
    transaction.run(
        f"""WITH {sources.listed("$sources")} AS sources, {targets.listed("$targets")} AS targets
        UNWIND range(0, size($from) - 1) AS i
        WITH i, sources[$from[i]] AS source, targets[$to[i]] AS target
        WHERE source IS NOT NULL AND target IS NOT NULL
        CREATE (source)-[:{kind} {{{", ".join(properties)}}}]->(target)""",
        {
            "sources": sources.ids[used_rows].tolist(),
            "targets": targets.ids[used_columns].tolist(),
            "from": source_positions.tolist(),
            "to": target_positions.tolist(),
            "values": {name: column.tolist() for name, column in values.items()},
            "constants": constants,
        },
    ).consume()


def tiled_order(entries: coo_array) -> NDArray[np.intp]:
    """The entries in square tiles of about one batch. A commit pays for each node that it touches."""
    side = isqrt(BATCH_SIZE * prod(entries.shape) // max(entries.nnz, 1)) + 1
    return np.lexsort((entries.col // np.int64(side), entries.row // np.int64(side)))

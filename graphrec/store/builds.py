"""The one way that derived data is replaced.

A build is written beside the one in service, with its number on every node and edge. One transaction
then points the part at it. Queries read the pointer first, so they see one whole build, and a job
that dies earlier leaves the old one in service.
"""

import io
import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from graphrec.store.database import Database, Transaction, batches, delete_matching
from graphrec.store.edges import Nodes, create_edges, tiled_order
from graphrec.store.lock import wait_for_readers
from graphrec.store.state import Part

if TYPE_CHECKING:
    import pandas as pd
    from scipy.sparse import csr_array

DERIVED_EDGES = (
    *("SUGGESTS", "RESEMBLES", "SIMILAR_TO", "FAVOURS"),
    *("HAS_PROFILE", "MEMBER_OF", "CLOSEST_TO", "LEANS_TO", "PART_OF", "LINKED_TO"),
)
DERIVED_NODES = (
    "Profile",
    "Audience",
    "Community",
    "Niche",
    "Grouping",
    "GraphrecArrays",
    "GraphrecEmbedding",
)
GRACE_SECONDS = 1.0
"""How long a replaced build stays at least, for reads that began before the switch."""

RETIRE = "MATCH (part:GraphrecPart {name: $name}) DELETE part"
_ARRAY_CHUNK_BYTES = 4 << 20


@dataclass(frozen=True)
class Draft:
    """A part that consists of edges between movies, computed and not yet in service.

    `value` and `more` are as in `Build.edges`. If the offline importer has written the edges already,
    `imported_as` is the number of their build. `seconds` were spent on it before its job began.
    """

    kind: str
    movie_ids: pd.Index
    edges: csr_array
    value: str
    more: dict[str, NDArray]
    parameters: dict[str, Any]
    inputs: tuple[str, ...]
    summary: dict[str, Any] = field(default_factory=dict)
    for_queries: dict[str, Any] = field(default_factory=dict)
    imported_as: int | None = None
    seconds: float = 0.0


class Build:
    """Collects one build of a part. Only the holder of the job lock may make one."""

    def __init__(
        self, database: Database, foreign_properties: Sequence[str], number: int | None = None
    ) -> None:
        self._database = database
        self._foreign_properties = foreign_properties
        self._at_switch: list[tuple[str, dict[str, Any]]] = []
        self.summary: dict[str, Any] = {}
        """Facts about the result, kept for `status` and for later jobs."""
        self.for_queries: dict[str, Any] = {}
        """Values that the Cypher files read from the part's node."""
        self.number: int = (
            number
            or database.write(
                """MATCH (graph:Graphrec) SET graph.lastBuild = graph.lastBuild + 1
            CREATE (:GraphrecBuild {number: graph.lastBuild, holds: []}) RETURN graph.lastBuild AS number"""
            )[0]["number"]
        )

    def nodes(self, label: str, rows: Sequence[Mapping[str, Any]]) -> Nodes:
        self._announce(label, DERIVED_NODES)
        created = self._database.write_rows(
            f"""UNWIND $rows AS row CREATE (node:{label} {{graphrecBuild: $build}}) SET node += row.properties
            RETURN row.place AS place, elementId(node) AS id""",
            [{"place": place, "properties": row} for place, row in enumerate(rows)],
            build=self.number,
        )
        return Nodes.elements(label, [row["id"] for row in sorted(created, key=lambda row: row["place"])])

    def edges(
        self,
        kind: str,
        sources: Nodes,
        targets: Nodes,
        matrix: csr_array,
        value: str | None = None,
        **more: NDArray,
    ) -> None:
        """One edge per entry, which becomes the property `value`. `more` runs beside the entries."""
        self._announce(kind, DERIVED_EDGES)
        entries = matrix.tocoo()
        order = tiled_order(entries)
        values = ({value: entries.data} if value else {}) | more
        with tqdm(desc=kind, total=entries.nnz, unit=" edges", unit_scale=True, delay=1, disable=None) as bar:
            for batch in map(order.__getitem__, batches(entries.nnz)):
                self._database.transaction(
                    partial(
                        create_edges,
                        kind=kind,
                        sources=sources,
                        targets=targets,
                        rows=entries.row[batch],
                        columns=entries.col[batch],
                        values={name: column[batch] for name, column in values.items()},
                        constants={"graphrecBuild": self.number},
                    )
                )
                bar.update(len(batch))

    def arrays(self, **arrays: Any) -> None:
        """Keep a model's numeric or text arrays in the graph, for work that is done on demand."""
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, **arrays)
        content = buffer.getvalue()
        for start in range(0, len(content), _ARRAY_CHUNK_BYTES):
            self.nodes(
                "GraphrecArrays", [{"start": start, "bytes": content[start : start + _ARRAY_CHUNK_BYTES]}]
            )

    def takes_over(self, label: str, element_ids: Sequence[str]) -> None:
        """Let nodes of an earlier build belong to this one from the switch on, and so not be swept."""
        self._announce(label, DERIVED_NODES)
        self.at_switch(
            "UNWIND $ids AS id MATCH (node) WHERE elementId(node) = id SET node.graphrecBuild = $build",
            ids=element_ids,
            build=self.number,
        )

    def properties(self, nodes: Nodes, **columns: Sequence[Any]) -> None:
        """Set properties of existing nodes. They carry no build number, so they wait for the switch."""
        ours = {n: c for n, c in columns.items() if f"{nodes.label}.{n}" not in self._foreign_properties}
        if ours:
            assignments = ", ".join(f"node.{name} = $columns.{name}[i]" for name in ours)
            self.at_switch(
                f"""UNWIND range(0, size($ids) - 1) AS i WITH i, $ids[i] AS id
                MATCH {nodes.pattern} SET {assignments}""",
                ids=nodes.ids.tolist(),
                columns=ours,
            )

    def become_default_grouping(self, name: str) -> None:
        self.at_switch("MATCH (graph:Graphrec) SET graph.grouping = $name", name=name)

    def retires(self, name: str) -> None:
        """Take another part out of service at the switch, since it describes the build that this replaces."""
        self.at_switch(RETIRE, name=name)

    def at_switch(self, query: str, /, **parameters: Any) -> None:
        self._at_switch.append((query, parameters))

    def switch(self, name: str, kind: str, parameters: Mapping[str, Any], inputs: Mapping[str, int]) -> None:
        """Put this build in service."""
        described = {"parameters": parameters, "inputs": inputs, "summary": self.summary}
        properties = {key: json.dumps(value) for key, value in described.items()} | self.for_queries
        self.at_switch(
            "MERGE (part:GraphrecPart {name: $part.name}) SET part = $part",
            part=properties | {"name": name, "kind": kind, "build": self.number},
        )

        def run_all(transaction: Transaction) -> None:
            for query, values in self._at_switch:
                transaction.run(query, values).consume()

        self._database.transaction(run_all)

    def _announce(self, name: str, known: Sequence[str]) -> None:
        # Recorded before the first write, so that even a killed build can be swept without a full scan.
        if name not in known:
            raise ValueError(f"{name} is not listed as derived, so it would never be swept")
        self._database.write(
            """MATCH (build:GraphrecBuild {number: $number}) WHERE NOT $name IN build.holds
            SET build.holds = build.holds + $name""",
            number=self.number,
            name=name,
        )


def read_arrays(database: Database, part: Part) -> dict[str, NDArray]:
    chunks = database.read(
        "MATCH (a:GraphrecArrays {graphrecBuild: $build}) RETURN a.bytes AS bytes ORDER BY a.start",
        build=part.build,
    )
    with np.load(io.BytesIO(b"".join(chunk["bytes"] for chunk in chunks))) as arrays:
        return dict(arrays)


def sweep(database: Database) -> None:
    """Delete every build that is not in service: replaced, retired, or left by a killed job."""
    dead = database.read(
        """MATCH (build:GraphrecBuild) WHERE NOT EXISTS { (:GraphrecPart {build: build.number}) }
        RETURN build.number AS number, build.holds AS holds"""
    )
    numbers = [build["number"] for build in dead]
    held = {name for build in dead for name in build["holds"]}
    if held:
        time.sleep(GRACE_SECONDS)
        wait_for_readers(database)
    patterns = [f"()-[old:{kind}]->()" for kind in DERIVED_EDGES if kind in held]
    patterns += [f"(old:{label})" for label in DERIVED_NODES if label in held]
    for pattern in patterns:
        delete_matching(database, f"{pattern} WHERE old.graphrecBuild IN $numbers", numbers=numbers)
    if dead:
        database.write(
            "MATCH (build:GraphrecBuild) WHERE build.number IN $numbers DELETE build", numbers=numbers
        )

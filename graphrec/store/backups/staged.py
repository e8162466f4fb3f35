"""A backup's content, written beside a graph that stays in service.

A staged node has one label that no query asks for, and keeps its real labels in a property.
"""

import numpy as np
from tqdm import tqdm

from graphrec.store.backups.file import Backup, Table
from graphrec.store.database import BATCH_SIZE, Database, delete_matching

STAGED = "GraphrecStaged"


def stage(database: Database, backup: Backup) -> None:
    new_ids = np.zeros_like(backup.node_ids)
    total = sum(backup.counts.values())
    with tqdm(desc="Restore", total=total, unit="", unit_scale=True, delay=1, disable=None) as bar:
        for table in backup.tables():
            places = backup.node_ids.searchsorted(table.ids)
            if table.kind == "nodes":
                (created,) = database.write(
                    f"""UNWIND range(0, size($rows) - 1) AS i
                    CREATE (node:{STAGED}) SET node = $rows[i] SET node.graphrecLabels = $labels
                    RETURN collect([i, id(node)]) AS pairs""",
                    rows=table.rows(),
                    labels=table.names,
                )
                new_ids[places[0]] = [node_id for _, node_id in sorted(created["pairs"])]
            else:
                create_edges_by_id(database, table, *new_ids[places].tolist())
            bar.update(len(table))


def create_edges_by_id(database: Database, table: Table, sources: list[int], targets: list[int]) -> None:
    database.write(
        """UNWIND range(0, size($rows) - 1) AS i
        MATCH (source) WHERE id(source) = $sources[i]
        MATCH (target) WHERE id(target) = $targets[i]
        CREATE (source)-[edge:$($type)]->(target) SET edge = $rows[i]""",
        rows=table.rows(),
        sources=sources,
        targets=targets,
        type=table.names[0],
    )


def put_in_service(database: Database) -> None:
    """Give the staged nodes their real labels. The old data must be gone."""
    database.write_in_transactions(
        f"""MATCH (node:{STAGED})
        CALL (node) {{ SET node:$(node.graphrecLabels) REMOVE node:{STAGED}, node.graphrecLabels }}
        IN TRANSACTIONS OF {BATCH_SIZE // 5} ROWS"""
    )


def discard_staged(database: Database) -> None:
    if database.value(f"RETURN EXISTS {{ (:{STAGED}) }}"):
        # Relationships go first: one popular movie has more of them than a transaction holds.
        delete_matching(database, f"(:{STAGED})-[old]->()")
        delete_matching(database, f"(old:{STAGED})")

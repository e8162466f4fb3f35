"""Cypher does not promise to keep the order of an UNWIND, so here the server is given each one backwards."""

import re

import neo4j

from tests.faults.steps import fingerprints

UNWIND = re.compile(r"UNWIND (\$\w+|range\(0, size\([$\w.]+\) - 1\)) AS")


def test_loads_builds_and_restores_do_not_depend_on_the_order_of_rows(
    empty, town_files, tmp_path, monkeypatch
):
    def backwards(transaction, query, *arguments, **options):
        return run(transaction, UNWIND.sub(r"UNWIND reverse(\1) AS", query), *arguments, **options)

    def written():
        empty.refill(town_files).communities(k=5)
        return fingerprints(empty)

    expected, run = written(), neo4j.ManagedTransaction.run
    monkeypatch.setattr(neo4j.ManagedTransaction, "run", backwards)
    assert written() == expected
    empty.backup(tmp_path / "backup")
    empty.restore(tmp_path / "backup", replace=True)
    assert fingerprints(empty) == expected

"""The offline importer gives the graph that ordinary writes give, in a load and in a restore."""

import pytest

from graphrec import connection
from graphrec.store.import_files import importable
from tests.faults.steps import fingerprints
from tests.town import write_town

INDEXES = "SHOW INDEXES YIELD name, state ORDER BY name"
TAKEN = {
    "texts": ['a "b", c', "ends in \\", '\\"', "é 😀", "a;b", "null", '""', "007"],
    "lists": [["a;b", '"'], ["x"], ["1", "2"]],
    "whole": [0, -(2**63), 2**63 - 1],
    "real": [3.0, 0.1 + 0.2, -0.0, 5e-324, 1.7976931348623157e308],
    "yes": [True, False],
}
LEFT_OUT = {
    "awkward": ["two\nlines", " padded ", "", "\x00"],
    "empty": [[], ["a"]],
    "emptyItem": [["a", ""]],
    "numbers": [[1, 2]],
    "endless": [float("inf")],
    "bytes": [b"\xff"],
    "long": ["x" * 20_000],
    "a:b": [1],
}
EVERY_VALUE = """UNWIND keys($columns) AS name UNWIND range(0, size($columns[name]) - 1) AS place
CREATE (node:Odd:Second {place: place})-[edge:ODD {place: place}]->(node)
SET node[name] = $columns[name][place], edge[name] = $columns[name][place]"""


@pytest.fixture
def any_size_is_large(monkeypatch):
    monkeypatch.setattr(connection, "FEWEST_WORTH_A_RESTART", 1)
    return monkeypatch


def test_only_values_that_csv_spells_without_doubt_are_imported():
    assert importable(TAKEN | LEFT_OUT).keys() == TAKEN.keys()


def test_a_load_and_a_restore_equal_ordinary_writes(empty, tmp_path, any_size_is_large):
    town, login = write_town(tmp_path / "town"), empty.environment()
    with (town / "movies.dat").open("a") as movies:
        movies.write(
            '900::"Quoted", The (Autre titre) (1999)::Drama|Say "so"\n901::Salt Road (1999)::Drama\n'
        )
        movies.write("902::Salt Road (1999)::Drama\n")
    with (town / "users.dat").open("a") as users:
        users.write("900::a\tb::25::1::00000\n")
    (town / "tags.dat").write_text("1::900::Quiet::1000\n2::901::quiet::1000\n2::3::quiet::1000\n")

    imported = empty.command("load movielens", town)
    assert "Importing" in imported.stderr
    assert "stale" not in empty.command("status").stdout
    # Without this node, a server cannot see that a job is running.
    assert empty.value("RETURN COUNT { (:GraphrecLock) }") == 1
    empty.close()
    assert empty.environment() == login
    loaded, indexes, listed = fingerprints(empty), empty.query(INDEXES), empty.recommend("1")

    empty.query(EVERY_VALUE, {"columns": TAKEN | LEFT_OUT | {"mixed": [1, 1.5]}}, write=True)
    empty.query("MATCH (odd:Odd) WITH odd LIMIT 1 CREATE (odd)-[:`NOT PLAIN`]->(odd)", write=True)
    contents = empty.contents(":!Graphrec")
    empty.backup(tmp_path / "backup")
    empty.delete_user("2")
    empty.reset()
    empty.restore(tmp_path / "backup")
    assert not empty.value("RETURN EXISTS { (:User {userId: '2'}) }")
    assert _odd(empty.contents(":!Graphrec")) == _odd(contents)
    assert empty.query(INDEXES).equals(indexes) and len(empty.recommend("1")) == 10

    any_size_is_large.undo()
    empty.clear()
    assert empty.command("load movielens", town).stdout == imported.stdout
    assert fingerprints(empty) == loaded
    assert empty.query(INDEXES).equals(indexes) and empty.recommend("1").equals(listed)


def _odd(contents):
    """What no erasure touches."""
    return {
        row: n for row, n in contents.items() if any(name in row for name in ("place", "PLAIN", "SUGGESTS"))
    }


def test_a_graph_that_holds_data_is_never_swapped_out(empty, village_files, monkeypatch):
    empty.load_movielens(village_files, build=False)
    empty.rate("me", "Untitled", 4)
    monkeypatch.setattr(connection, "FEWEST_WORTH_A_RESTART", 1)
    assert "Importing" not in empty.command("load movielens --no-build", village_files).stderr
    assert len(empty.history("me")) == 1

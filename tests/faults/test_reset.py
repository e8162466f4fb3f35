"""What a reset leaves, and what arrives while it runs."""

import pytest

from graphrec import Graph
from graphrec.admin import reset as resetting
from graphrec.data import entries
from graphrec.errors import RefusedError


def test_an_adopted_graph_on_the_local_server_is_spared_too(bare):
    bare.query(
        "CREATE (:User {userId: '1'})-[:RATED {rating: 4}]->(:Movie {movieId: '1', title: 'Up'})", write=True
    )
    theirs = bare.contents()
    bare.command("rate --adopt --user me Up 3")
    assert "own additions" in bare.command("db reset --yes").stderr
    assert bare.contents() == theirs


def test_a_rating_that_a_reset_overtakes_does_not_block_the_next_load(empty, village_files, monkeypatch):
    def after_a_reset(*arguments, **options):
        empty.reset()
        put(*arguments, **options)

    empty.load_movielens(village_files, build=False)
    put = entries.put_entries
    monkeypatch.setattr(entries, "put_entries", after_a_reset)
    with pytest.raises(RefusedError, match="being reset"):
        empty.rate("late", "Amélie", 4)
    assert "someone else's" not in empty.command("status").stdout
    empty.load_movielens(village_files, build=False)
    assert empty.value("RETURN COUNT { (:User) }") == 2


def test_a_load_that_was_waiting_for_a_reset_keeps_its_graph(empty, village_files, monkeypatch):
    def after_a_load(database):
        with Graph(uri=login["NEO4J_URI"], password=login["NEO4J_PASSWORD"]) as elsewhere:
            elsewhere.load_movielens(village_files, build=False)
        finish(database)

    empty.load_movielens(village_files, build=False)
    login, finish = empty.environment(), resetting.remove_lock_and_schema
    monkeypatch.setattr(resetting, "remove_lock_and_schema", after_a_load)
    empty.reset()
    assert "someone else's" not in empty.command("status").stdout
    assert len(empty.history("1")) == 2
    assert "graphrec_User" in empty.query("SHOW CONSTRAINTS YIELD name")["name"].tolist()

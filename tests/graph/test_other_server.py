"""NEO4J_URI, pointed at a real server that belongs to another home."""

import socket
import time

import pytest

from graphrec import Graph
from graphrec.errors import InputError, LimitError
from graphrec.server.home import Home, Ports, Started
from graphrec.store import lock
from graphrec.store.database import Address
from tests.servers import run


@pytest.fixture
def remote(bare, tmp_path, monkeypatch):
    for name, value in (bare.environment() | {"GRAPHREC_HOME": str(tmp_path / "home")}).items():
        monkeypatch.setenv(name, value)
    yield bare
    assert not (tmp_path / "home").exists()


def test_an_empty_database_is_used_and_reset_leaves_other_nodes(remote, village_files):
    run("load movielens", village_files)
    assert "Amélie" in run("recommend --user 1").stdout
    remote.query("CREATE (:Invoice {total: 3})", write=True)
    assert "4 ratings" in run("db reset", input="n\n", fails=True).stderr
    assert len(remote.history("1")) == 2
    run("db reset", input="y\n")
    assert list(remote.contents()) == ['[["Invoice"], {"total": 3}]']


def test_an_explicit_home_wins_and_a_reset_names_what_it_empties(
    remote, village_files, tmp_path, monkeypatch
):
    run("load movielens --no-build", village_files)
    assert "stopped" in run("status --home", tmp_path / "other").stdout
    assert remote.start() in run("db reset", input="n\n", fails=True).stderr
    assert str(remote.home) in remote.command("db reset", input="n\n", fails=True).stderr

    other = Home.at(tmp_path / "other")
    other.create()
    other.record_start(Started(0, Ports(0, 0)))
    monkeypatch.setenv("GRAPHREC_HOME", str(other.path))
    assert "Unset one of them" in run("db reset --yes", fails=True).stderr
    assert "only its own" in run("db purge", fails=True).stderr
    assert len(remote.history("1")) == 2


@pytest.fixture
def deaf_address():
    """A port that this test holds, and does not listen on."""
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{deaf.getsockname()[1]}"


@pytest.mark.parametrize("given", [{"home": "a", "uri": "bolt://{deaf}"}, {"database": "a"}, {"home": ""}])
def test_no_argument_that_names_a_graph_is_ignored(given, deaf_address):
    with pytest.raises(InputError):
        Graph(**{name: value.format(deaf=deaf_address) for name, value in given.items()})


def test_someone_elses_graph_is_never_written_to(remote, village_files):
    remote.query(
        "CREATE (:User {userId: '1'})-[:RATED {rating: 4.0}]->(:Movie {movieId: '1', title: 'Up'})",
        write=True,
    )
    before = remote.contents()
    writes = ["build", "communities", "recommend --user 1", "rate --user 1 Up 3", "db reset --yes"]
    for line in [*writes, f"load movielens '{village_files}'", "query --write 'CREATE ()'"]:
        assert "--adopt" in run(line, fails=True).stderr, line
    assert remote.contents() == before
    assert remote.query("SHOW INDEXES WHERE type <> 'LOOKUP'").empty
    assert "someone else's" in run("status").stdout


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("NEO4J_PASSWORD", "wrong-secret", "Check NEO4J_USERNAME and NEO4J_PASSWORD"),
        ("NEO4J_URI", "bolt://{deaf}", "Cannot reach Neo4j"),
        ("NEO4J_URI", "bolt://neo4j:wrong-secret@{deaf}", "not a usable NEO4J_URI"),
        ("NEO4J_DATABASE", "absent", "Check NEO4J_DATABASE"),
    ],
)
def test_a_bad_connection_names_the_cause_and_no_password(
    remote, monkeypatch, deaf_address, variable, value, message
):
    monkeypatch.setenv(variable, value.format(deaf=deaf_address))
    error = run("status", fails=True).stderr
    assert message in error
    assert "wrong-secret" not in error


def test_a_routing_address_reads_its_own_writes_and_refuses_writes_on_a_reader(
    remote, village_files, monkeypatch
):
    monkeypatch.setenv("NEO4J_URI", remote.start().replace("bolt://", "neo4j://"))
    run("load movielens --no-build", village_files)
    run("rate --user new Untitled 4")
    assert "Untitled" in run("history --user new").stdout
    assert "--write" in run("query 'CREATE ()'", fails=True).stderr


def test_on_a_cluster_old_edges_wait_for_the_readers_that_cannot_be_seen(scratch, monkeypatch):
    with Graph(uri=scratch.start().replace("bolt", "neo4j"), password=scratch.browser().password) as graph:
        assert lock.count_members(graph.session.database) == 1
        monkeypatch.setattr(lock, "count_members", lambda database: 3)
        monkeypatch.setattr(lock, "UNSEEN_READ_SECONDS", 0.3)
        lock.wait_for_readers(graph.session.database)
        began = time.monotonic()
        lock.wait_for_readers(graph.session.database)
        assert time.monotonic() - began >= 0.3


def test_auras_refusals_say_what_to_do(scratch):
    # Neo4j quotes a text that it cannot read as a date, so a real server can be made to say Aura's words.
    words = "You have exceeded the logical size limit of 400000 relationships in your database"
    with pytest.raises(LimitError, match=r"400,000 relationships.*ML-100K.*unset NEO4J_URI"):
        scratch.session.database.write("RETURN date($words)", words=words)
    assert "a1b2c3d4, as both NEO4J_USERNAME" in Address("neo4j+s://a1b2c3d4.databases.neo4j.io").aura_advice
    assert not Address("bolt://localhost:7687").aura_advice

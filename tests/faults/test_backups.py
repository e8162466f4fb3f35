import gzip
import json
import random
import stat
import uuid

import pytest
from neo4j.vector import Vector

from graphrec.errors import InputError, RefusedError, ServerError
from graphrec.store.backups import file as backup_file
from graphrec.store.backups import restore
from graphrec.store.backups.values import decode, encode
from graphrec.store.state import FORMAT_VERSION
from tests.servers import run

ODD = """
CREATE (a:`Odd ``label`` é`:Second {
    `a b`: '"}) DETACH DELETE n //', whole: 3, largest: 9223372036854775807, real: 3.0, none: [], yes: true,
    nan: 0.0 / 0.0, endless: -1 / 0.0, texts: ['', '\\u0000 😀'], reals: [1.0, 2.5], bytes: $bytes,
    day: date('2020-02-29'), days: [date('0001-01-01')], clock: localtime('23:59:59.999999999'),
    offsetClock: time('12:00:00.5-03:30'), local: localdatetime('2020-01-02T03:04:05.000000006'),
    offset: datetime('2020-01-02T03:04:05+05:45'), universal: datetime('2020-01-02T03:04:05Z'),
    repeatedHour: datetime('2023-10-29T02:30:00.000000001+01:00[Europe/Berlin]'),
    span: duration('P1Y2M-3DT4H5M6.000000007S'), back: duration('PT-0.5S'), flat: point({x: 1, y: 2}),
    places: [point({latitude: 1, longitude: 2, height: 3})]}),
  (b), (a)-[:`ODD ``TYPE```{n: 1}]->(b), (a)-[:`ODD ``TYPE```{n: 1.0}]->(b), (b)-[:LOOP]->(b)
"""
TYPED = """MATCH (a:Second)-[r]->() UNWIND keys(a) AS key
RETURN key, valueType(a[key]) AS type, toStringOrNull(a[key]) AS text, valueType(r.n) AS n ORDER BY key, n"""
SCHEMA = "SHOW INDEXES YIELD name, type, labelsOrTypes, properties, state RETURN * ORDER BY name"


def everything(graph):
    """A restored graph has a new identity, and is otherwise the same."""
    graph.query(
        "MATCH (g:Graphrec) SET g += {identity: '', ratingsRevision: 0, catalogueRevision: 0}", write=True
    )
    return graph.contents(), *(graph.query(text).to_csv().splitlines() for text in (TYPED, SCHEMA))


@pytest.fixture(scope="module")
def saved(scratch, village_files, tmp_path_factory):
    """A backup of a small graph, and what that held."""
    scratch.reset()
    scratch.load_movielens(village_files)
    scratch.rate("me", "Amélie", 4.5)
    scratch.query(ODD, {"bytes": bytes(range(256))}, write=True)
    scratch.query("CREATE FULLTEXT INDEX own FOR (n:Second) ON EACH [n.`a b`]", write=True)
    scratch.query("CALL db.awaitIndexes(60)")
    path = tmp_path_factory.mktemp("backup") / "graph é.graphrec"
    scratch.command("db backup", path)
    yield path, everything(scratch)
    scratch.query("DROP INDEX own IF EXISTS", write=True)


def test_a_round_trip_keeps_every_label_type_value_and_index(saved, scratch):
    path, before = saved
    listed = scratch.recommend("me")
    assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0
    scratch.query("DROP INDEX own", write=True)
    scratch.reset()
    scratch.command("db restore", path)
    assert scratch.recommend("me").equals(listed)
    assert everything(scratch) == before


def test_restore_asks_first_and_can_be_rerun_after_an_interruption(saved, scratch, monkeypatch):
    path, before = saved
    scratch.rate("later", "Amélie", 1)
    assert "2 ratings and list entries" in scratch.command("db restore", path, input="n\n", fails=True).stderr
    with pytest.raises(RefusedError, match="replace=True"):
        scratch.restore(path)
    assert len(scratch.history("later")) == 1

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(restore, "create_schema", interrupt)
        scratch.command("db restore --yes", path, fails=True)
    assert "db restore` is incomplete" in scratch.command("recommend --user 1", fails=True).stderr
    assert "db restore` is incomplete" in scratch.command("status").stdout
    assert "unfinished graph" in scratch.command("db backup --overwrite", path, fails=True).stderr
    scratch.command("db restore", path, input="y\n")
    assert everything(scratch) == before


def test_another_server_is_backed_up_and_restored_unless_it_is_someone_elses(
    saved, scratch, tmp_path, monkeypatch
):
    path, before = saved
    for name, value in scratch.environment().items():
        monkeypatch.setenv(name, value)
    run("db backup", tmp_path / "remote")
    scratch.query("CREATE (:Invoice)", write=True)
    assert "Invoice" in run("db restore --yes", path, fails=True).stderr
    scratch.query("MATCH (n:Invoice) DELETE n", write=True)
    run("db restore --yes", tmp_path / "remote")
    assert everything(scratch) == before

    scratch.reset()
    scratch.query("CREATE (:User {userId: '1'})-[:RATED]->(:Movie {movieId: '1'})", write=True)
    theirs = scratch.contents()
    run("db backup", tmp_path / "theirs")
    assert "someone else's" in run("db restore --yes", path, fails=True).stderr
    assert scratch.contents() == theirs
    scratch.reset()
    scratch.restore(tmp_path / "theirs")
    assert scratch.contents() == theirs
    scratch.restore(path, replace=True)
    assert everything(scratch) == before


def test_a_restore_that_the_server_does_not_take_leaves_the_graph_as_it_was(saved, scratch, monkeypatch):
    def breaking_off(backup):
        yield from tables(backup)
        assert scratch.recommend("me").equals(listed)
        raise ServerError("No space left on device")

    (path, before), listed, tables = saved, scratch.recommend("me"), backup_file.Backup.tables
    monkeypatch.setattr(backup_file.Backup, "tables", breaking_off)
    assert "No space" in scratch.command("db restore --yes", path, fails=True).stderr
    assert everything(scratch) == before

    # A restore that is killed cannot clean up, so the next job does.
    monkeypatch.setattr(restore, "discard_staged", lambda database: None)
    scratch.command("db restore --yes", path, fails=True)
    assert everything(scratch) != before
    scratch.build()
    assert not scratch.contents(":GraphrecStaged")


def test_backup_overwrites_nothing_unasked_and_leaves_no_partial_file(saved, scratch, tmp_path, monkeypatch):
    notes = tmp_path / "notes.txt"
    notes.write_text("mine")
    assert "--overwrite" in scratch.command("db backup", notes, fails=True).stderr
    assert "Name a file" in scratch.command("db backup --overwrite", tmp_path, fails=True).stderr
    with monkeypatch.context() as patch:
        patch.setattr(backup_file, "MAX_LINE_BYTES", 500)
        assert "limit" in scratch.command("db backup --overwrite", notes, fails=True).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    monkeypatch.setattr(backup_file, "_USUAL_LINE_BYTES", 50)
    (row,) = scratch.rows("db backup --overwrite", notes)
    with backup_file.open_backup(notes) as backup:
        assert sum(map(len, backup.tables())) == row["nodes"] + row["relationships"]


def test_a_damaged_file_is_refused_before_any_server_starts(saved, tmp_path):
    good, chance = saved[0].read_bytes(), random.Random(0)
    lines = gzip.decompress(good).splitlines(keepends=True)
    damaged = [b"", b"user,item\n", good + good]
    for place in chance.sample(range(10, len(good)), 25):
        damaged += [good[:place], good[:place] + bytes([good[place] ^ 0x55]) + good[place + 1 :]]
    for place in range(len(lines)):
        for other in (b"", b"[]\n", b'{"names": [], "ids": [[1, 2]], "properties": {"a": [{"b": 1}]}}\n'):
            damaged.append(gzip.compress(b"".join([*lines[:place], other, *lines[place + 1 :]])))
    damaged.append(gzip.compress(b"".join(lines).replace(b"CREATE FULLTEXT", b"MATCH (n) DELETE n //")))
    for content in damaged:
        (tmp_path / "damaged").write_bytes(content)
        error = run("db restore --yes --home", tmp_path / "home", tmp_path / "damaged", fails=True).stderr
        assert "Nothing was restored" in error
    assert not (tmp_path / "home").exists()


def test_a_newer_format_is_refused(saved, scratch, tmp_path):
    newer = FORMAT_VERSION + 1
    (tmp_path / "newer").write_bytes(gzip.compress(b'{"graphrecBackup":%d}\nanything' % newer))
    assert (
        f"format version {newer}" in scratch.command("db restore -y", tmp_path / "newer", fails=True).stderr
    )
    scratch.query(f"MATCH (g:Graphrec) SET g.format = {newer}", write=True)
    try:
        for line in (
            "status",
            "recommend --user 1",
            "build",
            "db reset --yes",
            f"db restore -y '{saved[0]}'",
        ):
            assert "Upgrade graphrec" in scratch.command(line, fails=True).stderr, line
    finally:
        scratch.session.database.write(f"MATCH (g:Graphrec) SET g.format = {FORMAT_VERSION}")
    assert len(scratch.history("me")) == 1


@pytest.mark.parametrize("value", [Vector([1.5, 2.0], "f32"), uuid.UUID(int=7)])
def test_values_that_only_other_editions_store(value):
    assert repr(decode(json.loads(json.dumps(encode(value))))) == repr(value)


def test_a_missing_file_is_named(scratch, tmp_path):
    with pytest.raises(InputError, match="absent does not exist"):
        scratch.restore(tmp_path / "absent")

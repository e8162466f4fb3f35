import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphrec import Graph
from graphrec.admin import backups
from graphrec.errors import ServerError
from graphrec.job import start_job
from graphrec.recommend import stars
from graphrec.recommend.methods import items
from graphrec.store import builds
from graphrec.store.retry import retried

LEFT_OVER = """MATCH ()-[edge]->() WHERE edge.graphrecBuild IS NOT NULL
AND NOT EXISTS { (:GraphrecPart {build: edge.graphrecBuild}) } RETURN count(edge)"""


@pytest.fixture
def elsewhere(town):
    """The same graph as another machine sees it, where only the lock in the database keeps order."""
    login = town.environment()
    with Graph(uri=login["NEO4J_URI"], password=login["NEO4J_PASSWORD"]) as graph:
        yield graph


@pytest.fixture
def no_grace(monkeypatch):
    """Every reader is then slower than the grace period."""
    monkeypatch.setattr(builds, "GRACE_SECONDS", 0)
    monkeypatch.setattr("graphrec.session.STATE_SECONDS", 0)


def test_two_jobs_take_turns(town, elsewhere, no_grace):
    edges = town.value("RETURN COUNT { ()-[:SUGGESTS]->() }")
    with ThreadPoolExecutor() as pool:
        with start_job(town.session):
            second = pool.submit(elsewhere.build_items)
            with pytest.raises(TimeoutError):
                second.result(0.5)
            assert town.value("RETURN COUNT { ()-[:SUGGESTS]->() }") == edges
        town.build_items()
        second.result()
    assert town.value("RETURN COUNT { ()-[:SUGGESTS]->() }") == edges


def test_eight_writers_and_readers_during_rebuilds(town, elsewhere):
    movies, finished = [str(movie) for movie in range(10, 20)], threading.Event()

    def neighbours():
        return tuple(town.recommend("1", method="neighbours").round(3).itertuples(index=False))

    def rebuild(count):
        elsewhere.build_similarity(neighbours=count, raw=True)
        return neighbours()

    def write(number):
        for movie in movies:
            town.rate(f"writer {number}", f"id:{movie}", 1 + number / 2)
            town.rate("everyone", f"id:{movie}", 1 + number / 2)

    def read():
        seen = set()
        while not finished.wait(0.01):
            seen.add(neighbours())
        return seen

    whole = {rebuild(5)}
    with ThreadPoolExecutor(10) as pool:
        readers = [pool.submit(read) for _ in range(2)]
        try:
            writers = pool.map(write, range(8))
            whole.add(rebuild(20))
            list(writers)
        finally:
            finished.set()
    assert set.union(*(reader.result() for reader in readers)) == whole
    assert len(whole) == 2
    for number in range(8):
        assert town.history(f"writer {number}")["rating"].tolist() == [1 + number / 2] * len(movies)
    assert sorted(town.history("everyone")["movieId"]) == movies


@pytest.mark.parametrize(
    ("module", "reader", "kind", "ask"),
    [
        (items, "export_edges_with", "items", lambda graph: graph.recommend_all()),
        (stars, "read_arrays", "stars", lambda graph: graph.predict("1", "id:20")),
    ],
)
def test_a_reader_that_a_rebuild_overtakes_reads_again(
    town, elsewhere, no_grace, monkeypatch, module, reader, kind, ask
):
    def rebuild():
        with start_job(elsewhere.session) as job:
            job.run(kind)

    def overtaken(*arguments, **options):
        monkeypatch.setattr(module, reader, read)
        rebuild()
        return read(*arguments, **options)

    rebuild()
    read = getattr(module, reader)
    monkeypatch.setattr(module, reader, overtaken)
    assert ask(town).equals(ask(elsewhere))


def test_a_replaced_build_stays_until_a_slow_query_has_ended(town, elsewhere, no_grace):
    edges = town.value("RETURN COUNT { ()-[:SUGGESTS]->() }")
    counts = town.session.database.stream(
        """MATCH (part:GraphrecPart {name: 'items'}) UNWIND range(1, 3000) AS turn
        RETURN CASE WHEN turn IN [1, 3000]
                    THEN COUNT { ()-[:SUGGESTS {graphrecBuild: part.build}]->() } END"""
    )
    build = town.session.refresh().parts["items"].build
    assert next(counts)[0] == edges
    with ThreadPoolExecutor() as pool:
        rebuilding = pool.submit(elsewhere.build_items)
        while town.session.refresh().parts["items"].build == build and not rebuilding.done():
            time.sleep(0.05)
        with pytest.raises(TimeoutError):
            rebuilding.result(1)
        assert list(counts)[-1][0] == edges
        rebuilding.result()
    assert town.value(LEFT_OVER) == 0


def test_a_job_that_lost_its_lock_writes_no_more_and_the_next_sweeps_up(town, elsewhere, no_grace):
    before = town.recommend("1")
    with (
        pytest.raises(ServerError, match="lost its lock"),
        start_job(elsewhere.session) as job,
        job.build("items") as new,
    ):
        new.edges("SUGGESTS", job.movies, job.movies, job.ratings.stars.T @ job.ratings.stars, "weight")
        holder = town.value(
            "SHOW TRANSACTIONS YIELD transactionId, currentQuery WHERE currentQuery = '' RETURN transactionId"
        )
        town.query("TERMINATE TRANSACTION $id", {"id": holder})
    assert town.value(LEFT_OVER) > 0
    assert town.recommend("1").equals(before)
    town.build()
    assert town.value(LEFT_OVER) == 0


def test_a_rating_waits_for_a_backup(town, elsewhere, tmp_path, monkeypatch):
    def read_during_a_rating(database):
        waiting.append(pool.submit(elsewhere.rate, "patient", "id:20", 3))
        with pytest.raises(TimeoutError):
            waiting[0].result(1)
        return read(database)

    read, waiting = backups.read_tables, []
    monkeypatch.setattr(backups, "read_tables", read_during_a_rating)
    with ThreadPoolExecutor() as pool:
        town.backup(tmp_path / "backup")
        waiting[0].result()
    assert len(town.history("patient")) == 1


def test_a_streamed_read_starts_again_when_its_edges_are_deleted(town):
    database, attempts = town.session.database, []
    database.write("MATCH (user:User) UNWIND range(1, 40) AS n CREATE (user)-[:DOOMED {n: n}]->(user)")

    @retried
    def read():
        attempts.append(1)
        records = database.stream(
            "MATCH ()-[e:DOOMED]->() WITH collect(e) AS all UNWIND all AS e RETURN type(e), e"
        )
        next(records, None)
        database.write("MATCH ()-[edge:DOOMED]->() DELETE edge")
        return list(records)

    assert read() == []
    assert len(attempts) == 2

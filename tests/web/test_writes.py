"""What a write is answered is true, however long Neo4j takes."""

import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from graphrec.store.lock import entries_paused
from graphrec.web import backend
from tests.web.site import body, eventually, ids, problem


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(backend, "PATIENCE_SECONDS", 3)


def rate(site, user, movie):
    return site.put(f"/api/users/{user}/ratings/{movie}", json={"rating": 5})


def test_during_a_backup_reads_go_on_and_a_refused_write_is_never_stored(site, town):
    eventually(lambda: site.get("/api/users/3/recommendations"))
    movies = range(10, 10 + 2 * backend.READERS)
    with ThreadPoolExecutor(len(movies)) as pool, entries_paused(town.session.database):
        writes = [pool.submit(rate, site, "waiting", movie) for movie in movies]
        time.sleep(0.5)
        assert body(site.get("/api/health")) and ids(site.get("/api/users/3/recommendations"))
        assert not any(write.done() for write in writes)
        assert {problem(write.result()) for write in writes} == {(503, "unavailable")}
    # This write queues for the lock behind those that were refused.
    eventually(lambda: rate(site, "waiting", 9), 204)
    assert ids(site.get("/api/users/waiting/history")) == ["9"]


def test_a_commit_that_is_not_confirmed_is_called_unknown(site, town, monkeypatch):
    neo4j, begin = psutil.Process(town.session.connection.home.last_start().pid), backend._Commits.begin

    def begin_and_pause(commits):
        begin(commits)
        neo4j.suspend()
        # The signal takes a moment to reach every thread, and one that still runs could answer.
        time.sleep(0.2)

    with monkeypatch.context() as patch:
        patch.setattr(backend._Commits, "begin", begin_and_pause)
        try:
            assert problem(rate(site, "unsure", 9)) == (504, "outcome_unknown")
            assert problem(rate(site, "unsure", 12)) == (503, "unavailable")
        finally:
            patch.undo()
            neo4j.resume()
    eventually(lambda: rate(site, "unsure", 9), 204)
    assert ids(site.get("/api/users/unsure/history")) == ["9"]

"""A real scheduler and two worker processes, on loopback."""

import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster

from benchmarks.synthetic import synthetic_ratings
from graphrec import dask_scheduler
from graphrec.algorithms import blocks
from graphrec.algorithms.cliques import clique_members
from graphrec.algorithms.items.fitting import fit_items
from graphrec.algorithms.network.similarity import fit_space, nearest
from graphrec.algorithms.ratings import Ratings
from tests.servers import run


@pytest.fixture(scope="module")
def cluster():
    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as started, Client(started) as client:
        yield client


@pytest.fixture(scope="module")
def ratings():
    dataset = synthetic_ratings(60_000, 2_500, 400)
    return Ratings.from_tables(dataset.ratings, dataset.movies, dataset.users)


def heavy_work(ratings):
    similar = nearest(fit_space(ratings).embed(ratings.stars), count=20)
    return similar, clique_members(similar, 6), fit_items(ratings).weights


def assert_identical(found, expected):
    for one, other in zip(found, expected, strict=True):
        assert other.nnz
        np.testing.assert_array_equal(one.toarray(), other.toarray())


def tasks_done(client):
    return client.run(lambda dask_worker: dask_worker.state.executed_count)


def test_the_cluster_gives_identical_results(cluster, ratings):
    with dask_scheduler(cluster.scheduler.address):
        found = heavy_work(ratings)
    assert_identical(found, heavy_work(ratings))
    assert all(tasks_done(cluster).values())


def test_the_command_takes_a_scheduler(cluster, ratings, tmp_path):
    similar = nearest(fit_space(ratings).embed(ratings.stars), count=20).tocoo()
    np.savetxt(tmp_path / "edges.txt", np.column_stack(similar.coords), fmt="%d")
    before = sum(tasks_done(cluster).values())
    line = f"communities --k 5-7 --edges '{tmp_path / 'edges.txt'}'"
    assert run(f"{line} --scheduler {cluster.scheduler.address}").stdout == run(line).stdout
    assert sum(tasks_done(cluster).values()) > before


def test_a_worker_killed_midway_changes_nothing(cluster, ratings):
    victims = [psutil.Process(pid) for pid in cluster.run(lambda: psutil.Process().pid).values()][:1]
    with dask_scheduler(cluster.scheduler.address):
        on_cluster = blocks.runner.get()

        def killing_after_the_first_block(*work):
            for result in on_cluster(*work):
                if victims:
                    victims.pop().kill()
                yield result

        blocks.runner.set(killing_after_the_first_block)
        found = heavy_work(ratings)
    assert not victims
    assert_identical(found, heavy_work(ratings))

"""A real scheduler and two worker processes, on loopback."""

import socket

import numpy as np
import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster

from benchmarks.synthetic import synthetic_ratings
from graphrec import dask_scheduler
from graphrec.algorithms import blocks
from graphrec.algorithms.cliques import clique_members
from graphrec.algorithms.dask_runner import current_cluster
from graphrec.algorithms.items import blend_learning
from graphrec.algorithms.items.blend_learning import learn_blend
from graphrec.algorithms.items.fitting import fit_items
from graphrec.algorithms.items.model import ItemsConfig
from graphrec.algorithms.network.similarity import fit_space, nearest
from graphrec.algorithms.ratings import Ratings, SplitRatings, of_users
from graphrec.errors import NotFoundError
from graphrec.session import Session
from graphrec.sharing import for_each_share
from tests.servers import run


@pytest.fixture(scope="module")
def cluster():
    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as started,
        Client(started, set_as_default=False) as client,
    ):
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


def split(ratings):
    parts = [of_users(ratings, own) for own in np.array_split(np.arange(len(ratings.users)), 2)]
    shares = current_cluster.get().hold(lambda part=part: part for part in parts)
    return SplitRatings(ratings.users, ratings.movies, shares)


def test_shares_give_the_same_blend(cluster, ratings, monkeypatch):
    monkeypatch.setattr(blend_learning, "PERIODS", 2)
    now, model = int(ratings.times.max()), fit_items(ratings)
    with dask_scheduler(cluster.scheduler.address):
        found = learn_blend(split(ratings), now, lambda _: model)
    assert found.lists
    assert found == learn_blend(ratings, now, lambda _: model)


@pytest.mark.parametrize("elsewhere", [False, True])
def test_each_share_is_read_by_its_worker_or_else_for_it(cluster, town, monkeypatch, no_grace, elsewhere):
    expected, read_here, read = town.recommend_all(), [], Session.ratings
    newcomer = town.recommend(age=30, gender="F")
    monkeypatch.setattr(Session, "ratings", lambda *given: read_here.append(given[1]) or read(*given))
    if elsewhere:
        monkeypatch.setattr(socket, "gethostname", lambda: "another machine")
    with dask_scheduler(cluster.scheduler.address):
        assert town.build_items().set_index("part")["built"]["items"]
        pd.testing.assert_frame_equal(town.recommend_all(), expected, check_exact=True)
    pd.testing.assert_frame_equal(town.recommend(age=30, gender="F"), newcomer)
    assert len(read_here) == (4 if elsewhere else 0)
    assert all(0 < len(share) < expected["userId"].nunique() for share in read_here)


def test_a_failed_task_does_not_log_the_password(cluster, town):
    with dask_scheduler(cluster.scheduler.address), pytest.raises(NotFoundError):
        for_each_share(town.session, lambda session, _: session.require_user("nobody"))
    logs = str([cluster.get_worker_logs(), cluster.get_scheduler_logs(), cluster.get_events()])
    assert "nobody" in logs
    assert town.session.database.address.password not in logs


def test_a_lost_share_is_made_again(cluster, ratings):
    config = ItemsConfig(core=100)
    with dask_scheduler(cluster.scheduler.address):
        shared = split(ratings)
        psutil.Process(shared.shares.each(lambda _: psutil.Process().pid)[0]).kill()
        found = fit_items(shared, config)
    assert_identical([found.weights], [fit_items(ratings, config).weights])
    cluster.wait_for_workers(2)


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

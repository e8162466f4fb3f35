import itertools
import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import graphrec
from graphrec.algorithms.network.profiles import find_profiles
from graphrec.evaluation.papers import k_clique_trial as trials
from graphrec.evaluation.papers.heavy_raters import ActivityModel, Setting
from graphrec.evaluation.papers.sources import Sources
from tests.made_up import ratings_from
from tests.servers import run


def population_of(ratings):
    return trials.Population.of(ratings, find_profiles(ratings.users))


@pytest.fixture(scope="module")
def crowd():
    rng = np.random.default_rng(0)
    rated = rng.random((70, 60)) < np.outer(rng.uniform(0.2, 1, 70), rng.uniform(0.3, 1, 60))
    users = {
        "age": rng.choice([20, 30, 40, 60], 70),
        "gender": rng.choice(["F", "M"], 70),
        "occupation": rng.choice(list("abcde"), 70),
    }
    return ratings_from(rated * rng.integers(1, 6, rated.shape), users=users)


@pytest.mark.parametrize("k", [3, 6, 9])
def test_a_newcomer_gets_the_top_movies_of_a_networkx_community_with_most_similar_members(crowd, k):
    trial = trials.draw_trial(population_of(crowd), 20, np.random.default_rng(1))
    traits, stars = crowd.users.to_numpy(), crowd.stars.toarray()
    alike = (traits[:, None] == traits).sum(axis=2) >= 2
    graph = nx.Graph(pair for pair in itertools.combinations(trial.trainers, 2) if alike[pair])
    communities = [list(members) for members in nx.community.k_clique_communities(graph, k)]
    listed = trial.lists(trial.cliques(trials.KS)[k])
    for newcomer, movies in zip(trial.newcomers, listed, strict=True):
        similar = [alike[newcomer, members].sum() for members in communities]
        sums = [stars[x].sum(axis=0) for x, n in zip(communities, similar, strict=True) if n == max(similar)]
        assert any(total[movies].tolist() == sorted(total, reverse=True)[:15] for total in sums)
    missed = [
        stars[user, movie] == 0 for user, row in zip(trial.newcomers, listed, strict=True) for movie in row
    ]
    assert trial.miss_rate(listed) == pytest.approx(100 * np.mean(missed))


def test_no_list_or_setting_depends_on_the_test_users_ratings(crowd):
    trial = trials.draw_trial(population_of(crowd), 20, np.random.default_rng(1))
    stars = crowd.stars.toarray()
    stars[trial.newcomers] = np.random.default_rng(2).integers(0, 6, (len(trial.newcomers), 60))
    changed = ratings_from(stars, users={name: column.to_numpy() for name, column in crowd.users.items()})
    other = trials.Trial(population_of(changed), changed, trial.newcomers)

    def answers(trial):
        methods = trials.methods_of(trial, 20, np.random.default_rng(3))
        return [(name, setting, trial.lists(hops).tolist()) for name, setting, hops in methods]

    assert answers(trial) == answers(other)


def test_the_activity_model_is_a_logistic_regression(crowd):
    activity, users = np.log(np.diff(crowd.stars.indptr)), np.arange(70)
    inputs = np.column_stack([activity, crowd.users["age"], crowd.users["gender"] == "F"]).astype(float)
    oracle = LogisticRegression(alpha=0, max_iter=1000, tol=1e-8).fit(inputs, crowd.stars.toarray()[:, 0] > 0)
    inputs[:, 0] = np.log(30)
    chances = ActivityModel(crowd).hops(users, 15, Setting(1e-3, 1e-3, 2)).second.toarray()[:, 0]
    assert chances == pytest.approx(oracle.predict_proba(inputs)[:, 1], abs=0.01)


def test_users_of_unknown_age_and_gender_still_get_lists(crowd):
    nameless = replace(crowd, users=crowd.users.assign(age=pd.array([None] * 70, "Int64"), gender=None))
    rows = trials.run_trial((20, 0), population_of(nameless), 0)
    assert all(0 < row["missRate"] < 100 for row in rows)


def test_the_command_is_seeded_and_writes_the_grid(town_files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = json.loads(run("reproduce k-clique --runs 1 --format json --data", town_files).stdout)
    again = graphrec.reproduce("k-clique", town_files, runs=1)
    assert [row["ours"] for row in rows] == again["ours"].tolist()
    assert (
        again["ours"].tolist() != graphrec.reproduce("k-clique", town_files, runs=1, seed=1)["ours"].tolist()
    )
    folder = tmp_path / "reproduced" / "k-clique"
    grid = pd.read_csv(folder / "grid.csv")
    assert set(zip(grid["k"], grid["n"], strict=True)) == set(itertools.product(range(3, 15), (5, 10, 15)))
    assert len(list(folder.glob("*.png"))) == 2


def test_on_ml_100k_the_papers_figure_holds_and_is_halved(real_data):
    population = population_of(Sources([real_data("ml-100k")]).movielens("ml-100k")[0])
    rows = pd.DataFrame(row for number in range(10) for row in trials.run_trial((200, number), population, 0))
    miss = rows[rows["n"] == 5].set_index("method")
    assert miss.query("setting == '11'")["missRate"][trials.FIXED_K].mean() == pytest.approx(18.85, abs=1)
    assert miss["missRate"][trials.ACTIVITY_MODEL].mean() < 9.4

"""Grouping by taste and not by date, belonging by degree, families and labels."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from benchmarks import communities as benchmark
from graphrec.algorithms.groups import families, leanings
from graphrec.algorithms.groups.labels import Vocabulary, find_labels
from graphrec.algorithms.groups.nesting import percolate
from graphrec.algorithms.groups.quality import date_share
from graphrec.algorithms.network.cohorts import median_dates
from graphrec.algorithms.network.default_graph import user_graph
from graphrec.algorithms.network.neighbours import fit_neighbour_hops
from tests.made_up import grouping_of, random_stars, ratings_from


def test_users_are_linked_by_taste_and_not_by_date_or_by_rating_little():
    rng, users = np.random.default_rng(0), np.arange(400)
    period, taste = users // 100, users % 2
    current = rng.random((400, 160)) < 0.7 * (np.arange(160) // 40 == period[:, None])
    lasting = rng.random((400, 40)) < 0.5 * (np.arange(40) % 2 == taste[:, None])
    stars = 5 * np.hstack([current, lasting])
    stars[:20] = 5 * (np.arange(200) == 160)
    ratings = ratings_from(stars)
    ratings = replace(ratings, times=1_000_000_000 + 10_000_000 * period[ratings.rows])

    def alike(graph, trait):
        ones, others = graph.similar.nonzero()
        return np.mean(trait[ones] == trait[others])

    dated, timeless = (user_graph(ratings, neighbours=20, keep_dates=keep) for keep in (True, False))
    assert alike(dated, period) > 0.95
    assert alike(timeless, period) < 0.6 and alike(timeless, taste) > 0.95
    assert dated.similar[:20].nnz and not timeless.similar[:20].nnz and not timeless.similar[:, :20].nnz
    assert set(taste[fit_neighbour_hops(ratings).first[:20].indices]) == {0}


def test_someone_who_rates_today_has_a_place_among_users_without_dates():
    stars = 5 * (np.random.default_rng(0).random((1000, 40)) < 0.6)
    graph = user_graph(ratings_from(stars), neighbours=5)
    today = graph.space.place(ratings_from(stars, times=1_800_000_000))
    np.testing.assert_allclose(today, graph.vectors, atol=1e-4)


def test_a_users_date_is_the_median_of_those_that_are_known():
    ratings = replace(
        ratings_from([[5, 5, 5, 5], [0, 0, 0, 0], [5, 0, 0, 0]]), times=np.array([9, 0, 2, 4, 0])
    )
    assert median_dates(ratings).tolist() == [4, 0, 0]


def test_the_share_that_the_date_explains():
    members = grouping_of([[0, 1, 4], [1, 2, 3]], 6).members
    assert date_share(members, np.array([1, 3, 5, 7, 0, 99])) == pytest.approx(16 / 20)
    assert date_share(members, np.zeros(6, int)) is None


@pytest.mark.parametrize("communities", [5, 40])
def test_leanings_are_the_ridge_weights_of_the_chosen_communities(communities):
    favoured = np.random.default_rng(0).random((communities, 60))
    stars = random_stars(9, 60, share=0.3) * (np.arange(9) > 0)[:, None]
    ratings = ratings_from(stars)
    found = leanings.Leanings.to(csr_array(favoured), ratings.movies).of(ratings.stars).toarray()
    assert not found[0].any()
    for weights, own in zip(found[1:], stars[1:], strict=True):
        chosen = favoured[weights != 0]
        assert len(chosen) == min(communities, leanings.MOST_LEANINGS)
        liking = np.where(own > 0, (own - 2) / 3, 0)
        expected = np.linalg.solve(chosen @ chosen.T + np.eye(len(chosen)), chosen @ liking)
        assert weights[weights != 0] == pytest.approx(expected, abs=1e-6)


def test_niches_are_the_communities_at_a_larger_k():
    graph = nx.compose_all(map(nx.complete_graph, [range(6), range(4, 9), range(9, 12)]))
    members, nesting = percolate(nx.to_scipy_sparse_array(graph, range(12)), 3)
    assert members.sum(axis=0).tolist() == [9, 3]
    found = [(niche.k, niche.community, niche.members.tolist()) for niche in nesting.niches]
    assert found == [(5, 0, [0, 1, 2, 3, 4, 5]), (5, 0, [4, 5, 6, 7, 8])]


def test_families_follow_parents_then_the_nesting_then_the_centroids(monkeypatch):
    groups = [range(8), range(10, 15), range(20, 24), [6, 7, 30], [40, 41]]
    grouping = grouping_of(groups, 100, np.arange(100.0)[:, None])
    found = families.find_families(grouping)
    assert (found.parent.tolist(), found.family.tolist()) == ([-1, -1, -1, 0, -1], [0, 1, 2, 0, 3])
    broader = grouping_of([range(100), [*range(20, 24), 40, 41]], 100).members
    assert families.find_families(grouping, broader).family.tolist() == [0, 2, 1, 0, 1]
    monkeypatch.setattr(families, "MOST_FAMILIES", 2)
    merged = families.find_families(grouping)
    assert merged.family.tolist() == [0, 0, 0, 0, 1]
    assert merged.grouping.members.sum(axis=0).tolist() == [18, 2]


def test_a_label_has_only_words_that_stand_out():
    ratings = ratings_from(
        5 * np.kron(np.eye(3), np.ones((6, 4))),
        title=list("ABCDEFGHIJKL"),
        year=[1941, 1942, 1943, 1944, *[1965, 1985, 1995, 2005] * 2],
        genres=[["Drama", "War"]] * 4 + [["Drama"]] * 7 + [["Comedy", "Drama"]],
    )
    credits = pd.DataFrame(
        {"movieId": ratings.movies.index[4:7], "job": "director", "name": "Ozu", "order": 0}
    )
    grouping = grouping_of([range(6), range(6, 12), range(12, 18)], 18)
    found = find_labels(grouping, ratings, Vocabulary.of(ratings, credits, None), None)
    assert [label.text for label in found] == ["War, 1940s: A, B, C", "Ozu: E, F, G", "I, J, K"]
    assert [label.genre for label in found] == ["War", None, None]


def test_figures_on_movielens(real_data, monkeypatch):
    monkeypatch.setattr(benchmark, "DATA", real_data("ml-100k").parent)
    real_data("ml-latest-small")
    small, latest = benchmark.accuracy("ml-100k", "k = 11"), benchmark.figures("ml-latest-small", "k = 11")
    assert small["`community`"] >= 0.35 and small["`neighbours`"] >= 0.36
    assert latest["Date share"] <= 0.45 and latest["Coverage"] >= 0.85
    assert sum(row["Animated"] for row in benchmark.list_for_animated_films()) >= 5

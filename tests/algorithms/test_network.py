from itertools import product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array, triu
from sklearn.metrics.pairwise import cosine_similarity, euclidean_distances

from graphrec.algorithms.network.between_groups import community_graph, densities, group_similarity
from graphrec.algorithms.network.centrality import centralities
from graphrec.algorithms.network.within import MEASURES, neighbours_within
from tests.made_up import grouping_of


def one_way(graph):
    return csr_array(triu(nx.to_scipy_sparse_array(graph)))


@given(st.builds(nx.gnp_random_graph, st.integers(1, 40), st.floats(0, 0.4), st.integers(0, 999)))
def test_centralities_equal_networkx(graph):
    found = centralities(one_way(graph))
    assert not found.sampled
    for name in ("degree", "closeness", "betweenness"):
        assert getattr(found, name) == pytest.approx(list(getattr(nx, f"{name}_centrality")(graph).values()))


def test_sampling_is_close_and_leaves_small_components_exact():
    adjacency = one_way(nx.disjoint_union(nx.barabasi_albert_graph(800, 3, seed=0), nx.path_graph(5)))
    exact, sampled = centralities(adjacency), centralities(adjacency, sources=200)
    assert sampled.sampled
    assert sampled.closeness == pytest.approx(exact.closeness, rel=0.07)
    assert sampled.betweenness[:5] == pytest.approx(exact.betweenness[:5], rel=0.3)
    assert sampled.betweenness.sum() == pytest.approx(exact.betweenness.sum(), rel=0.03)
    assert sampled.betweenness[-5:] == pytest.approx(exact.betweenness[-5:])


def test_links_between_and_within_communities():
    graph, groups = nx.karate_club_graph(), [range(20), range(15, 33), [33]]
    grouping = grouping_of(groups, 34)
    assert densities(grouping, one_way(graph)) == pytest.approx(
        [nx.density(graph.subgraph(g)) for g in groups]
    )
    assert community_graph(grouping, one_way(graph)).toarray().tolist() == [
        [0 if a is b else sum(graph.has_edge(*pair) for pair in product(a, b)) for b in groups]
        for a in groups
    ]


def test_group_similarity_is_seen_from_the_mean_member():
    features, groups = np.random.default_rng(0).random((30, 4)), [range(15), range(15, 25), range(25, 30)]
    expected = cosine_similarity([features[group].mean(axis=0) - features.mean(axis=0) for group in groups])
    np.testing.assert_allclose(group_similarity(grouping_of(groups, 30, features)), expected, atol=1e-4)


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("form", [np.array, csr_array])
def test_neighbours_within_a_grouping(measure, form):
    vectors = np.random.default_rng(0).normal(size=(200, 6))
    grouping = grouping_of([range(0, 198, 2), range(0, 198, 3), [1, 5]], 200)
    scores = {
        "cosine": cosine_similarity(vectors),
        "pearson": np.corrcoef(vectors),
        "euclidean": 1 / (1 + euclidean_distances(vectors)),
        "angular": 1 - np.arccos(cosine_similarity(vectors).clip(-1, 1)) / np.pi,
    }[measure].clip(0) * ((grouping.members @ grouping.members.T).toarray() > 0)
    np.fill_diagonal(scores, 0)
    expected = scores * (scores >= np.sort(scores, axis=1)[:, [-4]])
    for users in (None, [199, 6, 1]):
        found = neighbours_within(grouping, form(vectors), measure, 4, users)
        np.testing.assert_allclose(found.toarray(), expected[users or slice(None)], atol=1e-5)


def test_an_outsider_finds_neighbours_in_the_closest_community():
    features = np.array([[1, 0], [1, 0.1], [0.1, 1], [0, 1], [0.2, 1]])
    found = neighbours_within(grouping_of([[0, 1], [2, 3]], 5, features), features, users=[4])
    assert found.indices.tolist() == [2, 3]

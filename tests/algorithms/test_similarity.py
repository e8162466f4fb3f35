import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.metrics.pairwise import cosine_similarity

from graphrec.algorithms.cliques import clique_members, limits
from graphrec.algorithms.network import similarity
from graphrec.algorithms.network.default_graph import default_graph
from graphrec.algorithms.network.neighbours import neighbour_hops
from graphrec.algorithms.network.similarity import fit_space, nearest
from graphrec.errors import InputError, LimitError
from tests.made_up import random_stars, ratings_from


@given(
    seed=st.integers(0, 999),
    count=st.sampled_from([None, 1, 5, 500]),
    threshold=st.sampled_from([None, 0.3, 0.5]),
    form=st.sampled_from([np.array, csr_array]),
    tile=st.sampled_from([16, 2048]),
    with_queries=st.booleans(),
)
def test_nearest_equals_sorting_all_cosines(seed, count, threshold, form, tile, with_queries):
    # With 0, 1 or 4 entries of the same size in a row, cosines are exact and most of them tie.
    rng = np.random.default_rng(seed)
    vectors = rng.permuted(np.arange(8) < rng.choice([0, 1, 4], (300, 1)), axis=1) * rng.choice([-1, 1], 8)
    vectors = vectors * rng.choice([-1.0, 2.0], (300, 1))
    scores = cosine_similarity(vectors[:7] if with_queries else vectors, vectors)
    if not with_queries:
        np.fill_diagonal(scores, 0)
    places = np.argsort(np.argsort(-scores, axis=1, kind="stable"), axis=1)
    expected = np.where((places < (count or 300)) & (scores >= (threshold or 0)), scores, 0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(similarity, "_TILE", tile)
        queries = form(vectors[:7]) if with_queries else None
        found = nearest(form(vectors), count=count, threshold=threshold, queries=queries)
    np.testing.assert_allclose(found.toarray(), expected, atol=1e-6)
    assert found.nnz == np.count_nonzero(expected)


def test_many_users_are_searched_approximately_and_always_alike(monkeypatch):
    vectors = np.random.default_rng(0).normal(size=(3000, 16))
    vectors[::7], vectors[1:100:7] = 0, 1
    exact = nearest(vectors, count=10)
    monkeypatch.setattr(similarity, "MOST_EXACT", 2000)
    found = nearest(vectors, count=10)
    assert 0.95 < (found.sign() * exact.sign()).sum() / exact.nnz < 1
    np.testing.assert_array_equal(np.diff(found.indptr), np.diff(exact.indptr))
    np.testing.assert_allclose(found.data, cosine_similarity(vectors)[found.nonzero()], atol=2e-6)
    assert not found.diagonal().any()
    monkeypatch.setenv("GRAPHREC_LIMITS", "cores=1")
    assert (nearest(vectors, count=10) != found).nnz == 0


def test_raw_space_is_the_cosine_of_the_stars():
    ratings = ratings_from(random_stars(30, 20))
    vectors = fit_space(ratings, "raw").embed(ratings.stars)
    np.testing.assert_allclose((vectors @ vectors.T).toarray(), cosine_similarity(ratings.stars), atol=1e-5)


def test_taste_space_finds_planted_tastes_and_folds_in_a_newcomer():
    stars = random_stars(200, 160) * (np.arange(200)[:, None] % 4 == np.arange(160) % 4)
    ratings = ratings_from(stars)
    space = fit_space(ratings)
    vectors = space.embed(ratings.stars)
    assert vectors.shape == (200, 32)
    np.testing.assert_array_equal(space.basis, fit_space(ratings).basis)
    users, others = nearest(vectors, count=5).nonzero()
    assert len(users) == 1000
    assert (users % 4 == others % 4).all()
    assert nearest(vectors, count=1, queries=space.embed(csr_array(stars[[17]]))).indices.tolist() == [17]


@pytest.mark.parametrize("kind", similarity.KINDS)
@pytest.mark.parametrize(
    ("stars", "edges"), [([[5, 3], [4, 3]], 2), ([[5, 0], [0, 0], [4, 0]], 2), ([[0], [0]], 0), ([[3]], 0)]
)
def test_tiny_audiences(kind, stars, edges):
    ratings = ratings_from(stars)
    graph, _ = default_graph(fit_space(ratings, kind).embed(ratings.stars))
    assert (graph.shape, graph.nnz) == ((len(stars),) * 2, edges)


def test_limits_and_bad_arguments(monkeypatch):
    monkeypatch.setattr(similarity, "MAX_EDGES", 100)
    with pytest.raises(LimitError, match="higher --threshold"):
        nearest(np.ones((20, 2)), threshold=0.1)
    for wrong in ({"count": 0}, {"threshold": 1.5}, {"threshold": float("nan")}):
        with pytest.raises(InputError):
            nearest(np.ones((2, 2)), **wrong)


def test_default_graph_stops_before_a_community_takes_a_quarter():
    vectors = np.random.default_rng(0).normal(size=(600, 4))
    graph, count = default_graph(vectors)
    assert 20 < count < 60
    assert (graph != nearest(vectors, count=count)).nnz == 0
    now, after = (clique_members(nearest(vectors, count=n), 11).sum(axis=0).max() for n in (count, count + 5))
    assert now <= 150 < after


def test_default_graph_backs_away_from_the_clique_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CLIQUES", 20)
    monkeypatch.setattr(limits, "CLIQUES_PER_NODE", 0)
    graph, count = default_graph(np.random.default_rng(0).normal(size=(300, 3)))
    assert count < 20
    assert clique_members(graph, 11, method="cliques").shape[1] <= 20


def test_a_neighbours_low_rating_counts_against_a_movie():
    hops = neighbour_hops(csr_array([[0, 0.5], [0, 0]]), ratings_from([[0, 0, 0], [5, 2, 1]]))
    assert (hops.first @ hops.second).toarray()[0].tolist() == [1.5, 0, -0.5]


def test_what_recommend_needs_loads_no_heavy_library():
    modules = ", ".join(
        f"graphrec.algorithms.{name}"
        for name in ("network.profiles", "groups.community", "network.within", "clusters.clustering")
    )
    code = f"import sys, {modules}; print({{'numba', 'networkx', 'sklearn'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

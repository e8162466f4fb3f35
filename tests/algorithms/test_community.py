import numpy as np
import pytest
from scipy.sparse import csr_array

from graphrec.algorithms.cliques import clique_members
from graphrec.algorithms.groups import centres, community
from graphrec.algorithms.groups.grouping import Grouping
from graphrec.algorithms.network.default_graph import default_graph
from graphrec.algorithms.network.similarity import fit_space
from graphrec.algorithms.ranking import rank
from graphrec.algorithms.ratings import Ratings
from graphrec.errors import LimitError
from graphrec.evaluation.metrics import accuracy_by_user
from graphrec.evaluation.splits import random_split
from graphrec_loader.formats.movielens import read_movielens
from tests.made_up import grouping_of, random_stars, ratings_from


@pytest.mark.parametrize("form", [np.array, csr_array])
def test_members_share_a_vote_and_outsiders_take_the_closest(form):
    features = form(np.array([[1, 0], [1, 1], [0, 1], [0.1, 0.9], [0, 0]]))
    hops = community.community_hops(grouping_of([[0, 1], [1, 2]], 5, features), ratings_from(np.ones((5, 2))))
    assert hops.first.toarray().tolist() == [[1, 0], [0.5, 0.5], [0, 1], [0, 1], [0, 0]]
    assert hops.second.nnz == 0


def test_favourites_are_the_top_smoothed_shares(monkeypatch):
    monkeypatch.setattr(community, "FAVOURITES", 4)
    monkeypatch.setattr(community, "_BLOCK_CELLS", 20)
    liked = random_stars(40, 20, share=0.8) >= 4
    groups = [range(25), range(20, 40)]
    found = community.favourites(grouping_of(groups, 40), ratings_from(liked * 5)).toarray()
    for row, members in zip(found, groups, strict=True):
        shares = (liked[members].sum(0) + community.SMOOTHING * liked.mean(0)) / (
            len(members) + community.SMOOTHING
        )
        top = np.argsort(-shares.round(6), kind="stable")[:4]
        assert np.flatnonzero(row).tolist() == sorted(top)
        assert row[top] == pytest.approx(shares[top])


def test_labels_and_genres_say_what_sets_a_community_apart():
    stars = [[5, 5, 5, 5, 5, 0, 0, 0]] * 6 + [[5, 0, 0, 0, 0, 5, 5, 5]] * 6
    genres = [["Drama"]] + [["Drama", "War"]] * 4 + [["Drama", "Musical"]] * 3
    ratings = ratings_from(stars, title=["Hit", "B", "B", "C", "D", "E", None, "G"], genres=genres)
    grouping = grouping_of([range(6), range(6, 12)], 12)
    assert community.labels(grouping, ratings) == ["B, C, D", "E, Movie 0006, G"]
    assert community.dominant_genres(grouping, ratings) == ["War", "Musical"]


def test_small_and_alike_communities_still_get_different_labels():
    ratings = ratings_from([[5, 5, 0], [5, 5, 0], [0, 0, 1]], title=list("ABC"))
    grouping = grouping_of([[0, 1], [0], [2]], 3)
    assert community.labels(grouping, ratings) == ["A, B", "A, B (2)", "Community 3"]
    assert community.dominant_genres(grouping, ratings) == [None] * 3


def test_no_communities():
    ratings, grouping = ratings_from([[5], [4]], genres=[["War"]]), grouping_of([], 2, np.ones((2, 1)))
    hops = community.community_hops(grouping, ratings)
    assert (hops.first.shape, hops.second.shape) == ((2, 0), (0, 1))
    assert community.labels(grouping, ratings) == community.dominant_genres(grouping, ratings) == []


def test_too_many_communities_are_refused(monkeypatch):
    monkeypatch.setattr(centres, "MAX_COMMUNITIES", 1)
    with pytest.raises(LimitError, match="larger --k"):
        community.favourites(grouping_of([[0], [1]], 2), ratings_from([[5], [4]]))


def test_accuracy_on_ml_100k(real_data):
    data = read_movielens(real_data("ml-100k"))
    split = random_split(Ratings.from_tables(data.ratings, data.movies, data.users))
    train, relevant = split.train, split.test.likes
    vectors = fit_space(train).embed(train.stars)
    grouping = Grouping("k11", clique_members(default_graph(vectors)[0], 11), vectors)
    likes = train.likes.sum(axis=0)
    lists = rank(community.community_hops(grouping, train), likes / likes.max(), train.stars, 10)
    judged = np.diff(relevant.indptr) > 0
    assert accuracy_by_user(lists.movies[judged], relevant[judged])["ndcg"].mean() >= 0.28

"""Neighbours inside a grouping, by other measures, and without the low-rated genres."""

import pandas as pd
import pytest

from graphrec.algorithms.network.within import MEASURES
from graphrec.errors import NotFoundError
from tests.town import GENRES, taste_of


@pytest.fixture(scope="module")
def graph(town):
    town.communities(k=14, name="cliques")
    town.clusters(count=12, name="twelve")
    town.mark("blank", "id:7", "wants")
    for movie, stars in {10: 5, 13: 4.5, 16: 3.5, 12: 1, 15: 2, 18: 2}.items():
        town.rate("late", f"id:{movie}", stars)
    town.rate("1", "id:87", 5)
    return town


@pytest.mark.parametrize(
    "settings",
    [
        *({"within": "twelve", "measure": measure} for measure in MEASURES),
        {"within": "cliques", "skip_low_genres": True},
        {"measure": "euclidean"},
        {"skip_low_genres": True, "n": 100},
    ],
)
def test_cypher_equals_the_batch(graph, settings):
    batch = graph.recommend_all(method="neighbours", **settings)
    for user in ("1", "2", "3", "late", "blank"):
        pd.testing.assert_frame_equal(
            graph.recommend(user, method="neighbours", **settings),
            batch[batch["userId"] == user].reset_index(drop=True),
            check_dtype=False,
            atol=2e-5,
        )


def test_every_neighbour_is_in_the_same_cluster(graph):
    cluster_of = graph.grouping("twelve").explode("members").set_index("members")["community"]

    def strangers(**settings):
        lists = graph.recommend_all(method="neighbours", **settings)
        lists = lists[lists["userId"].isin(cluster_of.index) & (lists["because"] != "popular")]
        pairs = lists.assign(fan=lists["because"].str.findall(r"\d+")).explode("fan")
        assert len(pairs) > 1000
        return (cluster_of[pairs["userId"]].to_numpy() != cluster_of[pairs["fan"]].to_numpy()).sum()

    assert strangers(within="twelve") == 0 < strangers()


def test_low_genres_are_left_out_for_a_user_and_for_given_titles(graph):
    given = {"id:10": 5, "id:12": 1, "id:15": 2, "id:18": 2}
    for person in ({"user": "late"}, {"ratings": given}):
        listed = graph.recommend(**person, method="neighbours", skip_low_genres=True, n=100)
        assert {GENRES[taste_of(movie)] for movie in listed["movieId"]} == {"Comedy", "Western"}


def test_a_newcomer_gets_neighbours_within_one_cluster(graph):
    listed = graph.recommend(age=60, gender="F", occupation="artist", method="neighbours", within="twelve")
    fans = set(listed["because"].str.findall(r"\d+").explode().dropna())
    assert fans
    assert any(fans <= set(members) for members in graph.grouping("twelve")["members"])


def test_an_unknown_grouping_or_user_is_named(graph):
    with pytest.raises(NotFoundError, match="no grouping 'none'"):
        graph.recommend("1", method="neighbours", within="none")
    with pytest.raises(NotFoundError, match='no user "nobody"'):
        graph.recommend("nobody", method="neighbours", within="twelve")

"""What every recommendation method promises."""

import pandas as pd
import pytest

from graphrec.errors import NotFoundError
from graphrec.jobs.methods import METHODS
from tests.town import MOVIES, TWINS, taste_of

LISTED = MOVIES - 1
pytestmark = pytest.mark.parametrize("method", METHODS)


@pytest.fixture(scope="module")
def graph(town):
    """Besides the loaded users, some who arrived after every build."""
    for method in METHODS:
        town.recommend("1", method=method)
    town.mark("blank", "id:7", "wants")
    town.mark("2", "id:86", "watched")
    town.mark("2", "id:83", "dismissed")
    for movie, stars in {"id:10": 5, "id:13": 4.5, "id:16": 3.5, "id:12": 1}.items():
        town.rate("late", movie, stars)
    town.rate("sour", "id:9", 0.5)
    return town


def assert_same_as_batch(graph, users, **options):
    batch = graph.recommend_all(**options)
    for user in users:
        expected = batch[batch["userId"] == user].reset_index(drop=True)
        pd.testing.assert_frame_equal(
            graph.recommend(user, **options), expected, check_dtype=False, atol=2e-6
        )


def test_cypher_equals_the_batch_scorer(graph, method):
    assert_same_as_batch(graph, [*map(str, range(1, 25)), "late", "blank", "sour"], method=method)


@pytest.mark.parametrize(
    "options",
    [
        {"n": 200},
        {"obscurity": 1},
        {"obscurity": -0.5, "genres": "drama", "exclude": ["12", "4"], "to_year": 2000},
    ],
)
def test_cypher_equals_the_batch_scorer_with_options(graph, method, options):
    assert_same_as_batch(graph, ["1", "2", "late", "sour"], method=method, **options)


def test_every_unseen_film_is_listed_once_and_nothing_else(graph, method):
    for user in map(str, range(1, 8)):
        seen = set(graph.history(user)["movieId"])
        listed = graph.recommend(user, method=method, n=500)["movieId"].tolist()
        assert len(listed) == len(set(listed)) == LISTED - len(seen - TWINS) - bool(seen & TWINS)
        assert not seen & set(listed)
        assert len(TWINS & set(listed)) == (0 if seen & TWINS else 1)


def test_ties_are_ordered_by_movie_id(graph, method):
    listed = graph.recommend("3", method=method, n=500)
    assert listed["score"].duplicated().any()
    assert listed.equals(listed.sort_values(["score", "movieId"], ascending=[False, True]))
    assert listed["rank"].tolist() == list(range(1, len(listed) + 1))


def test_a_short_list_is_the_start_of_the_long_one(graph, method):
    assert graph.recommend("sour", method=method, n=7).equals(
        graph.recommend("sour", method=method, n=500)[:7]
    )


def test_an_unknown_user_is_an_error(graph, method):
    with pytest.raises(NotFoundError, match='no user "nobody"'):
        graph.recommend("nobody", method=method)


def test_an_empty_history_gets_the_popular_movies(graph, method):
    listed = graph.recommend("blank", method=method)
    assert listed["movieId"].equals(graph.recommend("blank", method="popular")["movieId"])
    assert listed["because"].tolist() == ["popular"] * 10


def test_too_few_candidates_are_not_padded(graph, method):
    assert set(graph.recommend("late", method=method, only=["10", "20", "90"])["movieId"]) == {"20", "90"}
    assert graph.recommend("late", method=method, only=[]).empty


def test_a_filter_keeps_the_order_and_the_length(graph, method):
    everything = graph.recommend("1", method=method, n=500)
    wanted = everything[
        everything["title"].str.startswith("Western") & everything["year"].between(1960, 1995)
    ]
    listed = graph.recommend("1", method=method, n=5, genres=["WESTERN"], from_year=1960, to_year=1995)
    assert len(listed) == 5
    assert listed["movieId"].tolist() == wanted["movieId"].tolist()[:5]


def test_liked_titles_need_no_stored_user(graph, method):
    liked = ["10", "13", "16", "19", "22"]
    listed = graph.recommend(like=[f"id:{movie}" for movie in liked], method=method)
    assert len(listed) == 10
    assert not set(liked) & set(listed["movieId"])
    if method != "popular":
        assert {taste_of(movie) for movie in listed["movieId"]} == {taste_of(10)}
        assert (listed["because"] != "popular").all()


def test_a_newcomer_gets_a_full_list(graph, method):
    listed = graph.recommend(age=60, gender="female", occupation="artist", method=method)
    assert len(listed) == 10
    if method in ("items", "neighbours", "community"):
        assert {taste_of(movie) for movie in listed["movieId"][:5]} == {2}

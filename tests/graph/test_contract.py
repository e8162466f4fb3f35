"""What every recommendation method promises."""

import json

import pandas as pd
import pytest

from graphrec import Graph
from graphrec.errors import NotFoundError
from graphrec.recommend.methods import method_names
from tests.town import DUPLICATES, MOVIES, taste_of

LISTED = MOVIES - 1
pytestmark = pytest.mark.parametrize("method", method_names())


@pytest.fixture(scope="module")
def graph(town):
    """Besides the loaded users, some who arrived after every build."""
    for method in method_names():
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


@pytest.fixture(scope="module")
def serving(graph):
    """The same graph as a server holds it, in memory."""
    with Graph(graph.home) as served:
        served.prepare_to_serve()
        yield served


def rounded(value):
    return json.loads(json.dumps(value), parse_float=lambda text: round(float(text), 5))


@pytest.mark.parametrize(
    "asked",
    [
        *({"user": user} for user in ("1", "2", "late", "blank", "sour")),
        {"user": "1", "ratings": [("id:10", 1), ("id:90", 5)], "n": 30, "obscurity": 0.5},
        {"user": "blank", "watchlist": True},
        {"user": "3", "genres": "drama", "from_year": 1950, "exclude": ["12"]},
        {"ratings": [("id:11", 4.5)]},
        {"age": 60, "gender": "F", "occupation": "artist"},
        {"gender": "M"},
    ],
)
def test_cypher_equals_the_servers_matrices_reasons_included(graph, serving, method, asked):
    expected = graph.recommend_rows(**asked, method=method, reasons=True)
    assert expected
    assert rounded(serving.recommend_rows(**asked, method=method, reasons=True)) == rounded(expected)


def test_the_paths_of_an_explanation_are_those_of_the_reason(graph, serving, method):
    for row in graph.recommend_rows("late", method=method, n=3, reasons=True):
        named = [path["id"] for path in row["reason"]["paths"]]
        for source in (graph, serving):
            paths = source.outlook("late", f"id:{row['movieId']}", method=method)["paths"]
            assert [path["id"] for path in paths][: len(named) or None] == named


def test_only_a_much_liked_movie_is_called_popular(graph, method):
    likes = dict(graph.query("MATCH (m:Movie) RETURN m.movieId, m.popularity").to_numpy())
    listed = graph.recommend("blank", method=method, n=500)
    by_reason = listed["movieId"].map(likes).groupby(listed["because"])
    assert by_reason.min()["popular"] >= 5
    assert by_reason.max()["no likes yet"] == 0


def test_an_allow_list_gives_a_film_under_the_id_that_it_names(graph, method):
    for copy in DUPLICATES:
        assert graph.recommend("blank", method=method, only=[copy])["movieId"].tolist() == [copy]
        assert set(graph.recommend_all(method=method, only=[copy])["movieId"]) == {copy}
    assert len(graph.recommend("blank", method=method, only=DUPLICATES)) == 1


def test_every_unseen_film_is_listed_once_and_nothing_else(graph, method):
    for user in map(str, range(1, 8)):
        seen = set(graph.history(user)["movieId"])
        listed = graph.recommend(user, method=method, n=500)["movieId"].tolist()
        assert len(listed) == len(set(listed)) == LISTED - len(seen - DUPLICATES) - bool(seen & DUPLICATES)
        assert not seen & set(listed)
        assert len(DUPLICATES & set(listed)) == (0 if seen & DUPLICATES else 1)


def test_ties_are_ordered_by_movie_id(graph, method):
    lists = [graph.recommend(user, method=method, n=500) for user in ("3", "blank")]
    assert any(listed["score"].duplicated().any() for listed in lists)
    for listed in lists:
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
    if method not in ("popular", "trending"):
        assert {taste_of(movie) for movie in listed["movieId"]} == {taste_of(10)}
        assert (listed["because"] != "popular").all()


def test_a_newcomer_gets_a_full_list(graph, method):
    listed = graph.recommend(age=60, gender="female", occupation="artist", method=method)
    assert len(listed) == 10
    if method in ("items", "neighbours", "community"):
        assert {taste_of(movie) for movie in listed["movieId"][:5]} == {2}

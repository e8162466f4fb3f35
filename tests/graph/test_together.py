"""One list for several people."""

import pandas as pd
import pytest

from graphrec.errors import InputError, LimitError, NotFoundError
from graphrec.recommend.lists import list_for
from graphrec.recommend.people import Person
from graphrec.recommend.together import Partner
from tests.town import taste_of

HORROR, COMEDY, WESTERN = 0, 1, 2


@pytest.fixture(scope="module")
def graph(town):
    """Ann likes horror most, and westerns too. Bob likes comedies and westerns, and cannot bear horror."""
    tastes = {
        "ann": {9: 5, 12: 5, 15: 5, 18: 5, 21: 5, 11: 4, 14: 4},
        "bob": {10: 5, 13: 5, 16: 5, 17: 4, 20: 4, 24: 1, 27: 1, 30: 1},
    }
    for user, ratings in tastes.items():
        for movie, stars in ratings.items():
            town.rate(user, f"id:{movie}", stars)
    town.mark("bob", "id:23", "watched")
    return town


def test_the_list_has_what_both_like_and_nothing_that_one_has_seen_or_hates(graph):
    assert taste_of(graph.recommend("ann")["movieId"][0]) == HORROR
    rows = graph.rows("recommend --user ann --user bob -n 100")
    listed = [row["movieId"] for row in rows]
    assert {taste_of(movie) for movie in listed[:3]} == {WESTERN}
    assert HORROR not in map(taste_of, listed)
    assert not set(listed) & {*graph.history("ann")["movieId"], *graph.history("bob")["movieId"]}
    assert (
        rows[0]["because"].startswith("ann: you liked Western") and "; bob: you liked " in rows[0]["because"]
    )
    assert graph.recommend(["bob", "ann"], n=100)["movieId"].tolist() == listed


def test_filters_and_watchlists_apply(graph):
    assert graph.recommend(["ann", "bob"], from_year=1990)["year"].min() >= 1990
    graph.mark("ann", "id:26", "wants")
    graph.mark("bob", "id:29", "wants")
    assert set(graph.recommend(["ann", "bob"], watchlist=True)["movieId"]) == {"26", "29"}


def test_a_private_partner_is_not_given_away(graph):
    def shared(method="items", **filters):
        return list_for(
            graph.session,
            Person("ann"),
            method,
            5,
            False,
            filters,
            with_reasons=True,
            partners=[Partner("bob", "them")],
        )

    rows = shared()
    assert [row["movieId"] for row in rows] == graph.recommend(["ann", "bob"], n=5)["movieId"].tolist()
    assert rows[0]["because"].endswith("; them: suits their taste")
    assert not [word for word in ("bob", "Film 17", "Film 20") if word in str(rows)]
    for probe in ({"only": ["17"]}, {"exclude": ["17"]}, {"method": "neighbours"}):
        with pytest.raises(InputError, match="shared list"):
            shared(**probe)


@pytest.mark.parametrize(
    ("users", "error"),
    [(["ann", "nobody"], NotFoundError), (["ann", " ann"], InputError), (range(1, 12), LimitError)],
)
def test_a_bad_group_is_refused(graph, users, error):
    with pytest.raises(error):
        graph.recommend(users)


def test_runtime_and_person_filters(graph):
    for choice in ({"max_runtime": 100}, {"people": "Ida Lupino"}):
        with pytest.raises(NotFoundError, match="load tmdb"):
            graph.recommend("ann", **choice)
    films = {"movieId": ["32", "35", "38"], "runtime": [85, 100, 150]}
    graph.load_movies(
        pd.DataFrame(
            films | {"directors": ["Agnès Varda", "Ida Lupino", None], "cast": [None, None, "Ida Lupino"]}
        ),
        build=False,
    )

    def listed(options):
        return {row["movieId"] for row in graph.rows(f"recommend --user ann {options}")}

    assert listed("--runtime 100") == listed("--runtime -100") == {"32", "35"}
    assert listed("--runtime 100-") == listed("--person 'ida lupino'") == {"35", "38"}
    assert listed("--person 'agnes varda' --person 'Ida Lupino' --runtime 80-99") == {"32"}
    assert listed("--person lupino") == {"35", "38"}
    assert "closest are: Ida Lupino" in graph.command("recommend --user ann --person lupi", fails=True).stderr
    for options, reason in {
        "--runtime 10": "No movie passes the filters.",
        "--person varda --like id:32": "has been seen",
        "--watchlist --person varda": "watchlist",
    }.items():
        assert reason in graph.command(f"recommend --user ann {options}").stderr
    assert (
        graph.command("recommend --user ann --user bob --method community").stderr.count("Built before") == 1
    )
    for wrong in ("120-90", "2h", "-"):
        graph.command("recommend --user ann --runtime", wrong, fails=True)

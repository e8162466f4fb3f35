"""The home page, and what callers can ask of a list."""

from urllib.parse import unquote

import pytest
from prometheus_client.parser import text_string_to_metric_families

from graphrec.recommend.franchises import franchises
from tests.town import taste_of
from tests.web.site import body, eventually, ids, problem, until


def rows_by_kind(response):
    return {row["kind"]: [movie["movieId"] for movie in row["movies"]] for row in body(response)}


def test_a_home_page_has_each_film_once_and_no_thin_row(site):
    at, liked, wanted = "/api/users/homely", {"12": 1_000_000_000, "15": 900_000_000}, ["41", "44", "47"]
    for movie, time in liked.items():
        site.put(f"{at}/ratings/{movie}", json={"rating": 5, "timestamp": time}).raise_for_status()
    assert {row["movieId"]: row["timestamp"] for row in body(site.get(f"{at}/history"))} == liked
    for movie in wanted:
        assert "watchlist" not in rows_by_kind(site.get(f"{at}/home?n=4"))
        site.put(f"{at}/marks/wants/{movie}")

    response = site.get(f"{at}/home?n=4&details=true")
    rows, kinds = body(response), rows_by_kind(response)
    assert [kind for kind in kinds if kind != "new"] == [
        "for_you",
        "because",
        "trending",
        "community",
        "watchlist",
    ]
    shown = [movie for row in kinds.values() for movie in row]
    assert len(shown) == len(set(shown)) and not liked.keys() & shown
    assert kinds["for_you"] == ids(site.get(f"{at}/recommendations?n=4"))
    assert sorted(kinds["watchlist"]) == wanted
    assert {taste_of(movie) for movie in kinds["because"] + kinds["community"]} == {taste_of(12)}
    assert rows[1]["title"] == "Because you watched Horror Film 12"
    assert {path["id"] for movie in rows[1]["movies"] for path in movie["reason"]["paths"]} == {"12"}
    assert not any(row["fallback"] for row in rows) and "fallback" not in response.headers
    narrowed = body(site.get(f"{at}/home?genre=Drama&details=true"))
    assert narrowed and all("Drama" in movie["genres"] for row in narrowed for movie in row["movies"])


def test_no_row_is_all_one_franchise_and_new_films_have_a_row(site, town):
    titles = {"s1": "Saga", "s2": "Saga II", "s3": "Saga: The Return", "s4": "Saga Forever", "s5": "Alone"}
    for movie, title in titles.items():
        site.put(f"/api/movies/{movie}", json={"title": title, "year": 2030}).raise_for_status()
    new = until(lambda: site.get("/api/home"), lambda home: "s5" in rows_by_kind(home).get("new", ()))
    assert len(set(rows_by_kind(new)["new"]) & titles.keys()) == 3
    assert body(site.get("/api/home", params={"only": ["s1", "s2", "s3", "s4"]})) == []
    # The other tests share this catalogue.
    town.query_anyway("MATCH (movie:Movie {year: 2030}) DETACH DELETE movie")
    town.query_anyway("MATCH (graph:Graphrec) SET graph.catalogueRevision = graph.catalogueRevision + 1")
    until(lambda: site.get("/api/home"), lambda home: "s5" not in home.text)


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("Star Trek II: The Wrath of Khan", "Star Trek: First Contact", True),
        ("The Godfather", "The Godfather: Part II", True),
        ("Harry Potter and the Goblet of Fire", "Harry Potter and the Chamber of Secrets", True),
        ("Back to the Future Part III", "Back to the Future", True),
        ("Star Trek: Generations", "Star Wars: Episode IV - A New Hope", False),
        ("Apollo 13", "Apollo 11", False),
    ],
)
def test_titles_tell_a_franchise(one, other, is_same):
    assert (len(set(franchises([one, other]))) == 1) == is_same


def test_anyone_unknown_gets_the_fallback_marked_as_such(site):
    anonymous, unknown = site.get("/api/home"), site.get("/api/users/nobody/home")
    assert body(anonymous) == body(unknown) and all(row["fallback"] for row in body(unknown))
    assert body(unknown)[0]["kind"] == "trending" and unknown.headers["fallback"] == "true"
    for posted in ({}, {"userId": "nobody"}, {"ratings": [{"movieId": "none"}], "method": "content"}):
        response = site.post("/api/recommendations", json=posted | {"details": True})
        assert ids(response) == rows_by_kind(anonymous)["trending"]
        assert response.headers["fallback"] == "true" and all(row["fallback"] for row in body(response))
    known = site.post("/api/recommendations", json={"userId": "5"})
    assert body(known) == body(site.get("/api/users/5/recommendations")) and "fallback" not in known.headers
    assert problem(site.post("/api/recommendations", json={"userId": "visitor-1"})) == (403, "private")


def test_allow_and_deny_lists_and_pages(site):
    def listed(**choices):
        return site.get("/api/users/5/recommendations", params=choices)

    best = ids(listed(n=8))
    assert body(listed(n=3, offset=5)) == body(listed(n=8))[5:]
    assert ids(listed(n=6, exclude=best[:2])) == best[2:]
    allowed = listed(only=[best[4], best[1], "not yet, é"])
    assert ids(allowed) == [best[1], best[4]]
    assert list(map(unquote, allowed.headers["unknown-movies"].split(","))) == ["not yet, é"]
    assert body(site.post("/api/recommendations", json={"userId": "5", "only": []})) == []


def test_a_posted_history_may_have_times_and_unknown_films(site):
    def posted(*ratings, **choices):
        return site.post("/api/recommendations", json={"ratings": ratings, **choices})

    response = posted({"movieId": "9"}, {"title": "Unheard Of"}, *({"movieId": f"x{n}"} for n in range(900)))
    assert body(response) == body(posted({"movieId": "9"}))
    assert response.headers["unknown-movies"].startswith("Unheard%20Of,x0,")
    assert response.headers["unknown-movie-count"] == "901" and len(response.headers["unknown-movies"]) < 2000
    for earlier, later in (((9, 12, 15), (10, 13, 16)), ((10, 13, 16), (9, 12, 15))):
        dated = [{"movieId": str(movie), "timestamp": 1000 + at} for at, movie in enumerate(earlier + later)]
        assert taste_of(ids(posted(*dated, recent=True))[0]) == taste_of(later[0])
    assert problem(posted({"movieId": "9", "timestamp": 1_700_000_000_000})) == (422, "invalid")


@pytest.mark.parametrize("by", ["audience", "content"])
def test_similar_leaves_out_what_a_user_has_seen(site, by):
    def similar(**choices):
        return ids(site.get("/api/movies/9/similar", params={"by": by, "n": 5} | choices))

    nearest, user = similar(n=8), f"browser-{by}"
    assert similar(userId=user) == nearest[:5]
    site.put(f"/api/users/{user}/ratings/{nearest[0]}", json={"rating": 2})
    site.put(f"/api/users/{user}/marks/watched/{nearest[1]}")
    assert similar(userId=user, exclude=nearest[2]) == similar(offset=3) == nearest[3:]


def test_metrics_count_requests_and_name_no_user(site):
    def samples():
        text = eventually(lambda: site.get("/metrics")).text
        assert "some-customer" not in text
        families = text_string_to_metric_families(text)
        return {
            (found.name, *found.labels.values()): found.value for one in families for found in one.samples
        }

    before = samples()
    for path in ("users/some-customer/home", "users/5/home", "users/some-customer/history", "some-customer"):
        site.get(f"/api/{path}")
    site.post("/api/events", json=[{"userId": "some-customer"}])
    after = samples()
    expected = {
        ("graphrec_requests_total", "home_of_user", "200"): 2,
        ("graphrec_requests_total", "history", "404"): 1,
        ("graphrec_request_seconds_count", "home_of_user"): 2,
        ("graphrec_lists_total", "fallback"): 1,
        ("graphrec_lists_total", "personal"): 1,
        ("graphrec_events_total", "rejected"): 1,
    }
    assert {key: after[key] - before.get(key, 0) for key in expected} == expected
    assert (
        after["graphrec_build_age_seconds", "items"] > 0 < after["graphrec_build_duration_seconds", "items"]
    )

import io
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

import pytest
from pydantic import TypeAdapter

from graphrec.job import start_job
from graphrec.recommend.methods import method_names
from graphrec.web.guard import MAX_JSON_BYTES, MAX_UPLOAD_BYTES
from graphrec.web.parameters import Method
from tests.town import AWKWARD_TITLE, GENRES, MOVIES, USERS, taste_of
from tests.web.site import body, ids, problem

LETTERBOXD = (
    "Date,Name,Year,Letterboxd URI,Rating\n2024-01-01,The Matrix,1999,a,4.5\n2024-01-01,Nope,2022,b,3\n"
)


def test_starting_builds_what_the_page_needs_and_changes_no_ratings(site):
    parts = site.status_at_start
    for name in ("items", "stars", "content", "similarity", "sna", "network of ratings-percolation"):
        assert parts[name].startswith("up to date")
    assert parts["users"] == USERS


def test_every_method_is_offered():
    assert TypeAdapter(Method).json_schema()["enum"] == method_names()


@pytest.mark.parametrize("method", method_names())
def test_lists_are_those_of_the_python_api(site, town, method):
    query = {"method": method, "n": 5, "genre": ["Horror", "Drama"], "fromYear": 1940, "obscurity": 0.5}
    same = {"method": method, "n": 5, "genres": ["Horror", "Drama"], "from_year": 1940, "obscurity": 0.5}
    stored = body(site.get("/api/users/3/recommendations", params=query))
    assert stored == town.recommend(3, **same).to_dict("records") != []
    ratings = [{"title": "the matrix"}, {"movieId": "9", "rating": 4}]
    posted = body(site.post("/api/recommendations", json=query | {"ratings": ratings}))
    assert posted == town.recommend(ratings={"id:1": 5, "id:9": 4}, **same).to_dict("records") != []


def test_details_add_genres_and_predicted_stars(site, town):
    rows = body(site.get("/api/users/3/recommendations?details=true&n=3"))
    expected = town.predict(3, [f"id:{row['movieId']}" for row in rows])
    assert [row["stars"] for row in rows] == expected["stars"].tolist()
    assert all(GENRES[taste_of(row["movieId"])] in row["genres"] for row in rows)


@pytest.mark.parametrize("method", method_names())
@pytest.mark.parametrize("user", ["3", "new"])
def test_the_paths_are_those_of_the_reason(site, user, method):
    for movie in (9, 12, 15) * (user == "new"):
        site.put(f"/api/users/new/ratings/{movie}", json={"rating": 5})
    rows = body(site.get(f"/api/users/{user}/recommendations?method={method}&details=true"))
    has_no_paths = method in ("popular", "trending")
    best = next(row for row in rows if row["because"] != "popular" or has_no_paths)
    outlook = body(site.get(f"/api/users/{user}/movies/{best['movieId']}?method={method}"))
    assert outlook["stars"] == best["stars"]
    if has_no_paths:
        assert outlook["paths"] == []
    else:
        strongest = outlook["paths"][0]
        assert (strongest["name"] or strongest["id"]) in best["because"]


@pytest.mark.parametrize("user", ["a/b c?d%2Fé", "'}) DETACH DELETE n //"])
def test_entries_change_the_next_list_and_go_with_their_user(site, town, user):
    at = f"/api/users/{quote(user, safe='')}"
    assert site.put(f"{at}/ratings/9", json={"rating": 4.5}).status_code == 204
    [first] = ids(site.get(f"{at}/recommendations?n=1"))
    assert site.put(f"{at}/marks/watched/{first}").status_code == 204
    # Watching says a little about taste, so the rest of the list may have moved.
    second, third = ids(site.get(f"{at}/recommendations?n=2"))
    assert first not in (second, third)
    for kind, movie in {"dismissed": second, "wants": third}.items():
        assert site.put(f"{at}/marks/{kind}/{movie}").status_code == 204
    assert ids(site.get(f"{at}/recommendations?n=1")) == [third]
    assert ids(site.get(f"{at}/recommendations?watchlist=true")) == [third]
    assert site.delete(f"{at}/marks/watched/{first}").status_code == 204
    assert ids(site.get(f"{at}/recommendations?n=1")) == [first]
    assert site.delete(f"{at}/ratings/9").status_code == 204
    assert ids(site.get(f"{at}/history?offset=1")) == town.history(user)["movieId"].tolist()[1:] != []
    assert site.delete(at).status_code == 204
    assert problem(site.get(f"{at}/history")) == (404, "not_found")
    assert town.value("RETURN COUNT { (:User {userId: $user}) }", user=user) == 0


def test_the_catalogue(site, town):
    assert ids(site.get("/api/search?q=amelie"))[0] == "2"
    assert body(site.get("/api/movies/6"))["title"] == AWKWARD_TITLE
    assert body(site.get("/api/catalogue"))["movies"] == town.value("RETURN COUNT { (:Movie) }") >= MOVIES
    assert {taste_of(movie) for movie in ids(site.get("/api/starters?n=4"))} == {0, 1, 2}
    for by in ("audience", "content"):
        assert ids(site.get(f"/api/movies/9/similar?by={by}")) == list(town.similar("id:9", by=by)["movieId"])
        narrowed = body(site.get(f"/api/movies/9/similar?by={by}&genre=Drama&fromYear=1950"))
        assert narrowed and all("Drama" in row["genres"] and row["year"] >= 1950 for row in narrowed)


def test_no_endpoint_ignores_a_parameter(site):
    for template, operations in body(site.get("/openapi.json"))["paths"].items():
        path = template.format(userId=3, movieId=9, kind="wants", number=1)
        for method, operation in operations.items():
            wrong = {"colour": "colour=red"} | {
                (name := parameter["name"]): f"{name}=1&{name}=1"
                for parameter in operation.get("parameters", [])
                if parameter["in"] == "query" and parameter["schema"]["type"] != "array"
            }
            for name, query in wrong.items():
                response = site.request(method, f"{path}?{query}")
                assert problem(response) == (422, "invalid") and f"{name}: " in response.text


def test_a_visitor_is_placed_among_people_of_their_taste(site, town):
    for movie in (10, 13, 16):
        site.put(f"/api/users/guest/ratings/{movie}", json={"rating": 5})
    [own] = body(site.get("/api/users/guest/communities"))
    card = body(site.get(f"/api/communities/{own['community']}"))
    assert (own["membership"], card["genre"]) == ("closest", GENRES[taste_of(10)])
    labels = town.grouping()["label"].tolist()
    assert [row["label"] for row in body(site.get("/api/map"))["communities"]] == labels
    assert [row["label"] for row in body(site.get("/api/communities"))] == labels
    assert body(site.get("/api/centralities/users?n=3")) == town.centralities(n=3).to_dict("records")


def test_imports(site):
    def send(name, content):
        return site.post("/api/users/lb/imports", params={"filename": name}, content=content)

    wrong = send("../../ratings.csv", LETTERBOXD.replace("4.5", "four"))
    assert problem(wrong) == (422, "invalid")
    assert "four" in wrong.text and "graphrec-upload" not in wrong.text
    assert site.get("/api/users/lb/history").status_code == 404
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("ratings.csv", LETTERBOXD)
    report = body(send("export.zip", packed.getvalue()))
    assert (report["matched"], [film["title"] for film in report["missed"]]) == (1, ["Nope"])
    body(send("watchlist.csv", "Date,Name,Year,Letterboxd URI\n2024-01-01,Sabrina,1954,c\n"))
    history = body(site.get("/api/users/lb/history"))
    assert {(row["movieId"], row["kind"], row["rating"]) for row in history} == {
        ("1", "rated", 4.5),
        ("3", "wants", None),
    }


@pytest.mark.parametrize(
    ("line", "json", "expected"),
    [
        ("GET /api/users/nobody/recommendations", None, (404, "not_found")),
        ("GET /api/users/3/recommendations?genre=Polka", None, (404, "not_found")),
        ("GET /api/users/3/recommendations?gnere=Horror", None, (422, "invalid")),
        ("GET /api/users/3/recommendations?n=1001", None, (422, "invalid")),
        ("GET /api/users/3/recommendations?obscurity=nan", None, (422, "invalid")),
        ("GET /api/communities/999", None, (404, "not_found")),
        ("GET /api/query?cypher=RETURN+1", None, (404, "not_found")),
        ("GET /static/..%2Fapp.py", None, (404, "not_found")),
        ("POST /api/search", None, (405, "wrong_method")),
        ("PUT /api/users/3/ratings/1", {"rating": 6}, (422, "invalid")),
        ("PUT /api/users/3/ratings/1", {"rating": True}, (422, "invalid")),
        ("PUT /api/users/3/ratings/The Matrix", {"rating": 5}, (404, "not_found")),
        ("DELETE /api/users/3/ratings/90", None, (404, "not_found")),
        ("POST /api/recommendations", {"userId": "1", "age": 30}, (422, "invalid")),
        ("POST /api/recommendations", {"age": False}, (422, "invalid")),
        ("POST /api/recommendations", {"ratings": [{"movieId": "1"}], "age": 30}, (422, "invalid")),
        ("POST /api/recommendations", {"ratings": [{"title": "Sabrina"}]}, (422, "ambiguous_title")),
        ("POST /api/recommendations", {"ratings": [{"movieId": "1"}] * 10_001}, (422, "invalid")),
    ],
)
def test_errors_are_typed(site, line, json, expected):
    assert problem(site.request(*line.split(" ", 1), json=json)) == expected


def test_a_wrong_method_is_told_the_right_ones(site):
    assert site.post("/api/users/3/ratings/1").headers["allow"] == "PUT, DELETE"


def test_bodies_are_bounded_with_or_without_a_length(site):
    padded = b" " * MAX_JSON_BYTES + b'{"age": 30}'
    for content in (padded, iter([padded[:500], padded[500:]])):
        response = site.post(
            "/api/recommendations", content=content, headers={"content-type": "application/json"}
        )
        assert problem(response) == (413, "too_large")
    upload = site.post("/api/users/big/imports?filename=a.csv", content=bytes(MAX_UPLOAD_BYTES + 1))
    assert problem(upload) == (413, "too_large")


def test_no_request_fails_or_waits_while_jobs_run(site, town):
    def visit():
        assert site.put("/api/users/busy/ratings/9", json={"rating": 5}).status_code == 204
        for method in method_names():
            assert len(ids(site.get(f"/api/users/busy/recommendations?method={method}&details=true"))) == 10
        for path in ("map", "communities", "users/busy/communities", "movies/9/similar", "search?q=film"):
            assert body(site.get(f"/api/{path}"))
        assert body(site.get("/api/centralities/communities"))
        assert body(site.get("/api/communities/1"))["favourites"]

    with start_job(town.session):
        visit()
    with ThreadPoolExecutor(1) as pool:
        jobs = pool.submit(lambda: (town.build_items(), town.communities(k=10)))
        while not jobs.done():
            visit()
        jobs.result()
    visit()


def test_the_manuals_requests(site):
    manual = (Path(__file__).parents[2] / "docs/reference/http.md").read_text(encoding="utf-8")
    examples = re.findall(r"```http\n(.*?)\n```", manual, re.DOTALL)
    requests = [request for example in examples for request in example.split("\n\n")]
    assert len(requests) >= 8
    for request in requests:
        line, _, content = request.partition("\n")
        # The town has fewer users than the manual's data set.
        method, path = line.replace("/196", "/96").split()
        response = site.request(method, path, content=content, headers={"content-type": "application/json"})
        assert response.is_success, f"{line}: {response.text}"
    for path, operations in body(site.get("/openapi.json"))["paths"].items():
        for method in operations:
            assert re.search(rf"`[A-Z, ]*{method.upper()}[A-Z, ]* {re.escape(path)}`", manual), path

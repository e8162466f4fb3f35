"""A service that posts its events and its films while it is being served."""

import time

from tests.web.site import body, ids, until

MONDAY = 1_700_000_000


def test_a_batch_is_stored_once_and_its_bad_rows_are_reported(site):
    good = [
        {"userId": "viewer", "movieId": movie, "event": "finish", "timestamp": MONDAY} for movie in (9, 12)
    ]
    good += [{"userId": "viewer", "movieId": "10", "event": "play", "progress": 0.04}]
    faults = [{"movieId": "unheard of"}, {"progress": 40}, {"event": "rate"}, {"userId": "visitor-1"}]
    batch = [*good, *(good[0] | fault for fault in faults), good[0] | {"timestamp": 1000 * MONDAY}, 7]
    first, again = (body(site.post("/api/events", json=batch)) for _ in range(2))
    assert (first["accepted"], first["changed"]) == (3, 3) and again == first | {"changed": 0}
    assert [row["index"] for row in first["rejected"]] == list(range(3, 9))
    listed = body(site.get("/api/users/viewer/recommendations", params={"method": "content", "n": 100}))
    assert listed[0]["because"].startswith("you watched Horror Film")
    assert not any("Film 10" in row["because"] or row["movieId"] in ("9", "10", "12") for row in listed)

    site.delete("/api/users/viewer").raise_for_status()
    assert body(site.post("/api/events", json=good))["accepted"] == 0
    assert site.get("/api/users/viewer/history").status_code == 404


def test_a_film_is_added_corrected_hidden_and_expires(site):
    def wait_until(is_listed):
        until(
            lambda: site.get("/api/users/1/recommendations", params={"n": 200}),
            lambda response: ("premiere" in ids(response)) == is_listed,
        )

    path, film = (
        "/api/movies/premiere",
        {"title": "Premiere", "genres": ["Horror"], "cast": ["A. One", "B. Two"]},
    )
    assert site.patch(path, json=film).status_code == 404
    assert [site.put(path, json=film).status_code for _ in range(2)] == [201, 204]
    wait_until(True)
    site.patch(path, json={"cast": ["B. Two", "C. Three"], "hidden": True}).raise_for_status()
    assert body(site.get(path)).items() >= (film | {"cast": ["B. Two", "C. Three"]}).items()
    wait_until(False)
    assert "premiere" not in ids(site.get("/api/search", params={"q": "Premiere"}))
    site.patch(path, json={"hidden": False, "availableFrom": "2020-01-01"}).raise_for_status()
    wait_until(True)
    assert site.patch(path, json={"availableUntil": "2019-01-01"}).is_client_error
    site.patch(path, json={"availableUntil": int(time.time()) + 2}).raise_for_status()
    wait_until(False)

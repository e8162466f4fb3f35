"""A small file that is added to a large graph renews the trends, and leaves the rest for later."""

import time
from types import SimpleNamespace

import pandas as pd
import pytest

from graphrec.data import refreshing
from graphrec.data.events import add_events
from graphrec.data.movies import save_movie
from graphrec.recommend import latest_likes, trends
from graphrec_loader.dataset import Event
from tests.graph.test_live_audience import ratings_until

NOW = int(time.time())
KEPT = "MATCH (kept) WHERE kept.likesAtRevision IS NOT NULL OR kept:GraphrecChange RETURN count(*)"


def stored_trends(graph):
    rows = graph.query("MATCH (m:Movie) RETURN m.movieId AS id, m.graphrecTrend AS trend")
    return dict(zip(rows["id"], rows["trend"], strict=True))


@pytest.fixture
def large(empty, monkeypatch):
    """Counts as a large graph. `searches` lists the times that all its ratings were searched for likes."""
    for module in (refreshing, latest_likes):
        monkeypatch.setattr(module, "LARGE_GRAPH_RATINGS", 1000)
    searches, search = [], trends.latest_likes
    monkeypatch.setattr(trends, "latest_likes", lambda *given: searches.append(given) or search(*given))
    empty.load_ratings(ratings_until(NOW), scale="0.5:5")
    return SimpleNamespace(graph=empty, searches=searches)


def test_small_files_renew_only_the_trends_until_enough_has_changed(large, no_grace):
    graph, searches = large.graph, large.searches

    def built_by(load, table, **options):
        before = graph.session.refresh().stamps
        load(table, **options)
        return {name for name, part in graph.session.refresh().parts.items() if part.build != before[name]}

    def rated(users, movie, stars=5):
        return pd.DataFrame({"userId": users, "movieId": movie, "rating": stars, "timestamp": NOW})

    regretted = ratings_until(NOW).nlargest(1, "timestamp").assign(rating=1.0, timestamp=NOW)
    first = pd.concat([rated(["0001", "0002", "ann", "bob"], "premiere"), regretted])
    assert built_by(graph.load_ratings, first) == {"trending"}
    assert built_by(graph.load_ratings, first) == set()
    assert built_by(graph.load_events, rated(["cy", "0003", "0004"], "sequel")) == {"trending"}
    assert built_by(graph.load_events, rated(["ann"], "premiere", 2).assign(timestamp=NOW + 1)) == {
        "trending"
    }
    assert searches == []
    after_loads = stored_trends(graph)
    graph.query_anyway(
        "MATCH (u:User {userId: 'cy'}), (m:Movie {movieId: '0001'}) CREATE (u)-[:RATED {rating: 1.0}]->(m)"
    )
    graph.build_trending()
    assert len(searches) == 1 and stored_trends(graph) == pytest.approx(after_loads, rel=1e-3)
    assert after_loads["premiere"] > 0

    described = pd.DataFrame({"movieId": ["sequel"], "title": ["The Sequel"]})
    assert "items" in built_by(graph.load_ratings, rated(["flo"], "sequel"), movies=described)
    assert "items" in built_by(graph.load_ratings, rated([f"new {n}" for n in range(70)], "sequel"))


def test_writes_between_two_refreshes_count_without_a_search(large, no_grace):
    graph, searches = large.graph, large.searches
    liked = ratings_until(NOW).query("rating >= 4").nlargest(2, "timestamp")
    (regretful, regretted), (forgetful, forgotten) = liked[["userId", "movieId"]].to_numpy()
    save_movie(graph.session, {"movieId": "premiere", "title": "The Premiere"}, must_exist=False)
    for user in ("ann", "bob", "cy"):
        graph.rate(user, "id:premiere", 5)
    add_events(graph.session, [Event(user, "premiere", "like") for user in ("di", "ed")])
    graph.rate(regretful, f"id:{regretted}", 1)
    graph.unrate(forgetful, f"id:{forgotten}")
    graph.load_ratings(
        pd.DataFrame([{"userId": "flo", "movieId": "premiere", "rating": 5, "timestamp": NOW}])
    )
    assert searches == [] and graph.value(KEPT) == 1
    from_the_journal = stored_trends(graph)

    graph.query("MATCH (graph:Graphrec) SET graph.name = graph.name", write=True)
    graph.build_trending()
    assert len(searches) == 1, "nobody knows what a query of one's own has changed"
    assert stored_trends(graph) == pytest.approx(from_the_journal, rel=1e-3)

    graph.rate("ann", f"id:{regretted}", 5)
    assert graph.value(KEPT) == 2
    graph.delete_user("ann")
    assert graph.value(KEPT) == 0

"""A small file that is added to a large graph renews the trends, and leaves the rest for later."""

import time
from types import SimpleNamespace

import pandas as pd
import pytest

from graphrec.data import refreshing
from graphrec.recommend import latest_likes, trends
from tests.graph.test_live_audience import ratings_until

NOW = int(time.time())
KEPT = "MATCH (kept:GraphrecArrays) WHERE kept.likesAtRevision IS NOT NULL RETURN count(*)"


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

    graph.rate("di", "id:premiere", 5)
    assert built_by(graph.load_ratings, rated(["ed"], "sequel")) == {"trending"}
    assert len(searches) == 2, "a rating that came from elsewhere must count too"
    assert graph.value(KEPT) == 1
    graph.delete_user("ann")
    assert graph.value(KEPT) == 0

    described = pd.DataFrame({"movieId": ["sequel"], "title": ["The Sequel"]})
    assert "items" in built_by(graph.load_ratings, rated(["flo"], "sequel"), movies=described)
    assert "items" in built_by(graph.load_ratings, rated([f"new {n}" for n in range(70)], "sequel"))

"""Building on someone else's graph, shaped like Neo4j's recommendations example."""

import pytest

from graphrec import Graph
from tests.graph.test_contract import assert_same_as_batch
from tests.made_up import two_tastes
from tests.servers import run

THEIR_GRAPH = """
CREATE (drama:Genre {name: 'Drama'}), (lana:Person:Director {name: ' Lana Wachowski'})
WITH drama, lana UNWIND range(0, 39) AS number
CREATE (movie:Movie {movieId: toString(number), title: 'Film ' + number, year: 1990, popularity: 'high'})
CREATE (movie)-[:IN_GENRE]->(drama)
WITH DISTINCT lana
MATCH (matrix:Movie {movieId: '0'}), (bound:Movie {movieId: '1'}), (other:Movie {movieId: '2'})
SET matrix += {title: 'Matrix, The', year: 1999, imdbId: '0133093', plot: 'A hacker fights machines.'},
    other.plot = 'Machines hunt a hacker.'
CREATE (lana)-[:DIRECTED]->(matrix), (lana)-[:DIRECTED]->(bound), (matrix)-[:RESEMBLES {score: 9}]->(other),
       (:Person:Actor {name: 'Keanu Reeves'})-[:ACTED_IN {role: 'Neo'}]->(matrix)
WITH count(*) AS done UNWIND $ratings AS rating
MERGE (user:User {userId: rating[0]}) SET user.degree = 'PhD'
WITH user, rating MATCH (movie:Movie {movieId: rating[1]})
CREATE (user)-[:RATED {rating: rating[2], timestamp: rating[3]}]->(movie)
WITH count(*) AS done MATCH (one:User {userId: '1'}), (two:User {userId: '2'})
CREATE (one)-[:SIMILAR_TO {score: 99.0}]->(two), (one)-[:MEMBER_OF]->(:Community {name: 'Staff'})
"""


@pytest.fixture
def theirs(bare, tmp_path, monkeypatch):
    """User 1 rated Film 3 three times, last with 2 stars."""
    made_up = two_tastes(users=60)
    stars = made_up.stars.tocoo()
    ratings = [
        [str(user), str(movie), float(value), int(time)]
        for user, movie, value, time in zip(stars.row, stars.col, stars.data, made_up.times, strict=True)
    ]
    ratings += [["1", "3", 2, 5000], ["1", "3", 5.0, 4000]]
    bare.query(THEIR_GRAPH, {"ratings": ratings}, write=True)
    for name, value in (bare.environment() | {"GRAPHREC_HOME": str(tmp_path / "home")}).items():
        monkeypatch.setenv(name, value)
    return bare


def snapshot(graph):
    """By element id, so that even a deleted and recreated edge would show."""
    rows = graph.query(
        """MATCH (node) RETURN elementId(node) AS id, labels(node) AS kind, properties(node) AS values
        UNION ALL
        MATCH ()-[edge]->() RETURN elementId(edge) AS id, [type(edge)] AS kind, properties(edge) AS values"""
    )
    return {id: (kind, values) for id, kind, values in rows.to_numpy().tolist()}


def test_everything_of_theirs_is_unchanged_and_reset_removes_only_ours(theirs, tmp_path):
    before = snapshot(theirs)
    export = tmp_path / "ratings.csv"
    export.write_text(
        "Date,Name,Year,Letterboxd URI,Rating\n2020-01-01,The Matrix,1999,x,5\n2020-01-01,Film 3,1990,y,4\n"
    )
    assert "--adopt" in run("load history", export, fails=True).stderr
    assert "loads no data set" in run("--adopt load ratings", export, fails=True).stderr
    assert snapshot(theirs) == before

    run("--adopt build")
    for line in ("communities --k 4", "build content", "sna", "rate --user 1 'Film 3' --want"):
        run(line)
    for user in ("me", "1"):
        run("load history", export, "--user", user)
    run("rate --user me 'the matrix' --remove")
    with Graph() as graph:
        similar = graph.similar("the matrix", by="content", n=2)
        assert set(similar["because"].str.partition(";")[0]) == {
            "same director: Lana Wachowski",
            "both plots mention: hacker, machines",
        }
        assert graph.movie("matrix")["cast"] == ["Keanu Reeves"]
        history = graph.history("1")
        assert history["rating"][(history["movieId"] == "3") & (history["kind"] == "rated")].tolist() == [2]
        for method in ("items", "content", "neighbours", "community", "popular"):
            assert_same_as_batch(graph, ["1", "3", "5", "7", "me"], method=method, n=40)
        assert max(score for *_, score in graph.similarity_graph().edges(data="score")) <= 1

    after = snapshot(theirs)
    for id, (kind, values) in before.items():
        assert after[id][0] == kind and after[id][1].items() >= values.items()
    run("db reset --yes")
    assert snapshot(theirs) == before
    assert theirs.query("SHOW INDEXES WHERE type <> 'LOOKUP'").empty

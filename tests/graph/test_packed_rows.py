"""The default method sums a packed copy of its edges. The edges themselves must give the same lists."""

ASKED = [
    {"user": user, **options}
    for user in ("1", "2", "3")
    for options in ({"n": 1}, {}, {"n": 200}, {"recent": True}, {"obscurity": 0.5}, {"genres": "drama"})
] + [{"like": "id:10", "dislike": "id:11"}]


def test_a_row_holds_exactly_its_movies_edges(town):
    edges = town.query("MATCH (a)-[edge:SUGGESTS]->(b) RETURN a.movieId, b.movieId, edge.weight")
    packed = town.query(
        """MATCH (a)-[row:GRAPHREC_ROW]->() UNWIND range(0, size(row.targets) - 1) AS i
        MATCH (b)-[:GRAPHREC_ROW {graphrecBuild: row.graphrecBuild, number: row.targets[i]}]->()
        RETURN a.movieId, b.movieId, row.weights[i]"""
    )
    assert len(edges) > 1000
    assert sorted(packed.to_numpy().tolist()) == sorted(edges.to_numpy().tolist())


def test_a_build_without_rows_gives_the_same_lists(town):
    before = [town.recommend(**asked) for asked in ASKED]
    town.query("MATCH ()-[row:GRAPHREC_ROW]->() DELETE row", write=True)
    for asked, expected in zip(ASKED, before, strict=True):
        assert town.recommend(**asked).equals(expected), asked

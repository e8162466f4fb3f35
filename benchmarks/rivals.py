"""The usual ways of doing in Neo4j what graphrec does, as its manuals and guides give them."""

from pathlib import Path

from graphrec import Graph
from graphrec.server.home import Home
from graphrec_loader.dataset import Dataset

LOAD_CSV = """
LOAD CSV WITH HEADERS FROM 'file:///ratings.csv' AS row
CALL (row) {
  MERGE (user:User {userId: row.userId})
  MERGE (movie:Movie {movieId: row.movieId})
  MERGE (user)-[rated:RATED]->(movie)
  SET rated.rating = toFloat(row.rating), rated.timestamp = toInteger(row.timestamp)
} IN TRANSACTIONS OF 50000 ROWS"""

RECORD_PER_RATING = """
MATCH (user:User)-[rated:RATED]->(movie:Movie)
RETURN user.userId, movie.movieId, rated.rating, rated.timestamp"""

PEARSON_NEIGHBOURS = """
MATCH (me:User {userId: $userId})-[rated:RATED]->()
WITH me, avg(rated.rating) AS myMean
MATCH (me)-[mine:RATED]->(:Movie)<-[theirs:RATED]-(other:User)
WITH me, myMean, other, collect([mine.rating, theirs.rating]) AS pairs WHERE size(pairs) > 10
MATCH (other)-[rated:RATED]->()
WITH me, myMean, other, pairs, avg(rated.rating) AS theirMean
UNWIND pairs AS pair
WITH me, other, sum((pair[0] - myMean) * (pair[1] - theirMean)) AS together,
     sqrt(sum((pair[0] - myMean) ^ 2) * sum((pair[1] - theirMean) ^ 2)) AS spread WHERE spread > 0
WITH me, other, together / spread AS pearson ORDER BY pearson DESC LIMIT 10
MATCH (other)-[rated:RATED]->(movie:Movie) WHERE NOT EXISTS { (me)-[:RATED]->(movie) }
RETURN movie.title, sum(pearson * rated.rating) AS score ORDER BY score DESC LIMIT 10"""


def prepare_load_csv(graph: Graph, home: Path, dataset: Dataset) -> None:
    """Everything that LOAD_CSV needs beforehand, so that none of it is timed."""
    folder = Home.at(home).neo4j / "import"
    folder.mkdir(parents=True, exist_ok=True)
    dataset.ratings.to_csv(folder / "ratings.csv", index=False)
    for label, key in (("User", "userId"), ("Movie", "movieId")):
        graph.query(f"CREATE CONSTRAINT FOR (n:{label}) REQUIRE n.{key} IS UNIQUE", write=True)

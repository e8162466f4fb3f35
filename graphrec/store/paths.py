"""The stepping stones between one person and one movie, strongest first. `explain.cypher` has the items'."""

from graphrec.store.database import Database, Row
from graphrec.store.state import Part


def through_resemblance(database: Database, part: Part, user_id: str, movie_id: str, n: int) -> list[Row]:
    return database.read(
        """MATCH (:User {userId: $userId})-[rated:RATED]->(liked:Movie)
                 -[edge:RESEMBLES {graphrecBuild: $build}]->(:Movie {movieId: $movieId})
        WITH liked, edge, coalesce(rated.rating, 5.0) AS stars WHERE stars >= 4
        RETURN liked.movieId AS id, liked.title AS name, stars, (stars - 2) / 3.0 * edge.score AS share
        ORDER BY share DESC, id LIMIT $n""",
        build=part.build,
        userId=user_id,
        movieId=movie_id,
        n=n,
    )


def through_neighbours(
    database: Database, part: Part, user_id: str, alike: dict[str, float], movie_id: str, n: int
) -> list[Row]:
    """`alike` holds the neighbours of someone who has none stored."""
    return database.read(
        """CALL () {
          MATCH (:User {userId: $userId})-[similar:SIMILAR_TO {graphrecBuild: $build}]->(neighbour)
          RETURN neighbour, similar.score AS weight
          UNION ALL
          UNWIND keys($alike) AS id MATCH (neighbour:User {userId: id}) RETURN neighbour, $alike[id] AS weight
        }
        MATCH (neighbour)-[rated:RATED]->(:Movie {movieId: $movieId})
        WITH neighbour, weight, coalesce(rated.rating, 5.0) AS stars WHERE stars >= 4 AND weight > 0
        RETURN neighbour.userId AS id, null AS name, stars, weight * (stars - $neutral) AS share
        ORDER BY share DESC, id LIMIT $n""",
        build=part.build,
        neutral=part.for_queries["neutralStars"],
        userId=user_id,
        alike=alike,
        movieId=movie_id,
        n=n,
    )


def through_communities(
    database: Database, part: Part, numbers: list[int], movie_id: str, n: int
) -> list[Row]:
    return database.read(
        """MATCH (community:Community {graphrecBuild: $build})-[favours:FAVOURS]->(:Movie {movieId: $movieId})
        WHERE community.community IN $numbers
        RETURN toString(community.community) AS id, community.label AS name, null AS stars,
               favours.score / size($numbers) AS share
        ORDER BY share DESC, community.community LIMIT $n""",
        build=part.build,
        numbers=numbers,
        movieId=movie_id,
        n=n,
    )

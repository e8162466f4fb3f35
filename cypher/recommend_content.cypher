// Movies that resemble those a user rated, by genres, tags, people and plot.
// :param {userId: '196', n: 10, options: {}}
// options: ratings ([{movieId, rating}], beside or in place of a user's), only, except, obscurity,
//          edges (by movieId, [{target, score, because}], in place of the stored ones)
MATCH (part:GraphrecPart {name: 'content'})
OPTIONAL MATCH (user:User {userId: $userId})
WITH part, user WHERE user IS NOT NULL OR $userId IS NULL
WITH part.build AS build, user,
     COLLECT { MATCH (user)-[:RATED|WATCHED|DISMISSED]->(seen) RETURN coalesce(seen.graphrecSameAs, seen.movieId) }
     + [given IN coalesce($options.ratings, []) | given.movieId] + coalesce($options.except, []) AS skip

// First hop: the ratings, where low ones count against a movie. Second hop: what those movies resemble.
CALL (build, user) {
  CALL (user) {
    MATCH (user)-[rated:RATED]->(source:Movie)
    WHERE $options.ratings IS NULL OR none(given IN $options.ratings WHERE given.movieId = source.movieId)
    RETURN source, max([coalesce(toIntegerOrNull(rated.timestamp), 0), coalesce(rated.rating, 5.0)])[1] AS stars
    UNION ALL
    UNWIND $options.ratings AS given
    MATCH (source:Movie {movieId: given.movieId})
    RETURN source, given.rating AS stars
  }
  CALL (build, source) {
    MATCH (source)-[edge:RESEMBLES {graphrecBuild: build}]->(movie) WHERE $options.edges IS NULL
    RETURN movie, edge
    UNION ALL
    UNWIND $options.edges[source.movieId] AS edge
    MATCH (movie:Movie {movieId: edge.target})
    RETURN movie, edge
  }
  WITH source, stars, movie, edge.because AS shared, (stars - 2) / 3.0 * edge.score AS share
  WITH movie, sum(share) AS personal, collect(CASE WHEN stars >= 4 THEN [source, share, shared] END) AS paths
  RETURN collect([movie, personal, paths]) AS reached, collect(CASE WHEN personal < 0 THEN movie END) AS sunk
}

// Of the movies that no path reaches, only the most popular can make the list.
CALL (reached, sunk, skip) {
  UNWIND reached AS row
  RETURN row[0] AS movie, row[1] AS personal, row[2] AS paths
  UNION ALL
  MATCH (movie:Movie)
  WHERE movie.graphrecPrior >= 0 AND NOT movie IN sunk AND NOT movie.movieId IN skip
    AND ($options.only IS NULL OR movie.movieId IN $options.only)
  RETURN movie, 0.0 AS personal, [] AS paths
  ORDER BY movie.graphrecPrior DESC, movie.movieId
  LIMIT toInteger($n)
}
WITH skip, movie, sum(personal) AS personal, head(collect(paths)) AS paths
WITH skip, movie, paths, movie.movieId AS movieId,
     (personal + 0.05 * movie.graphrecPrior) * (movie.graphrecPrior + 0.01) ^ -coalesce($options.obscurity, 0) AS score
WHERE score IS NOT NULL AND NOT movieId IN skip AND ($options.only IS NULL OR movieId IN $options.only)
WITH movie, movieId, paths, round(score * 1e6) / 1e6 AS score
ORDER BY score DESC, movieId
LIMIT toInteger($n)

WITH movie, movieId, score, head(COLLECT {
  UNWIND paths AS path
  WITH path[0] AS source, path[1] AS share, path[2] AS shared
  RETURN 'you liked ' + coalesce(source.title, 'movie ' + source.movieId) + ' (' + shared + ')'
  ORDER BY share DESC, source.movieId LIMIT 1
}) AS reason
RETURN movieId, movie.title AS title, movie.year AS year, score, coalesce(reason, 'popular') AS because
ORDER BY score DESC, movieId

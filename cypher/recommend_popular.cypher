// The most liked movies that a user has not seen.
// :param {userId: '196', n: 10, options: {}}
// options: only, except, obscurity
OPTIONAL MATCH (user:User {userId: $userId})
WITH user WHERE user IS NOT NULL OR $userId IS NULL
WITH COLLECT { MATCH (user)-[:RATED|WATCHED|DISMISSED]->(seen) RETURN coalesce(seen.graphrecSameAs, seen.movieId) }
     + coalesce($options.except, []) AS skip
CALL (skip) {
  MATCH (movie:Movie)
  WHERE movie.graphrecPrior >= 0 AND NOT movie.movieId IN skip
    AND ($options.only IS NULL OR movie.movieId IN $options.only)
  RETURN movie
  ORDER BY movie.graphrecPrior DESC, movie.movieId
  LIMIT toInteger($n)
}
RETURN movie.movieId AS movieId, movie.title AS title, movie.year AS year,
       round(movie.graphrecPrior * (movie.graphrecPrior + 0.01) ^ -coalesce($options.obscurity, 0) * 1e6) / 1e6 AS score,
       'popular' AS because
ORDER BY score DESC, movieId

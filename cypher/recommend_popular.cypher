// The most liked movies that a user has not seen.
// :param {userId: '196', n: 10, options: {}}
// options: only, except, obscurity
OPTIONAL MATCH (user:User {userId: $userId})
WITH user WHERE user IS NOT NULL OR $userId IS NULL
WITH COLLECT { MATCH (user)-[:RATED|WATCHED|DISMISSED]->(movie) RETURN coalesce(movie.graphrecSameAs, movie.movieId) }
     + coalesce($options.except, []) AS seen
CALL (seen) {  // The prior is a movie's likes over the most likes of any movie.
  MATCH (movie:Movie) WHERE movie.graphrecPrior >= 0 AND NOT movie.movieId IN seen
    AND ($options.only IS NULL OR movie.movieId IN $options.only)
  RETURN movie, movie.graphrecPrior AS prior ORDER BY prior DESC, movie.movieId LIMIT toInteger($n)
}
RETURN movie.movieId AS movieId, movie.title AS title, movie.year AS year,
       round(prior * (prior + 0.01) ^ -coalesce($options.obscurity, 0) * 1e6) / 1e6 AS score,
       movie.graphrecStanding AS because, [] AS paths
ORDER BY score DESC, movieId

// What is rising now, among the movies that a user has not seen. In an archive, that is what is most liked.
// :param {userId: '196', n: 10, options: {}}
// options: only, except, obscurity
OPTIONAL MATCH (user:User {userId: $userId})
WITH user WHERE user IS NOT NULL OR $userId IS NULL
WITH COLLECT { MATCH (user)-[:RATED|WATCHED|DISMISSED]->(movie) RETURN coalesce(movie.graphrecSameAs, movie.movieId) }
     + coalesce($options.except, []) AS seen
CALL (seen) {  // A movie's trend runs from 0 to 1. `graphrec build trending` renews it.
  MATCH (movie:Movie) WHERE movie.graphrecTrend >= 0 AND NOT movie.movieId IN seen
    AND ($options.only IS NULL OR movie.movieId IN $options.only)
  RETURN movie, movie.graphrecTrend AS trend ORDER BY trend DESC, movie.movieId LIMIT toInteger($n)
}
RETURN movie.movieId AS movieId, movie.title AS title, movie.year AS year,
       round(trend * (trend + 0.01) ^ -coalesce($options.obscurity, 0) * 1e6) / 1e6 AS score,
       CASE WHEN movie.graphrecTrending THEN 'trending' ELSE movie.graphrecStanding END AS because, [] AS paths
ORDER BY score DESC, movieId

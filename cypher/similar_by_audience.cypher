// The movies that a movie's audience also likes.
// :param {movieId: '50', n: 10, options: {}}
// options: only, except
MATCH (part:GraphrecPart {name: 'items'})
MATCH (source:Movie {movieId: $movieId})-[edge:SUGGESTS {graphrecBuild: part.build}]->(movie)
WHERE edge.weight > 0 AND edge.byContent IS NULL AND movie.graphrecPrior IS NOT NULL
  AND NOT movie.movieId IN coalesce($options.except, []) AND ($options.only IS NULL OR movie.movieId IN $options.only)
RETURN movie.movieId AS movieId, movie.title AS title, movie.year AS year,
       round(edge.weight * 1e6) / 1e6 AS score, 'liked by the same people' AS because
ORDER BY score DESC, movieId
LIMIT toInteger($n)

// The movies that most resemble a movie, with what they share.
// :param {movieId: '50', n: 10}
MATCH (part:GraphrecPart {name: 'content'})
MATCH (:Movie {movieId: $movieId})-[edge:RESEMBLES {graphrecBuild: part.build}]->(movie)
WHERE movie.graphrecPrior IS NOT NULL
RETURN movie.movieId AS movieId, movie.title AS title, movie.year AS year, edge.score AS score, edge.because AS because
ORDER BY score DESC, movieId
LIMIT toInteger($n)

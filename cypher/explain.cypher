// The paths from a user's liked movies to a recommended one, strongest first. Browser draws them.
// :param {userId: '196', movieId: '50', n: 10}
MATCH (part:GraphrecPart {name: 'items'})
MATCH path = (:User {userId: $userId})-[rated:RATED]->(liked:Movie)
             -[edge:SUGGESTS {graphrecBuild: part.build}]->(:Movie {movieId: $movieId})
// An adopted graph may hold a rating twice. The later one counts.
WITH path, liked, coalesce(rated.rating, 5.0) AS stars, edge.weight AS weight
ORDER BY coalesce(toIntegerOrNull(rated.timestamp), 0) DESC, stars DESC
WITH liked, weight, head(collect(path)) AS path, head(collect(stars)) AS stars
WHERE stars >= 4 AND weight > 0
RETURN path, liked.movieId AS movieId, liked.title AS title, stars, stars / 5.0 * weight AS share
ORDER BY share DESC, movieId
LIMIT toInteger($n)

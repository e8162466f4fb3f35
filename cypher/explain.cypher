// The paths from a user's liked movies to a recommended one, strongest first. Browser draws them.
// :param {userId: '196', movieId: '50', n: 10}
// They are the `paths` of recommend_items, which weighs the ratings in the same way.
MATCH (part:GraphrecPart {name: 'items'}), (user:User {userId: $userId})-[rated:RATED]->(liked:Movie)
WITH *, coalesce(rated.rating, 5.0) AS stars, coalesce(toIntegerOrNull(rated.timestamp), 0) AS time
ORDER BY time DESC, stars DESC
// Of two ratings of one movie, the later counts.
WITH part, user, liked, head(collect(rated)) AS rated, head(collect(stars)) AS stars, max(time) AS time
WITH *, CASE WHEN stars < 10 / 3.0 THEN (stars - 2) / 2.0 ELSE stars / 5.0 END AS weight
ORDER BY abs(weight) DESC, time DESC, liked.movieId LIMIT 500
MATCH path = (user)-[rated]->(liked)-[edge:SUGGESTS {graphrecBuild: part.build}]->(:Movie {movieId: $movieId})
WHERE stars >= 4 AND edge.weight > 0
RETURN path, liked.movieId AS movieId, liked.title AS title, stars, weight * edge.weight AS share
ORDER BY share DESC, movieId
LIMIT toInteger($n)

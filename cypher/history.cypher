// What a user rated, watched, saved and dismissed, newest first.
// :param {userId: '196'}
MATCH (:User {userId: $userId})-[edge:RATED|WATCHED|WANTS|DISMISSED]->(movie:Movie)
RETURN movie.movieId AS movieId, movie.title AS title, movie.year AS year, toLower(type(edge)) AS kind,
       CASE WHEN edge:RATED THEN coalesce(edge.rating, 5.0) END AS rating, toIntegerOrNull(edge.timestamp) AS timestamp
ORDER BY coalesce(timestamp, 0) DESC, movieId, kind

// What a user rated, watched, saved and dismissed, newest first.
// :param {userId: '196'}
MATCH (:User {userId: $userId})-[edge:RATED|WATCHED|WANTS|DISMISSED]->(movie:Movie)
// An adopted graph may hold a rating twice. The later one counts.
// A rating that was inferred from viewing is shown as what it is.
WITH movie, CASE WHEN edge.inferred = true THEN 'watched' ELSE toLower(type(edge)) END AS kind,
     max([coalesce(toIntegerOrNull(edge.timestamp), 0), coalesce(edge.rating, 5.0)]) AS latest
RETURN movie.movieId AS movieId, movie.title AS title, movie.year AS year, kind,
       CASE kind WHEN 'rated' THEN latest[1] END AS rating, nullIf(latest[0], 0) AS timestamp
ORDER BY coalesce(timestamp, 0) DESC, movieId, kind

// The paths from a user's liked movies to a recommended one, strongest first. Browser draws them.
// :param {userId: '196', movieId: '50', n: 10}
// They are the `paths` of recommend_items, which weighs the ratings in the same way.
MATCH (part:GraphrecPart {name: 'items'}), (blend:GraphrecPart {name: 'trending'}), (user:User {userId: $userId})
CALL (user) {  // The history. Of two ratings of one movie, the later counts.
  MATCH (user)-[rated:RATED]->(movie:Movie)
  WITH movie, max([coalesce(toIntegerOrNull(rated.timestamp), 0), coalesce(rated.rating, 5.0), rated]) AS latest
  RETURN collect({movie: movie, time: latest[0], stars: latest[1], rated: latest[2]}) AS history
}
CALL (blend, history) {  // For a live audience, each path counts times the movie's trend, and a leader's affinity.
  MATCH (movie:Movie {movieId: $movieId}) WITH movie, coalesce(movie.graphrecTrend, 0) AS trend
  WITH *, [i IN range(0, 13) | reduce(sum = 0.0, rating IN history
       | sum + sign(rating.stars - 2) * coalesce(rating.movie.graphrecProfile[i], 0)) / (size(history) + 8)] AS profile
  RETURN CASE WHEN NOT blend.live THEN 1 WHEN trend <= blend.leadingTrend THEN trend
    ELSE trend * exp(reduce(sum = 0.0, i IN range(0, 13) | sum + profile[i] * movie.graphrecProfile[i])) END AS lift
}
UNWIND history AS rating
WITH *, rating.movie AS liked, rating.rated AS rated, rating.stars AS stars,
  CASE WHEN blend.live THEN (1 + size([other IN history WHERE other.time > rating.time]) / 3.0) ^ -0.75 END AS recency
WITH *, CASE WHEN stars < 10 / 3.0 THEN (stars - 2) / 2.0 ELSE stars / 5.0 END * CASE WHEN blend.live
     THEN (blend.taste / sqrt(size(history)) + blend.latest * recency) / part.mix ELSE 1 END AS weight
ORDER BY abs(weight) DESC, rating.time DESC, liked.movieId
WITH user, part, lift, collect({liked: liked, rated: rated, stars: stars, weight: weight})[..500] AS weightiest
UNWIND weightiest AS rating
WITH *, rating.liked AS liked, rating.rated AS rated, rating.stars AS stars, rating.weight AS weight
MATCH path = (user)-[rated]->(liked)-[edge:SUGGESTS {graphrecBuild: part.build}]->(:Movie {movieId: $movieId})
WHERE stars >= 4 AND edge.weight > 0
RETURN path, liked.movieId AS movieId, liked.title AS title, stars,
       weight * edge.weight * lift AS share, edge.people AS people
ORDER BY share DESC, movieId
LIMIT toInteger($n)

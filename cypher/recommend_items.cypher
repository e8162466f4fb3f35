// The best movies for a user, from what they rated, each with its reason.
// :param {userId: '196', n: 10, options: {}}
// options: ratings ([{movieId, rating}], beside or in place of a user's), recent, only, except, obscurity,
//          unrated (ids of movies that nobody has rated, to be reached by content)
MATCH (part:GraphrecPart {name: 'items'})
OPTIONAL MATCH (user:User {userId: $userId})
WITH part, user WHERE user IS NOT NULL OR $userId IS NULL
WITH part, user, COLLECT {
  MATCH (user)-[rated:RATED]->(movie:Movie)
  WHERE $options.ratings IS NULL OR none(given IN $options.ratings WHERE given.movieId = movie.movieId)
  // An adopted graph may hold a rating twice. The later one counts.
  WITH movie, max([coalesce(toIntegerOrNull(rated.timestamp), 0), coalesce(rated.rating, 5.0)]) AS latest
  RETURN {movie: movie, stars: latest[1], time: latest[0]} AS rating
  UNION ALL
  UNWIND $options.ratings AS given
  MATCH (movie:Movie {movieId: given.movieId})
  RETURN {movie: movie, stars: given.rating, time: coalesce(given.timestamp, 0)} AS rating
} AS history
WITH part.build AS build, part.mix / sqrt(CASE size(history) WHEN 0 THEN 1 ELSE size(history) END) AS mix, history,
     user, head(COLLECT { MATCH (content:GraphrecPart {name: 'content'}) RETURN content.build }) AS contentBuild,
     [rating IN history | coalesce(rating.movie.graphrecSameAs, rating.movie.movieId)]
     + COLLECT { MATCH (user)-[:WATCHED|DISMISSED]->(seen) RETURN coalesce(seen.graphrecSameAs, seen.movieId) }
     + coalesce($options.except, []) AS skip

// First hop: the weightiest ratings.
CALL (contentBuild, mix, user, history) {
  WITH COLLECT { UNWIND history AS rating RETURN rating ORDER BY rating.time DESC } AS newestFirst
  UNWIND range(0, size(newestFirst) - 1) AS place
  WITH newestFirst[place].time AS time, min(place) AS age, collect(newestFirst[place]) AS ratings
  UNWIND ratings AS rating
  WITH rating, CASE WHEN rating.stars < 10 / 3.0 THEN (rating.stars - 2) / 2.0 ELSE rating.stars / 5.0 END
               * CASE WHEN $options.recent THEN (1 + age / 3.0) ^ -0.75 ELSE 1 END AS weight
  ORDER BY abs(weight) DESC, rating.time DESC, rating.movie.movieId
  LIMIT 500
  WITH rating.movie AS source, weight, rating.stars >= 4 AS liked
  WITH source, weight, liked, CASE WHEN contentBuild IS NULL OR COUNT { (source)<-[:RATED]-() } > 9 THEN false
         ELSE NOT EXISTS { (source)<-[:RATED]-(other) WHERE user IS NULL OR other <> user } END AS alone
  RETURN collect(CASE WHEN NOT alone THEN [source, weight, liked] END) AS byAudience,
         collect(CASE WHEN alone THEN [source, weight, liked] END) AS byContent
}

// Second hop: what those movies suggest or, where nobody else has rated one, what it resembles.
CALL (build, byAudience) {
  UNWIND byAudience AS hop
  WITH hop[0] AS source, hop[1] AS weight, hop[2] AS liked
  MATCH (source)-[edge:SUGGESTS {graphrecBuild: build}]->(movie)
  WITH source, liked, movie, weight * edge.weight AS share
  WITH movie, sum(share) AS personal, collect(CASE WHEN liked AND share > 0 THEN [source, share] END) AS paths
  RETURN collect([movie, personal, paths]) AS reached, collect(CASE WHEN personal < 0 THEN movie END) AS sunk
}
CALL (contentBuild, mix, byAudience, byContent) {
  CALL (contentBuild, byAudience, byContent) {
    UNWIND byContent AS hop
    WITH hop, hop[0] AS source
    MATCH (source)-[edge:RESEMBLES {graphrecBuild: contentBuild}]->(movie)
    RETURN hop, edge, movie
    UNION ALL
    UNWIND CASE WHEN $options.unrated IS NOT NULL THEN byAudience END AS hop
    WITH hop, hop[0] AS source
    MATCH (source)<-[edge:RESEMBLES {graphrecBuild: contentBuild}]-(movie) WHERE movie.movieId IN $options.unrated
    RETURN hop, edge, movie
  }
  WITH movie, hop[0] AS source, 10 * mix * hop[1] * edge.score AS share, hop[2] AS liked
  RETURN collect([movie, share, CASE WHEN liked THEN [[source, share, ' (by content)']] END]) AS resembled,
         collect(CASE WHEN share < 0 THEN movie END) AS alsoSunk
}
WITH mix, skip, reached + resembled AS reached, sunk + alsoSunk AS sunk

// Of the movies that no path reaches, only the most popular can make the list.
CALL (reached, sunk, skip) {
  UNWIND reached AS row
  RETURN row[0] AS movie, row[1] AS personal, row[2] AS paths
  UNION ALL
  MATCH (movie:Movie)
  WHERE movie.graphrecPrior >= 0 AND NOT movie IN sunk AND NOT movie.movieId IN skip
    AND ($options.only IS NULL OR movie.movieId IN $options.only)
  RETURN movie, 0.0 AS personal, [] AS paths
  ORDER BY movie.graphrecPrior DESC, movie.movieId
  LIMIT toInteger($n)
}
WITH mix, skip, movie, sum(personal) AS personal, collect(paths) AS paths
WITH skip, movie, paths, movie.movieId AS movieId,
     (personal + mix * movie.graphrecPrior) * (movie.graphrecPrior + 0.01) ^ -coalesce($options.obscurity, 0) AS score
WHERE score IS NOT NULL AND NOT movieId IN skip AND ($options.only IS NULL OR movieId IN $options.only)
WITH movie, movieId, paths, round(score * 1e6) / 1e6 AS score
ORDER BY score DESC, movieId
LIMIT toInteger($n)

WITH movie, movieId, score, COLLECT {
  UNWIND paths AS some
  UNWIND some AS path
  WITH path[0] AS source, path[1] AS share, coalesce(path[2], '') AS how
  RETURN coalesce(source.title, 'movie ' + source.movieId) + how ORDER BY share DESC, source.movieId LIMIT 3
} AS liked
RETURN movieId, movie.title AS title, movie.year AS year, score,
       coalesce('you liked ' + reduce(text = head(liked), name IN tail(liked) | text + ', ' + name), 'popular') AS because
ORDER BY score DESC, movieId

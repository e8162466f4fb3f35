// The best movies for a user, from what they rated and, for a live audience, what is trending. Each has its reason.
// :param {userId: '196', n: 10, options: {}}
// options: ratings ([{movieId, rating}]), recent, only, except, obscurity, withSeen, paths
MATCH (part:GraphrecPart {name: 'items'}), (blend:GraphrecPart {name: 'trending'})
OPTIONAL MATCH (user:User {userId: $userId}) WITH * WHERE user IS NOT NULL OR $userId IS NULL
CALL (user) {  // The history. Given ratings are the newest, and of two for one movie the later counts.
  UNWIND COLLECT { MATCH (user)-[rated:RATED]->(movie) RETURN rated {.*, movieId: movie.movieId} }
         + [given IN coalesce($options.ratings, []) | given {.*, timestamp: timestamp()}] AS rating
  MATCH (movie:Movie {movieId: rating.movieId})
  WITH movie, max([coalesce(toIntegerOrNull(rating.timestamp), 0), coalesce(rating.rating, 5.0), rating]) AS latest
  RETURN collect({movie: movie, time: latest[0], stars: latest[1], inferred: latest[2].inferred}) AS history
}
WITH *, blend.live AND $options.ratings IS NULL AND NOT coalesce($options.recent, false) AS isLive,
     [movie IN [rating IN history | rating.movie] + COLLECT { MATCH (user)-[:WATCHED|DISMISSED]->(m) RETURN m }
      | coalesce(movie.graphrecSameAs, movie.movieId)] + coalesce($options.except, []) AS seen
CALL (part, blend, history, isLive) {  // The two hops: the 500 weightiest ratings, and what those movies suggest.
  UNWIND history AS rating
  WITH *, rating.movie AS source, rating.stars AS stars, part.build AS build, CASE WHEN isLive OR $options.recent
       THEN (1 + size([other IN history WHERE other.time > rating.time]) / 3.0) ^ -0.75 ELSE 1 END AS recency
  WITH *, CASE WHEN stars < 10 / 3.0 THEN (stars - 2) / 2.0 ELSE stars / 5.0 END * CASE WHEN isLive
       THEN (blend.taste / sqrt(size(history)) + blend.latest * recency) / part.mix ELSE recency END AS weight
  ORDER BY abs(weight) DESC, rating.time DESC, source.movieId LIMIT 500
  MATCH (source)-[edge:SUGGESTS {graphrecBuild: build}]->(movie)
  WITH movie, rating, stars >= 4 AS isLiked, edge, weight * edge.weight AS share
  WITH movie, sum(share) AS taste,
       collect(CASE WHEN isLiked AND share > 0 THEN {rating: rating, edge: edge, share: share} END) AS paths
  RETURN collect(movie) AS reached, collect({movie: movie, taste: taste, paths: paths}) AS sums
}
CALL (reached, sums, seen) {  // The prior: the trend or, in an archive, popularity. It ranks what no path reaches.
  UNWIND sums AS found RETURN found.movie AS movie, found.taste AS taste, found.paths AS paths
  UNION ALL MATCH (movie:Movie) WHERE movie.graphrecTrend >= 0 AND NOT movie IN reached
    AND NOT movie.movieId IN seen AND ($options.only IS NULL OR movie.movieId IN $options.only)
  RETURN movie, 0.0 AS taste, [] AS paths ORDER BY movie.graphrecTrend DESC, movie.movieId LIMIT toInteger($n)
}
WITH *, movie.movieId AS id, movie.graphrecTrend AS prior, coalesce($options.obscurity, 0) AS obscurity
WHERE prior >= 0 AND ($options.withSeen OR NOT id IN seen) AND ($options.only IS NULL OR id IN $options.only)
WITH *, CASE WHEN isLive THEN taste * prior ELSE taste END AS personal,
     CASE WHEN isLive THEN 1 WHEN history = [] THEN part.mix ELSE part.mix / sqrt(size(history)) END * prior AS general
WITH movie, paths, movie.graphrecTrending AND (paths = [] OR personal < general) AS isByTrend,
     round((personal + general) * (prior + 0.01) ^ -obscurity * 1e6) / 1e6 AS score
ORDER BY score DESC, id LIMIT toInteger($n)
// The reason: the three largest shares that come from liked movies, unless the trend gave most of the score.
WITH *, COLLECT { UNWIND paths AS path RETURN path ORDER BY path.share DESC, path.rating.movie.movieId } AS best
WITH *, CASE WHEN best[0].rating.inferred THEN 'you watched ' ELSE 'you liked ' END AS lead,
     [path IN best[..3] | coalesce(path.rating.movie.title, 'movie ' + path.rating.movie.movieId)
                          + CASE WHEN path.edge.byContent THEN ' (by content)' ELSE '' END] AS names
RETURN movie.movieId AS movieId, movie.title AS title, movie.year AS year, score,
       CASE WHEN isByTrend THEN 'trending' WHEN names = [] THEN movie.graphrecStanding
            ELSE lead + reduce(text = head(names), name IN tail(names) | text + ', ' + name) END AS because,
       best[..toInteger(coalesce($options.paths, 0))] AS paths ORDER BY score DESC, movieId

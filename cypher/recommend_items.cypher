// The best movies for a user, from what they rated, each with its reason.
// :param {userId: '196', n: 10, options: {}}
// options: ratings ([{movieId, rating}]), recent, only, except, obscurity, withSeen, paths
MATCH (part:GraphrecPart {name: 'items'}) OPTIONAL MATCH (user:User {userId: $userId})
WITH part, user WHERE user IS NOT NULL OR $userId IS NULL
CALL (user) {  // The history. Given ratings are the newest, and of two for one movie the later counts.
  UNWIND COLLECT { MATCH (user)-[rated:RATED]->(movie) RETURN rated {.*, movieId: movie.movieId} }
         + [given IN coalesce($options.ratings, []) | given {.*, timestamp: timestamp()}] AS rating
  MATCH (movie:Movie {movieId: rating.movieId})
  WITH movie, max([coalesce(toIntegerOrNull(rating.timestamp), 0), coalesce(rating.rating, 5.0)]) AS latest
  RETURN collect({movie: movie, time: latest[0], stars: latest[1]}) AS history, collect(movie) AS ratedMovies
}
WITH part, history, part.mix / sqrt(CASE history WHEN [] THEN 1 ELSE size(history) END) AS priorWeight,
     [movie IN ratedMovies + COLLECT { MATCH (user)-[:WATCHED|DISMISSED]->(marked) RETURN marked }
      | coalesce(movie.graphrecSameAs, movie.movieId)] + coalesce($options.except, []) AS seen
CALL (part, history) {  // The two hops: the 500 weightiest ratings, and what those movies suggest.
  UNWIND history AS rating
  WITH rating, rating.movie AS source, rating.stars AS stars, part.build AS build,
       CASE WHEN $options.recent THEN size([other IN history WHERE other.time > rating.time]) ELSE 0 END AS age
  WITH *, CASE WHEN stars < 10 / 3.0 THEN (stars - 2) / 2.0 ELSE stars / 5.0 END * (1 + age / 3.0) ^ -0.75 AS weight
  ORDER BY abs(weight) DESC, rating.time DESC, source.movieId LIMIT 500
  MATCH (source)-[edge:SUGGESTS {graphrecBuild: build}]->(movie)
  WITH movie, source, stars, edge, weight * edge.weight AS share
  WITH movie, sum(share) AS taste, collect(CASE WHEN stars >= 4 AND share > 0
                                           THEN {liked: source, stars: stars, edge: edge, share: share} END) AS paths
  RETURN collect(movie) AS reached, collect({movie: movie, taste: taste, paths: paths}) AS sums
}
CALL (reached, sums, seen) {  // The prior: popularity, from 0 to 1. It alone ranks what no path reaches.
  UNWIND sums AS found RETURN found.movie AS movie, found.taste AS taste, found.paths AS paths
  UNION ALL
  MATCH (movie:Movie) WHERE movie.graphrecPrior >= 0 AND NOT movie IN reached AND NOT movie.movieId IN seen
    AND ($options.only IS NULL OR movie.movieId IN $options.only)
  RETURN movie, 0.0 AS taste, [] AS paths ORDER BY movie.graphrecPrior DESC, movie.movieId LIMIT toInteger($n)
}
WITH *, movie.movieId AS id, movie.graphrecPrior AS prior, coalesce($options.obscurity, 0) AS obscurity
WHERE prior >= 0 AND ($options.withSeen OR NOT id IN seen) AND ($options.only IS NULL OR id IN $options.only)
WITH movie, paths, round((taste + priorWeight * prior) * (prior + 0.01) ^ -obscurity * 1e6) / 1e6 AS score
ORDER BY score DESC, id LIMIT toInteger($n)
WITH movie, score, COLLECT {  // The reasons: the paths from liked movies, largest share first.
  UNWIND paths AS path WITH path, path.liked AS liked, path.edge AS edge ORDER BY path.share DESC, liked.movieId
  RETURN {id: liked.movieId, name: coalesce(liked.title, 'movie ' + liked.movieId), stars: path.stars,
          share: path.share, people: edge.people, byContent: coalesce(edge.byContent, false)}
} AS paths
WITH *, [path IN paths[..3] | path.name + CASE WHEN path.byContent THEN ' (by content)' ELSE '' END] AS names
RETURN movie.movieId AS movieId, movie.title AS title, movie.year AS year, score,
       coalesce('you liked ' + reduce(text = head(names), name IN tail(names) | text + ', ' + name),
                movie.graphrecStanding) AS because, paths[..toInteger(coalesce($options.paths, 0))] AS paths
ORDER BY score DESC, movieId

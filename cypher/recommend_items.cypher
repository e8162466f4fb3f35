// The best movies for a user, from what they rated, each with its reason.
// :param {userId: '196', n: 10, options: {}}
// options: ratings ([{movieId, rating}], beside or in place of a user's), recent, only, except, obscurity,
//          unrated (ids of movies that nobody has rated, to be reached by content)
MATCH (part:GraphrecPart {name: 'items'})
OPTIONAL MATCH (user:User {userId: $userId})
WITH part, user WHERE user IS NOT NULL OR $userId IS NULL

// The history, newest first. An adopted graph may hold a rating twice, and then the later one counts.
CALL (user) {
  CALL (user) {
    MATCH (user)-[rated:RATED]->(movie:Movie)
    WHERE $options.ratings IS NULL OR none(given IN $options.ratings WHERE given.movieId = movie.movieId)
    RETURN movie, max([coalesce(toIntegerOrNull(rated.timestamp), 0), coalesce(rated.rating, 5.0)]) AS rating
    UNION ALL
    UNWIND $options.ratings AS given
    MATCH (movie:Movie {movieId: given.movieId})
    RETURN movie, [coalesce(given.timestamp, 0), given.rating] AS rating
  }
  WITH movie, rating[0] AS time, rating[1] AS stars, movie.movieId AS movieId ORDER BY time DESC, movieId
  RETURN collect(movie) AS movies, collect(time) AS times, collect(stars) AS stars,
         collect(coalesce(movie.graphrecSameAs, movieId)) AS ratedIds
}
WITH user, movies, times, stars, part.build AS build, -coalesce($options.obscurity, 0) AS power,
     part.mix / sqrt(CASE size(movies) WHEN 0 THEN 1 ELSE size(movies) END) AS mix,
     head(COLLECT { MATCH (content:GraphrecPart {name: 'content'}) RETURN content.build }) AS contentBuild,
     ratedIds + coalesce($options.except, [])
     + COLLECT { MATCH (user)-[:WATCHED|DISMISSED]->(seen) RETURN coalesce(seen.graphrecSameAs, seen.movieId) } AS skip

// First hop: the weightiest ratings, each as [movie, weight, liked]. One that nobody else has rated goes by content.
CALL (user, movies, times, stars, contentBuild) {
  UNWIND range(0, size(movies) - 1) AS place
  WITH CASE WHEN $options.recent THEN times[place] END AS time, min(place) AS age, collect(place) AS places
  UNWIND places AS place
  WITH place, CASE WHEN stars[place] < 10 / 3.0 THEN (stars[place] - 2) / 2.0 ELSE stars[place] / 5.0 END
              * (1 + age / 3.0) ^ -0.75 AS weight
  WHERE weight <> 0
  WITH movies[place] AS source, [movies[place], weight, stars[place] >= 4] AS hop ORDER BY abs(weight) DESC, place LIMIT 500
  WITH hop, CASE WHEN contentBuild IS NULL OR COUNT { (source)<-[:RATED]-() } > 9 THEN false
                 ELSE NOT EXISTS { (source)<-[:RATED]-(other) WHERE user IS NULL OR other <> user } END AS alone
  RETURN collect(CASE WHEN NOT alone THEN hop END) AS hops, collect(CASE WHEN alone THEN hop END) AS loneHops
}
CALL (contentBuild, mix, hops, loneHops) {
  CALL (contentBuild, hops, loneHops) {
    UNWIND loneHops AS hop
    WITH hop, hop[0] AS source
    MATCH (source)-[edge:RESEMBLES {graphrecBuild: contentBuild}]->(movie)
    RETURN hop, edge, movie
    UNION ALL
    UNWIND CASE WHEN $options.unrated IS NOT NULL THEN hops END AS hop
    WITH hop, hop[0] AS source
    MATCH (source)<-[edge:RESEMBLES {graphrecBuild: contentBuild}]-(movie) WHERE movie.movieId IN $options.unrated
    RETURN hop, edge, movie
  }
  RETURN collect({source: hop[0], liked: hop[2], movie: movie, share: 10 * mix * hop[1] * edge.score}) AS contentPaths
}

// Second hop: the sum over the paths to each movie, plus its prior.
CALL (build, mix, power, skip, hops, contentPaths) {
  CALL (build, hops, contentPaths) {
    UNWIND hops AS hop
    WITH hop[0] AS source, hop[1] AS weight
    MATCH (source)-[edge:SUGGESTS {graphrecBuild: build}]->(movie)
    RETURN movie, sum(weight * edge.weight) AS share
    UNION ALL
    UNWIND contentPaths AS path
    RETURN path.movie AS movie, path.share AS share
  }
  WITH movie, sum(share) AS personal
  WITH movie, personal, movie.graphrecPrior AS prior, movie.movieId AS movieId
  WHERE prior IS NOT NULL AND NOT movieId IN skip AND ($options.only IS NULL OR movieId IN $options.only)
  WITH movie, round((personal + mix * prior) * (prior + 0.01) ^ power * 1e6) / 1e6 AS score
  ORDER BY score DESC, movieId LIMIT toInteger($n)
  RETURN collect([movie, score]) AS best
}

// A movie that no path reaches has only its prior. Those are looked at only if the most popular could get in.
CALL (build, mix, power, skip, hops, contentPaths, best) {
  CALL (build, mix, power, skip, hops, contentPaths, best) {
    UNWIND best AS row
    RETURN row[0] AS movie, row[1] AS score
    UNION ALL
    WITH * WHERE size(best) < $n OR last(best)[1] <= mix * 1.01 ^ power + 1e-6
    CALL (build, hops) {
      UNWIND hops AS hop
      WITH hop[0] AS source
      MATCH (source)-[:SUGGESTS {graphrecBuild: build}]->(movie)
      RETURN collect(DISTINCT movie) AS suggested
    }
    WITH suggested + [path IN contentPaths | path.movie] AS reached
    CALL (skip, reached) {
      MATCH (movie:Movie)
      WHERE movie.graphrecPrior >= 0 AND NOT movie IN reached AND NOT movie.movieId IN skip
        AND ($options.only IS NULL OR movie.movieId IN $options.only)
      RETURN movie ORDER BY movie.graphrecPrior DESC, movie.movieId LIMIT toInteger($n)
    }
    RETURN movie, round(mix * movie.graphrecPrior * (movie.graphrecPrior + 0.01) ^ power * 1e6) / 1e6 AS score
  }
  WITH movie, score ORDER BY score DESC, movie.movieId LIMIT toInteger($n)
  RETURN collect(movie) AS listed, collect(score) AS scores
}

// The reasons. Walking the paths again for the listed movies costs less than keeping them all.
CALL (build, hops, contentPaths, listed, scores) {
  UNWIND [hop IN hops WHERE hop[2]] AS hop
  WITH hop[0] AS source, hop[1] AS weight
  MATCH (source)-[edge:SUGGESTS]->(movie) WHERE movie IN listed
  RETURN movie, null AS score, source, CASE edge.graphrecBuild WHEN build THEN weight * edge.weight END AS share, '' AS how
  UNION ALL
  UNWIND [path IN contentPaths WHERE path.liked AND path.movie IN listed] AS path
  RETURN path.movie AS movie, null AS score, path.source AS source, path.share AS share, ' (by content)' AS how
  UNION ALL
  UNWIND range(0, size(listed) - 1) AS place
  RETURN listed[place] AS movie, scores[place] AS score, null AS source, null AS share, null AS how
}
WITH movie, score, CASE WHEN share > 0 THEN [source, how] END AS path ORDER BY share DESC, source.movieId
WITH movie, max(score) AS score, collect(path)[..3] AS paths
WITH movie, score, [path IN paths | coalesce(path[0].title, 'movie ' + path[0].movieId) + path[1]] AS liked
RETURN movie.movieId AS movieId, movie.title AS title, movie.year AS year, score,
       coalesce('you liked ' + reduce(text = head(liked), name IN tail(liked) | text + ', ' + name), 'popular') AS because
ORDER BY score DESC, movieId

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

// First hop: the weightiest ratings. Each starts a fan of paths: [source, weight, liked, how, targets, their weights].
// A GRAPHREC_ROW holds a movie's SUGGESTS edges as two lists, and names each target by the number on its own row.
CALL (user, movies, times, stars, build, contentBuild) {
  UNWIND range(0, size(movies) - 1) AS place
  WITH CASE WHEN $options.recent THEN times[place] END AS time, min(place) AS age, collect(place) AS places
  UNWIND places AS place
  WITH place, CASE WHEN stars[place] < 10 / 3.0 THEN (stars[place] - 2) / 2.0 ELSE stars[place] / 5.0 END
              * (1 + age / 3.0) ^ -0.75 AS weight
  WHERE weight <> 0
  WITH movies[place] AS source, weight, stars[place] >= 4 AS liked ORDER BY abs(weight) DESC, place LIMIT 500
  WITH source, weight, liked,
       CASE WHEN contentBuild IS NULL OR COUNT { (source)<-[:RATED]-() } > 9 THEN false
            ELSE NOT EXISTS { (source)<-[:RATED]-(other) WHERE user IS NULL OR other <> user } END AS alone
  OPTIONAL MATCH (source)-[row:GRAPHREC_ROW {graphrecBuild: build}]->() WHERE NOT alone
  RETURN collect(CASE WHEN row IS NOT NULL THEN [source, weight, liked, '', row.targets, row.weights] END) AS packed,
         collect(CASE WHEN row IS NULL OR $options.unrated IS NOT NULL THEN [source, weight, liked, alone, row] END) AS others
}
// These fans have movies as targets: those of a build without rows, and, where nobody else has rated one end, content's.
CALL (build, contentBuild, mix, others) {
  UNWIND others AS hop
  CALL (build, contentBuild, mix, hop) {
    UNWIND CASE WHEN NOT hop[3] AND hop[4] IS NULL THEN hop[0] END AS source
    MATCH (source)-[edge:SUGGESTS {graphrecBuild: build}]->(movie)
    RETURN '' AS how, collect(movie) AS targets, collect(edge.weight) AS weights
    UNION ALL
    WITH hop[0] AS source, hop[3] AS alone WHERE alone OR $options.unrated IS NOT NULL
    MATCH (source)-[edge:RESEMBLES {graphrecBuild: contentBuild}]-(movie)
    WHERE alone = (startNode(edge) = source) AND (alone OR movie.movieId IN $options.unrated)
    RETURN ' (by content)' AS how, collect(movie) AS targets, collect(10 * mix * edge.score) AS weights
  }
  RETURN collect(CASE WHEN targets <> [] THEN hop[..3] + [how, targets, weights] END) AS walked
}

// Second hop: the sum over the paths to each target, largest first.
CALL (packed, walked) {
  UNWIND packed + walked AS fan
  WITH fan[1] AS weight, fan[4] AS targets, fan[5] AS weights
  UNWIND range(0, size(targets) - 1) AS i
  WITH targets[i] AS target, sum(weight * weights[i]) AS share ORDER BY share DESC
  RETURN collect(target) AS reached, collect(share) AS shares
}
// A prior adds at most `mix`, so a target that is further than that below the nth need not be looked up.
CALL (build, mix, power, skip, walked, reached, shares) {
  UNWIND CASE WHEN power = 0 AND walked = [] THEN range(0, size(reached) - 1) END AS place
  MATCH (movie)-[:GRAPHREC_ROW {graphrecBuild: build, number: reached[place]}]->()
  WHERE movie.graphrecPrior IS NOT NULL AND NOT movie.movieId IN skip
    AND ($options.only IS NULL OR movie.movieId IN $options.only)
  WITH place LIMIT toInteger($n)
  WITH count(*) < $n AS tooFew, min(shares[place]) AS nth
  RETURN size([share IN shares WHERE tooFew OR share + mix + 2e-6 >= nth]) AS contenders
}
CALL (build, mix, power, skip, reached, shares, contenders) {
  UNWIND range(0, contenders - 1) AS place
  OPTIONAL MATCH (numbered)-[:GRAPHREC_ROW {graphrecBuild: build, number: toIntegerOrNull(reached[place])}]->()
  WITH CASE WHEN reached[place] IS :: NODE THEN reached[place] ELSE numbered END AS movie, sum(shares[place]) AS personal
  WITH movie, personal, movie.graphrecPrior AS prior, movie.movieId AS movieId
  WHERE prior IS NOT NULL AND NOT movieId IN skip AND ($options.only IS NULL OR movieId IN $options.only)
  WITH movie, round((personal + mix * prior) * (prior + 0.01) ^ power * 1e6) / 1e6 AS score
  ORDER BY score DESC, movieId LIMIT toInteger($n)
  RETURN collect([movie, score]) AS best
}

// A movie that no path reaches has only its prior. Those are looked at only if the most popular could get in.
CALL (build, mix, power, skip, reached, best) {
  CALL (build, mix, power, skip, reached, best) {
    UNWIND best AS entry
    RETURN entry[0] AS movie, entry[1] AS score
    UNION ALL
    WITH * WHERE size(best) < $n OR last(best)[1] <= mix * 1.01 ^ power + 1e-6
    CALL (build, skip, reached) {
      MATCH (movie:Movie)
      WHERE movie.graphrecPrior >= 0 AND NOT movie.movieId IN skip AND ($options.only IS NULL OR movie.movieId IN $options.only)
        AND NOT movie IN reached
        AND NOT EXISTS { (movie)-[row:GRAPHREC_ROW {graphrecBuild: build}]->() WHERE row.number + 0 IN reached }
      RETURN movie ORDER BY movie.graphrecPrior DESC, movie.movieId LIMIT toInteger($n)
    }
    RETURN movie, round(mix * movie.graphrecPrior * (movie.graphrecPrior + 0.01) ^ power * 1e6) / 1e6 AS score
  }
  WITH movie, score ORDER BY score DESC, movie.movieId LIMIT toInteger($n)
  OPTIONAL MATCH (movie)-[row:GRAPHREC_ROW {graphrecBuild: build}]->()
  // Neo4j searches a list of under 128 items one by one, and a longer one by hash.
  RETURN collect([movie, score]) AS listed, collect(movie) + collect(row.number) + range(-128, -1) AS wanted
}

// The reasons: each listed movie's largest shares from liked movies.
CALL (build, packed, walked, listed, wanted) {
  UNWIND [fan IN packed + walked WHERE fan[2]] AS fan
  WITH fan, fan[4] AS targets
  UNWIND [i IN range(0, size(targets) - 1) WHERE targets[i] IN wanted] AS i
  WITH targets[i] AS target, collect([fan[0], fan[3], fan[1] * fan[5][i]]) AS paths
  OPTIONAL MATCH (numbered)-[:GRAPHREC_ROW {graphrecBuild: build, number: toIntegerOrNull(target)}]->()
  UNWIND paths AS path
  RETURN coalesce(numbered, target) AS movie, null AS score, path
  UNION ALL
  UNWIND listed AS entry
  RETURN entry[0] AS movie, entry[1] AS score, null AS path
}
WITH movie, score, path ORDER BY path[2] DESC, path[0].movieId
WITH movie, max(score) AS score, collect(CASE WHEN path[2] > 0 THEN path END)[..3] AS paths
WITH movie, score, [path IN paths | coalesce(path[0].title, 'movie ' + path[0].movieId) + path[1]] AS liked
RETURN movie.movieId AS movieId, movie.title AS title, movie.year AS year, score,
       coalesce('you liked ' + reduce(text = head(liked), name IN tail(liked) | text + ', ' + name), 'popular') AS because
ORDER BY score DESC, movieId

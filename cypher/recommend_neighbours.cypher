// Movies that the most similar users rated highly and the user has not seen.
// :param {userId: '196', n: 10, options: {}}
// options: alike ([{userId, score}], in place of the stored neighbours), skipLowGenres,
//   ratings ([{movieId, rating}], on top of the user's own, for skipLowGenres), only, except, obscurity
MATCH (part:GraphrecPart {name: 'similarity'})
OPTIONAL MATCH (user:User {userId: $userId})
WITH part, user WHERE user IS NOT NULL OR $userId IS NULL
WITH part.build AS build, part.mix AS mix, part.neutralStars AS neutralStars, user,
     COLLECT { MATCH (user)-[:RATED|WATCHED|DISMISSED]->(seen) RETURN coalesce(seen.graphrecSameAs, seen.movieId) }
     + coalesce($options.except, []) AS skip

// A genre is low if three or more of the user's ratings in it have a mean under 3 stars.
WITH build, mix, neutralStars, user, skip, COLLECT {
  CALL (user) {
    MATCH (user)-[rated:RATED]->(movie)
    WHERE $options.skipLowGenres AND NOT movie.movieId IN [given IN coalesce($options.ratings, []) | given.movieId]
    RETURN movie, coalesce(rated.rating, 5.0) AS stars
    UNION ALL
    UNWIND CASE WHEN $options.skipLowGenres THEN $options.ratings END AS given
    MATCH (movie:Movie {movieId: given.movieId})
    RETURN movie, given.rating AS stars
  }
  MATCH (movie)-[:IN_GENRE]->(genre:Genre)
  WITH genre, count(*) AS ratings, sum(stars) AS total WHERE ratings >= 3 AND total < 3 * ratings
  MATCH (genre)<-[:IN_GENRE]-(other:Movie)
  RETURN DISTINCT other.movieId
} AS low
WITH build, mix, neutralStars, user, skip + low AS skip

// First hop: the similar users. Second hop: their ratings, where low ones count against a movie.
CALL (build, neutralStars, user) {
  CALL (build, user) {
    MATCH (user)-[similar:SIMILAR_TO {graphrecBuild: build}]->(neighbour) WHERE $options.alike IS NULL
    RETURN neighbour, similar.score AS weight
    UNION ALL
    UNWIND $options.alike AS alike
    MATCH (neighbour:User {userId: alike.userId})
    RETURN neighbour, alike.score AS weight
  }
  // An adopted graph may hold a rating twice. The later one counts.
  WITH neighbour, weight, EXISTS { (:Graphrec {adopted: true}) } AS adopted
  CALL (neighbour, adopted) {
    WITH * WHERE NOT adopted
    MATCH (neighbour)-[rated:RATED]->(movie)
    RETURN movie, coalesce(rated.rating, 5.0) AS stars
    UNION ALL
    WITH * WHERE adopted
    MATCH (neighbour)-[rated:RATED]->(movie:Movie)
    RETURN movie, max([coalesce(toIntegerOrNull(rated.timestamp), 0), coalesce(rated.rating, 5.0)])[1] AS stars
  }
  WITH neighbour, movie, stars, weight * (stars - neutralStars) AS share
  WITH movie, sum(share) AS personal, collect(CASE WHEN stars >= 4 AND share > 0 THEN [neighbour, share] END) AS paths
  RETURN collect([movie, personal, paths]) AS reached, collect(CASE WHEN personal < 0 THEN movie END) AS sunk
}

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
WITH mix, skip, movie, sum(personal) AS personal, head(collect(paths)) AS paths
WITH skip, movie, paths, movie.movieId AS movieId,
     (personal + mix * movie.graphrecPrior) * (movie.graphrecPrior + 0.01) ^ -coalesce($options.obscurity, 0) AS score
WHERE score IS NOT NULL AND NOT movieId IN skip AND ($options.only IS NULL OR movieId IN $options.only)
WITH movie, movieId, paths, round(score * 1e6) / 1e6 AS score
ORDER BY score DESC, movieId
LIMIT toInteger($n)

WITH movie, movieId, score, COLLECT {
  UNWIND paths AS path
  WITH path[0].userId AS userId, path[1] AS share
  RETURN userId ORDER BY share DESC, userId LIMIT 3
} AS fans
RETURN movieId, movie.title AS title, movie.year AS year, score,
       coalesce('liked by similar users: ' + reduce(text = head(fans), id IN tail(fans) | text + ', ' + id), 'popular') AS because
ORDER BY score DESC, movieId

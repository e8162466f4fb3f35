// Movies that a user's communities favour and the user has not seen.
// :param {userId: '196', n: 10, options: {}}
// options: grouping, community (a number, in place of the user's own), only, except, obscurity
MATCH (graph:Graphrec)
MATCH (part:GraphrecPart {grouping: coalesce($options.grouping, graph.grouping)})
OPTIONAL MATCH (user:User {userId: $userId})
WITH part, user WHERE user IS NOT NULL OR $userId IS NULL
WITH part.mix AS mix,
     COLLECT {
       MATCH (user)-[:MEMBER_OF|CLOSEST_TO {graphrecBuild: part.build}]->(community)
       WHERE $options.community IS NULL
       RETURN community
       UNION ALL
       MATCH (community:Community {graphrecBuild: part.build, community: $options.community}) RETURN community
     } AS communities,
     COLLECT { MATCH (user)-[:RATED|WATCHED|DISMISSED]->(seen) RETURN coalesce(seen.graphrecSameAs, seen.movieId) }
     + coalesce($options.except, []) AS skip

// The communities share one vote. The most popular movies fill whatever room is left.
CALL (communities, skip) {
  UNWIND communities AS community
  MATCH (community)-[favours:FAVOURS]->(movie)
  RETURN movie, community, favours.score / size(communities) AS share
  UNION ALL
  MATCH (movie:Movie)
  WHERE movie.graphrecPrior >= 0 AND NOT movie.movieId IN skip
    AND ($options.only IS NULL OR movie.movieId IN $options.only)
  RETURN movie, null AS community, 0.0 AS share
  ORDER BY movie.graphrecPrior DESC, movie.movieId
  LIMIT toInteger($n)
}
WITH mix, skip, movie, sum(share) AS personal, min([-share, community.community, community.label]) AS keenest
WITH skip, movie, keenest, movie.movieId AS movieId,
     (personal + mix * movie.graphrecPrior) * (movie.graphrecPrior + 0.01) ^ -coalesce($options.obscurity, 0) AS score
WHERE score IS NOT NULL AND NOT movieId IN skip AND ($options.only IS NULL OR movieId IN $options.only)
RETURN movieId, movie.title AS title, movie.year AS year, round(score * 1e6) / 1e6 AS score,
       coalesce('liked in your community: ' + keenest[2], 'popular') AS because
ORDER BY score DESC, movieId
LIMIT toInteger($n)

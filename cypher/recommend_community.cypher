// Movies that a user's communities favour and the user has not seen.
// :param {userId: '196', n: 10, options: {}}
// options: grouping, community (a number, in place of the user's own), only, except, obscurity, withSeen, paths
MATCH (graph:Graphrec)
MATCH (part:GraphrecPart {grouping: coalesce($options.grouping, graph.grouping)})
OPTIONAL MATCH (user:User {userId: $userId})
WITH part, user WHERE user IS NOT NULL OR $userId IS NULL
WITH part.mix AS priorWeight,
     COLLECT { MATCH (user)-[:RATED|WATCHED|DISMISSED]->(movie) RETURN coalesce(movie.graphrecSameAs, movie.movieId) }
     + coalesce($options.except, []) AS seen,
     COLLECT {
       MATCH (user)-[:MEMBER_OF|CLOSEST_TO {graphrecBuild: part.build}]->(community) WHERE $options.community IS NULL
       RETURN community
       UNION ALL
       MATCH (community:Community {graphrecBuild: part.build, community: $options.community}) RETURN community
     } AS communities
CALL (communities, seen) {  // The communities share one vote. The most popular movies fill whatever room is left.
  UNWIND communities AS community
  MATCH (community)-[favours:FAVOURS]->(movie)
  RETURN movie, community {.community, .label, share: favours.score / size(communities)} AS path
  UNION ALL
  MATCH (movie:Movie) WHERE movie.graphrecPrior >= 0 AND NOT movie.movieId IN seen
    AND ($options.only IS NULL OR movie.movieId IN $options.only)
  RETURN movie, null AS path ORDER BY movie.graphrecPrior DESC, movie.movieId LIMIT toInteger($n)
}
WITH priorWeight, seen, movie, sum(path.share) AS taste, collect(path) AS paths
WITH *, movie.movieId AS id, movie.graphrecPrior AS prior, coalesce($options.obscurity, 0) AS obscurity
WHERE prior >= 0 AND ($options.withSeen OR NOT id IN seen) AND ($options.only IS NULL OR id IN $options.only)
WITH movie, paths, round((taste + priorWeight * prior) * (prior + 0.01) ^ -obscurity * 1e6) / 1e6 AS score
ORDER BY score DESC, id LIMIT toInteger($n)
WITH movie, score, COLLECT {  // The reasons: the communities that favour it, largest share first.
  UNWIND paths AS path
  RETURN {id: toString(path.community), name: path.label, share: path.share} ORDER BY path.share DESC, path.community
} AS paths
RETURN movie.movieId AS movieId, movie.title AS title, movie.year AS year, score,
       coalesce('liked in your community: ' + paths[0].name, movie.graphrecStanding) AS because,
       paths[..toInteger(coalesce($options.paths, 0))] AS paths
ORDER BY score DESC, movieId

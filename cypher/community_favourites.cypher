// The largest communities, each with its three favourite movies. Browser draws them.
// :param {n: 10, options: {}}
// options: grouping
MATCH (graph:Graphrec)
MATCH (part:GraphrecPart {grouping: coalesce($options.grouping, graph.grouping)})
MATCH (community:Community {graphrecBuild: part.build}) WHERE community.community <= $n
CALL (community) {
  MATCH path = (community)-[favours:FAVOURS]->(movie) WHERE movie.graphrecPrior IS NOT NULL
  RETURN path, movie, favours.score AS score ORDER BY score DESC, movie.movieId LIMIT 3
}
RETURN path, community.community AS community, movie.title AS title, score
ORDER BY community, score DESC, movie.movieId

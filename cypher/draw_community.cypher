// One community, with the movies that set it apart and its best-connected members. Browser draws them.
// :param {community: 1, n: 10, options: {}}
// options: grouping
MATCH (graph:Graphrec)
MATCH (part:GraphrecPart {grouping: coalesce($options.grouping, graph.grouping)})
MATCH (community:Community {graphrecBuild: part.build, community: $community})
CALL (community) {
  UNWIND range(0, size(community.movieIds) - 1) AS place
  MATCH (movie:Movie {movieId: community.movieIds[place]}) WHERE movie.graphrecPrior IS NOT NULL
  OPTIONAL MATCH (community)-[edge:FAVOURS]->(movie)
  RETURN 'movie' AS kind, movie.title AS name, community.movieShares[place] AS share, movie AS node, edge ORDER BY place
  UNION ALL
  MATCH (community)<-[edge:MEMBER_OF]-(user)
  RETURN 'member' AS kind, user.userId AS name, null AS share, user AS node, edge
  ORDER BY coalesce(user.graphrecCentrality[0], 0) DESC, name LIMIT toInteger($n)
}
RETURN kind, name, share, [community, edge, node] AS path

// The users on the most shortest paths of the similarity graph.
// :param {n: 10, options: {}}
// options: userId (only this user)
MATCH (sna:GraphrecPart {name: 'sna'})
CALL () {
  MATCH (user:User {userId: $options.userId}) RETURN user
  UNION ALL
  WITH 1 AS everyone WHERE $options.userId IS NULL
  MATCH (user:User) RETURN user
}
WITH sna, user.userId AS userId, user.graphrecCentrality AS centrality WHERE centrality IS NOT NULL
RETURN userId, centrality[0] AS degree, centrality[1] AS closeness, centrality[2] AS betweenness, sna.sampled AS sampled
ORDER BY betweenness DESC, userId
LIMIT toInteger($n)

// Which communities am I in? Someone who is in none gets the closest.
// :param {userId: '196', options: {}}
// options: grouping, community (a number, for a user who has none stored)
MATCH (graph:Graphrec)
MATCH (part:GraphrecPart {grouping: coalesce($options.grouping, graph.grouping)})
MATCH (user:User {userId: $userId})
CALL (part, user) {
  MATCH (user)-[edge:MEMBER_OF|CLOSEST_TO {graphrecBuild: part.build}]->(community)
  RETURN community, CASE type(edge) WHEN 'MEMBER_OF' THEN 'member' ELSE 'closest' END AS membership
  UNION ALL
  MATCH (community:Community {graphrecBuild: part.build, community: $options.community})
  RETURN community, 'closest' AS membership
}
RETURN part.grouping AS grouping, community.community AS community, community.label AS label,
       community.size AS size, community.genre AS genre, membership
ORDER BY community

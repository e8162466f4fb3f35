// Which communities am I in? Someone who is in none gets the closest. `weight` is how far I lean to it
// and to its niches, which is how much they count in my list.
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
  UNION ALL  // Someone who came after the build: the community whose favourites best match their ratings.
  WITH * WHERE $options.community IS NULL AND NOT (user)-[:MEMBER_OF|CLOSEST_TO {graphrecBuild: part.build}]->()
  MATCH (user)-[rated:RATED]->()<-[favours:FAVOURS]-(community:Community {graphrecBuild: part.build})
  WITH community, sum((coalesce(rated.rating, 5.0) - 2) * favours.score) AS overlap WHERE overlap > 0
  WITH community, overlap / sqrt(reduce(total = 0, x IN [(community)-[f:FAVOURS]->() | f.score] | total + x * x)) AS fit
  RETURN community, 'closest' AS membership ORDER BY fit DESC, community.community LIMIT 1
}
CALL (part, user, community) {
  MATCH (user)-[leans:LEANS_TO {graphrecBuild: part.build}]->({community: community.community})
  RETURN CASE WHEN count(leans) > 0 THEN round(sum(leans.weight), 3) END AS weight
}
RETURN part.grouping AS grouping, community.community AS community, community.label AS label,
       community.size AS size, community.genre AS genre, membership,
       community.family AS family, community.familyLabel AS familyLabel, weight
ORDER BY community

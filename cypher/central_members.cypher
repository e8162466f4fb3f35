// A community's most central members, by degree.
// :param {community: 1, n: 10, options: {}}
// options: grouping
MATCH (graph:Graphrec)
MATCH (part:GraphrecPart {grouping: coalesce($options.grouping, graph.grouping)})
MATCH (sna:GraphrecPart {name: 'sna'})
MATCH (community:Community {graphrecBuild: part.build, community: $community})<-[:MEMBER_OF]-(user)
WITH sna, community, user.userId AS userId, user.graphrecCentrality AS centrality WHERE centrality IS NOT NULL
RETURN userId, centrality[0] AS degree, centrality[1] AS closeness, centrality[2] AS betweenness,
       sna.sampled AS sampled, community.label AS label
ORDER BY degree DESC, userId
LIMIT toInteger($n)

// The users who bridge communities, by betweenness.
// :param {n: 10, options: {}}
// options: grouping
// A bridge is a member of two or more communities, or is similar to a member of one that is not their own.
MATCH (graph:Graphrec)
MATCH (part:GraphrecPart {grouping: coalesce($options.grouping, graph.grouping)})
MATCH (sna:GraphrecPart {name: 'sna'}), (similarity:GraphrecPart {name: 'similarity'})
MATCH (user:User) WHERE user.graphrecCentrality IS NOT NULL
WITH part.build AS build, similarity.build AS similar, sna, user
ORDER BY user.graphrecCentrality[2] DESC, user.userId
WITH sna, user,
     COLLECT { MATCH (user)-[:MEMBER_OF {graphrecBuild: build}]->(own)
               RETURN own.community ORDER BY own.community } AS memberOf,
     COLLECT {
       MATCH (user)-[:SIMILAR_TO {graphrecBuild: similar}]-()-[:MEMBER_OF {graphrecBuild: build}]->(other)
       RETURN DISTINCT other.community AS number ORDER BY number
     } AS reached
WITH sna, user, memberOf, [number IN reached WHERE NOT number IN memberOf] AS alsoReaches
WHERE size(memberOf) + size(alsoReaches) > 1
RETURN user.userId AS userId, user.graphrecCentrality[2] AS betweenness, sna.sampled AS sampled, memberOf, alsoReaches
LIMIT toInteger($n)

// The communities, largest first.
// :param {options: {}}
// options: grouping
MATCH (graph:Graphrec)
MATCH (part:GraphrecPart {grouping: coalesce($options.grouping, graph.grouping)})
MATCH (community:Community {graphrecBuild: part.build})
RETURN part.grouping AS grouping, community.community AS community, community.label AS label, community.size AS size,
       community.genre AS genre
ORDER BY community

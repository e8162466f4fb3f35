// The communities, largest first, each with its family: a broad taste. `parent` holds half its members or more.
// :param {options: {}}
// options: grouping
MATCH (graph:Graphrec)
MATCH (part:GraphrecPart {grouping: coalesce($options.grouping, graph.grouping)})
MATCH (community:Community {graphrecBuild: part.build})
RETURN part.grouping AS grouping, community.community AS community, community.label AS label, community.size AS size,
       community.genre AS genre, community.family AS family, community.familyLabel AS familyLabel,
       community.familySize AS familySize, community.parent AS parent, community.words AS words
ORDER BY community

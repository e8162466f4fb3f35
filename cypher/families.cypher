// The broad tastes, largest first: families of alike communities.
// :param {options: {}}
// options: grouping
MATCH (graph:Graphrec)
MATCH (part:GraphrecPart {grouping: coalesce($options.grouping, graph.grouping)})
MATCH (community:Community {graphrecBuild: part.build})
WITH community ORDER BY community.community
RETURN community.family AS family, community.familyLabel AS label, community.familySize AS size,
       collect(community.community) AS communities
ORDER BY family

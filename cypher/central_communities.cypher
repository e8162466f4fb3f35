// Each community's centralities among the others, and its density.
// :param {n: 10, options: {}}
// options: grouping
MATCH (graph:Graphrec)
MATCH (part:GraphrecPart {grouping: coalesce($options.grouping, graph.grouping)})
MATCH (c:Community {graphrecBuild: part.build}) WHERE c.degree IS NOT NULL
RETURN c.community AS community, c.label AS label, c.size AS size, c.degree AS degree, c.closeness AS closeness,
       c.betweenness AS betweenness, c.density AS density, c.sampled AS sampled
ORDER BY community
LIMIT toInteger($n)

// The most alike pairs of communities, and how many similar users link them.
// :param {n: 10, options: {}}
// options: grouping
MATCH (graph:Graphrec)
MATCH (part:GraphrecPart {grouping: coalesce($options.grouping, graph.grouping)})
MATCH (network:GraphrecPart {name: 'network of ' + part.grouping})
MATCH (one:Community {graphrecBuild: part.build})
CALL (one, network) {
  MATCH (one)-[edge:SIMILAR_TO|LINKED_TO {graphrecBuild: network.build}]->(two)
  RETURN two, max(edge.score) AS similarity, sum(edge.weight) AS links
}
WITH * WHERE similarity IS NOT NULL
RETURN one.community AS community, two.community AS other, similarity, links,
       one.label AS label, two.label AS otherLabel
ORDER BY similarity DESC, community, other
LIMIT toInteger($n)

// Movies that a user's communities favour and the user has not seen. Each counts as far as the user leans to it.
// :param {userId: '196', n: 10, options: {}}
// options: grouping, community (a number), leanings ([{number, weight}]), only, except, obscurity, withSeen, paths
MATCH (graph:Graphrec) MATCH (part:GraphrecPart {grouping: coalesce($options.grouping, graph.grouping)})
OPTIONAL MATCH (user:User {userId: $userId}) WITH part, user WHERE user IS NOT NULL OR $userId IS NULL
WITH user, part.build AS build, part.mix AS priorWeight,
     COLLECT { MATCH (user)-[:RATED|WATCHED|DISMISSED]->(movie) RETURN coalesce(movie.graphrecSameAs, movie.movieId) }
     + coalesce($options.except, []) AS seen, CASE WHEN $options.community IS NULL THEN $options.leanings
                                              ELSE [{number: $options.community, weight: 1.0}] END AS given
WITH *, [(user)-[leans:LEANS_TO {graphrecBuild: build}]->(taste) | {taste: taste, weight: leans.weight}] AS stored,
     [(user)-[:MEMBER_OF|CLOSEST_TO {graphrecBuild: build}]->(community) | community] AS own
CALL (user, build, given, own) {  // For someone who came after the build: the community that best fits their ratings.
  WITH * WHERE given IS NULL AND own = []
  MATCH (user)-[rated:RATED]->()<-[favours:FAVOURS]-(taste:Community {graphrecBuild: build})
  WITH taste, sum((coalesce(rated.rating, 5.0) - 2) * favours.score) AS overlap WHERE overlap > 0
  WITH taste, overlap / sqrt(reduce(total = 0, x IN [(taste)-[f:FAVOURS]->() | f.score] | total + x * x)) AS fit
  ORDER BY fit DESC, taste.community LIMIT 1 RETURN collect(taste) AS best
}
WITH priorWeight, seen, CASE  // The first hop: the weights that were given, or stored, or else one vote to share.
  WHEN given IS NOT NULL THEN COLLECT {
    MATCH (taste:Community|Niche {graphrecBuild: build}) UNWIND given AS one
    WITH * WHERE one.number = coalesce(taste.niche, taste.community) RETURN {taste: taste, weight: one.weight} }
  WHEN stored <> [] THEN stored
  ELSE [community IN own + best | {taste: community, weight: 1.0 / size(own + best)}] END AS leanings
CALL (leanings) {  // The second hop: their favourites. A niche is a community at a larger k, inside one at this k.
  UNWIND leanings AS leaning WITH leaning.taste AS through, leaning.weight AS weight
  MATCH (through)-[favours:FAVOURS]->(movie)
  WITH movie, sum(weight * favours.score) AS taste, collect({through: through, share: weight * favours.score}) AS paths
  RETURN collect(movie) AS reached, collect({movie: movie, taste: taste, paths: paths}) AS sums
}
CALL (reached, sums, seen) {  // The prior: popularity, from 0 to 1. It alone ranks what no path reaches.
  UNWIND sums AS found RETURN found.movie AS movie, found.taste AS taste, found.paths AS paths
  UNION ALL
  MATCH (movie:Movie) WHERE movie.graphrecPrior >= 0 AND NOT movie IN reached AND NOT movie.movieId IN seen
    AND ($options.only IS NULL OR movie.movieId IN $options.only)
  RETURN movie, 0.0 AS taste, [] AS paths ORDER BY movie.graphrecPrior DESC, movie.movieId LIMIT toInteger($n)
}
WITH *, movie.movieId AS id, movie.graphrecPrior AS prior, coalesce($options.obscurity, 0) AS obscurity
WHERE prior >= 0 AND ($options.withSeen OR NOT id IN seen) AND ($options.only IS NULL OR id IN $options.only)
WITH movie, paths, round((taste + priorWeight * prior) * (prior + 0.01) ^ -obscurity * 1e6) / 1e6 AS score
ORDER BY score DESC, id LIMIT toInteger($n)
WITH movie, score, COLLECT {  // The reasons: the communities that favour it, largest share first.
  UNWIND paths AS path WITH path.through AS through, path.share AS share WHERE share > 0
  RETURN {id: toString(through.community), name: through.label, share: share}
  ORDER BY share DESC, coalesce(through.niche, through.community)
} AS paths
RETURN movie.movieId AS movieId, movie.title AS title, movie.year AS year, score,
       coalesce('liked in your community: ' + paths[0].name, movie.graphrecStanding) AS because,
       paths[..toInteger(coalesce($options.paths, 0))] AS paths
ORDER BY score DESC, movieId

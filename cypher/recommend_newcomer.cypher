// Movies for someone new, from what people of their age and gender liked. Either may be null.
// :param {age: 30, gender: 'F', n: 10, options: {}}
// options: only, except, obscurity, paths
MATCH (part:GraphrecPart {name: 'audiences'})
WITH part.mix AS priorWeight, coalesce($options.except, []) AS except, head(COLLECT {
  MATCH (audience:Audience {graphrecBuild: part.build})
  WHERE (audience.fromAge IS NULL OR audience.fromAge <= $age)
    AND (audience.gender IS NULL OR toLower(audience.gender) = toLower($gender))
  RETURN audience ORDER BY coalesce(audience.fromAge, -1) DESC, audience.gender
}) AS audience
CALL (audience, except) {  // That audience's favourites. The most popular movies fill whatever room is left.
  MATCH (audience)-[favours:FAVOURS]->(movie)
  RETURN movie, {id: audience.label, share: favours.score, name: audience.people
                 + CASE WHEN audience.fromAge IS NULL THEN '' ELSE ' aged about ' + toInteger($age) END} AS path
  UNION ALL
  MATCH (movie:Movie) WHERE movie.graphrecPrior >= 0 AND NOT movie.movieId IN except
    AND ($options.only IS NULL OR movie.movieId IN $options.only)
  RETURN movie, null AS path ORDER BY movie.graphrecPrior DESC, movie.movieId LIMIT toInteger($n)
}
WITH priorWeight, except, movie, sum(path.share) AS taste, collect(path) AS paths
WITH *, movie.movieId AS id, movie.graphrecPrior AS prior, coalesce($options.obscurity, 0) AS obscurity
WHERE prior >= 0 AND NOT id IN except AND ($options.only IS NULL OR id IN $options.only)
RETURN id AS movieId, movie.title AS title, movie.year AS year,
       round((taste + priorWeight * prior) * (prior + 0.01) ^ -obscurity * 1e6) / 1e6 AS score,
       coalesce('popular with ' + paths[0].name, movie.graphrecStanding) AS because,
       paths[..toInteger(coalesce($options.paths, 0))] AS paths
ORDER BY score DESC, movieId
LIMIT toInteger($n)

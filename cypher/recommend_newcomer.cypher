// Movies for someone new, from what people of their age and gender liked. Either may be null.
// :param {age: 30, gender: 'F', n: 10, options: {}}
// options: only, except, obscurity
MATCH (part:GraphrecPart {name: 'audiences'})
WITH part.mix AS mix, coalesce($options.except, []) AS skip, head(COLLECT {
  MATCH (audience:Audience {graphrecBuild: part.build})
  WHERE (audience.fromAge IS NULL OR audience.fromAge <= $age)
    AND (audience.gender IS NULL OR toLower(audience.gender) = toLower($gender))
  RETURN audience ORDER BY coalesce(audience.fromAge, -1) DESC, audience.gender
}) AS audience
CALL (audience, skip) {
  MATCH (audience)-[favours:FAVOURS]->(movie)
  RETURN movie, favours.score AS share
  UNION ALL
  MATCH (movie:Movie)
  WHERE movie.graphrecPrior >= 0 AND NOT movie.movieId IN skip
    AND ($options.only IS NULL OR movie.movieId IN $options.only)
  RETURN movie, 0.0 AS share
  ORDER BY movie.graphrecPrior DESC, movie.movieId
  LIMIT toInteger($n)
}
WITH mix, skip, audience, movie, sum(share) AS personal
WITH skip, audience, movie, personal, movie.movieId AS movieId,
     (personal + mix * movie.graphrecPrior) * (movie.graphrecPrior + 0.01) ^ -coalesce($options.obscurity, 0) AS score
WHERE score IS NOT NULL AND NOT movieId IN skip AND ($options.only IS NULL OR movieId IN $options.only)
RETURN movieId, movie.title AS title, movie.year AS year, round(score * 1e6) / 1e6 AS score,
       'popular' + CASE WHEN personal = 0 THEN ''
                        WHEN audience.fromAge IS NULL THEN ' with ' + audience.people
                        ELSE ' with ' + audience.people + ' aged about ' + toInteger($age) END AS because
ORDER BY score DESC, movieId
LIMIT toInteger($n)

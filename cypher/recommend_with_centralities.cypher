// A user's list, with the centralities of the community and the people behind each movie. Run `graphrec sna` first.
// :param {userId: '196', n: 10, options: {}}
// options: grouping
// The movies and scores are those of recommend_community. `people` are the best-connected members who liked the movie.
MATCH (graph:Graphrec)
MATCH (part:GraphrecPart {grouping: coalesce($options.grouping, graph.grouping)})
MATCH (user:User {userId: $userId})
WITH part, [(user)-[:MEMBER_OF|CLOSEST_TO {graphrecBuild: part.build}]->(own) | own] AS owns,
     [(user)-[:RATED|WATCHED|DISMISSED]->(seen) | coalesce(seen.graphrecSameAs, seen.movieId)] AS skip
UNWIND owns AS own
MATCH (own)-[favours:FAVOURS]->(movie)
WITH part, skip, movie, own, favours.score / size(owns) AS share ORDER BY share DESC, own.community
WITH part, skip, movie, head(collect(own)) AS c, sum(share) AS personal
WHERE movie.graphrecPrior IS NOT NULL AND NOT movie.movieId IN skip
WITH movie, c, round((personal + part.mix * movie.graphrecPrior) * 1e6) / 1e6 AS score
ORDER BY score DESC, movie.movieId
LIMIT toInteger($n)

CALL (movie, c) {
  MATCH (c)<-[:MEMBER_OF]-(fan)-[rated:RATED]->(movie) WHERE coalesce(rated.rating, 5.0) >= 4
  WITH fan.userId AS id, fan.graphrecCentrality AS of ORDER BY coalesce(of[0], -1) DESC, id
  RETURN count(*) AS fans, collect(id)[..3] AS people,
         avg(of[0]) AS fanDegree, avg(of[1]) AS fanCloseness, avg(of[2]) AS fanBetweenness
}
RETURN movie.movieId AS movieId, movie.title AS title, score, fans, people, fanDegree, fanCloseness, fanBetweenness,
       c.community AS community, c.degree AS communityDegree, c.closeness AS communityCloseness,
       c.betweenness AS communityBetweenness, c.label AS label
ORDER BY score DESC, movieId

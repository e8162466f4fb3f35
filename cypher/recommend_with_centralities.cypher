// A user's list, with the centralities of the community and the people behind each movie.
// :param {userId: '196', n: 10, options: {}}
// options: grouping
// `graphrec communities` measures the centralities or, on a large graph, `graphrec sna` does.
// The movies and scores are those of recommend_community. `people` are the best-connected members who liked the movie.
MATCH (graph:Graphrec)
MATCH (part:GraphrecPart {grouping: coalesce($options.grouping, graph.grouping)})
MATCH (user:User {userId: $userId})
WITH user, part, part.build AS build,
     [(user)-[:RATED|WATCHED|DISMISSED]->(seen) | coalesce(seen.graphrecSameAs, seen.movieId)] AS skip
WITH *, [(user)-[leans:LEANS_TO {graphrecBuild: build}]->(taste) | {taste: taste, weight: leans.weight}] AS stored,
     [(user)-[:MEMBER_OF|CLOSEST_TO {graphrecBuild: build}]->(community) | community] AS own
CALL (user, build, own) {  // For someone who came after the build: the community that best fits their ratings.
  WITH * WHERE own = []
  MATCH (user)-[rated:RATED]->()<-[favours:FAVOURS]-(taste:Community {graphrecBuild: build})
  WITH taste, sum((coalesce(rated.rating, 5.0) - 2) * favours.score) AS overlap WHERE overlap > 0
  WITH taste, overlap / sqrt(reduce(total = 0, x IN [(taste)-[f:FAVOURS]->() | f.score] | total + x * x)) AS fit
  ORDER BY fit DESC, taste.community LIMIT 1 RETURN collect(taste) AS best
}
UNWIND CASE  // The weights that were stored, or else one vote to share.
  WHEN stored <> [] THEN stored
  ELSE [community IN own + best | {taste: community, weight: 1.0 / size(own + best)}] END AS leaning
WITH part, skip, leaning.taste AS taste, leaning.weight AS weight
MATCH (taste)-[favours:FAVOURS]->(movie)
WITH part, skip, movie, taste, weight * favours.score AS share
ORDER BY share DESC, coalesce(taste.niche, taste.community)
WITH part, skip, movie, head(collect(taste.community)) AS number, sum(share) AS personal
WHERE movie.graphrecPrior IS NOT NULL AND NOT movie.movieId IN skip
WITH part, movie, number, round((personal + part.mix * movie.graphrecPrior) * 1e6) / 1e6 AS score
ORDER BY score DESC, movie.movieId
LIMIT toInteger($n)

MATCH (c:Community {graphrecBuild: part.build, community: number})
CALL (movie, c) {
  MATCH (c)<-[:MEMBER_OF]-(member)-[rated:RATED]->(movie) WHERE coalesce(rated.rating, 5.0) >= 4
  WITH member.userId AS id, member.graphrecCentrality AS of ORDER BY coalesce(of[0], -1) DESC, id
  RETURN count(*) AS fans, collect(id)[..3] AS people,
         avg(of[0]) AS fanDegree, avg(of[1]) AS fanCloseness, avg(of[2]) AS fanBetweenness
}
RETURN movie.movieId AS movieId, movie.title AS title, score, fans, people, fanDegree, fanCloseness, fanBetweenness,
       c.community AS community, c.degree AS communityDegree, c.closeness AS communityCloseness,
       c.betweenness AS communityBetweenness, c.label AS label
ORDER BY score DESC, movieId

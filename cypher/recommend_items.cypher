// The best movies for a user, from what they rated and, for a live audience, what is trending. Each has its reason.
// :param {userId: '196', n: 10, options: {}}
// options: ratings ([{movieId, rating}]), recent, only, except, obscurity, withSeen, paths
MATCH (part:GraphrecPart {name: 'items'}), (blend:GraphrecPart {name: 'trending'})
OPTIONAL MATCH (user:User {userId: $userId}) WITH * WHERE user IS NOT NULL OR $userId IS NULL
CALL (user) {  // The history. Given ratings are the newest, and of two for one movie the later counts.
  UNWIND COLLECT { MATCH (user)-[rated:RATED]->(movie) RETURN rated {.*, movieId: movie.movieId} }
         + [given IN coalesce($options.ratings, []) | given {.*, timestamp: timestamp()}] AS rating
  MATCH (movie:Movie {movieId: rating.movieId})
  WITH movie, max([coalesce(toIntegerOrNull(rating.timestamp), 0), coalesce(rating.rating, 5.0), rating]) AS latest
  RETURN collect({movie: movie, time: latest[0], stars: latest[1], inferred: latest[2].inferred}) AS history }
WITH *, blend.live AND $options.ratings IS NULL AND NOT coalesce($options.recent, false) AS isLive,
     [movie IN [rating IN history | rating.movie] + COLLECT { MATCH (user)-[:WATCHED|DISMISSED]->(m) RETURN m }
      | coalesce(movie.graphrecSameAs, movie.movieId)] + coalesce($options.except, []) AS seen
CALL (part, blend, history, isLive) {  // The first hop: the 500 weightiest ratings. Low stars count against.
  UNWIND history AS rating WITH *, rating.stars AS stars, CASE WHEN isLive OR $options.recent
       THEN (1 + size([other IN history WHERE other.time > rating.time]) / 3.0) ^ -0.75 ELSE 1 END AS recency
  WITH *, CASE WHEN stars < 10 / 3.0 THEN (stars - 2) / 2.0 ELSE stars / 5.0 END * CASE WHEN isLive
       THEN (blend.taste / sqrt(size(history)) + blend.latest * recency) / part.mix ELSE recency END AS weight
  ORDER BY abs(weight) DESC, rating.time DESC, rating.movie.movieId
  WITH collect(rating {.*, weight})[..500] AS weightiest  // The second hop: what those suggest. Paths add up to taste.
  UNWIND weightiest AS rating WITH rating, rating.movie AS source, rating.weight AS weight, part.build AS build
  MATCH (source)-[edge:SUGGESTS {graphrecBuild: build}]->(movie) WITH *, weight * edge.weight AS share
  WITH movie, sum(share) AS taste,
       collect(CASE WHEN share > 0 AND rating.stars >= 4 THEN {rating: rating, edge: edge, share: share} END) AS paths
  RETURN collect(movie) AS reached, collect({movie: movie, taste: taste, paths: paths}) AS sums }
CALL (blend, reached, seen) {  // What no path reaches: the leaders of the trend (or of popularity), and n more.
  MATCH (movie:Movie) WHERE 0 <= movie.graphrecTrend <= coalesce(blend.leadingTrend, 1) AND NOT movie IN reached
    AND NOT movie.movieId IN seen AND ($options.only IS NULL OR movie.movieId IN $options.only)
  WITH movie.graphrecTrend AS prior ORDER BY prior DESC LIMIT toInteger($n) WITH min(prior) AS lowest
  MATCH (movie:Movie) WHERE movie.graphrecTrend >= coalesce(lowest, blend.leadingTrend) AND NOT movie IN reached
  RETURN collect(DISTINCT {movie: movie, taste: 0.0, paths: []}) AS unreached }
WITH *, [i IN range(0, 13) WHERE isLive | reduce(sum = 0.0, rating IN history  // What the user tends to watch.
     | sum + sign(rating.stars - 2) * coalesce(rating.movie.graphrecProfile[i], 0)) / (size(history) + 8)] AS profile
UNWIND sums + unreached AS found WITH *, found.movie.movieId AS id, found.movie.graphrecTrend AS prior
WHERE prior >= 0 AND ($options.withSeen OR NOT id IN seen) AND ($options.only IS NULL OR id IN $options.only)
WITH *, CASE WHEN NOT isLive THEN 1 WHEN prior <= blend.leadingTrend THEN prior  // The trend, and a leader's affinity.
  ELSE prior * exp(reduce(sum = 0.0, i IN range(0, 13) | sum + profile[i] * found.movie.graphrecProfile[i])) END AS lift
WITH *, CASE WHEN isLive THEN 1 ELSE prior * part.mix / sqrt(coalesce(nullIf(size(history), 0), 1)) END AS base
WITH *, round((base + found.taste) * lift * (prior + 0.01) ^ -coalesce($options.obscurity, 0) * 1e6) / 1e6 AS score
ORDER BY score DESC, id WITH collect(found {.*, score, base, lift})[..toInteger($n)] AS top  // LIMIT takes more memory.
UNWIND top AS found WITH found, found.movie AS movie, COLLECT { UNWIND found.paths AS path  // The reason: three paths.
  RETURN path {.*, share: path.share * found.lift} ORDER BY path.share DESC, path.rating.movie.movieId } AS best
WITH *, substring(reduce(text = '', path IN best[..3] | text + ', ' + coalesce(path.rating.movie.title, 'movie '
        + path.rating.movie.movieId) + CASE WHEN path.edge.byContent THEN ' (by content)' ELSE '' END), 2) AS titles
RETURN movie.movieId AS movieId, movie.title AS title, movie.year AS year, found.score AS score,
       CASE WHEN movie.graphrecTrending AND (best = [] OR found.taste < found.base) THEN 'trending'
            WHEN best = [] THEN movie.graphrecStanding
            WHEN best[0].rating.inferred THEN 'you watched ' + titles ELSE 'you liked ' + titles END AS because,
       best[..toInteger(coalesce($options.paths, 0))] AS paths ORDER BY score DESC, movieId

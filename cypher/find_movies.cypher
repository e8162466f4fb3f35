// The movies with some words in their title, or with that id. The closest match comes first, then the most liked.
// :param {text: 'star trek', n: 10}
WITH toLower(trim(toString($text))) AS text
MATCH (movie:Movie) WHERE movie.graphrecSameAs IS NULL OR toLower(movie.movieId) = text
WITH text, movie, coalesce(' (' + toString(movie.year) + ')', '') AS year
WITH text, movie, year,
     [title IN [movie.title] + coalesce(movie.otherTitles, []) | toLower(toStringOrNull(title))] AS titles
WITH movie, CASE
  WHEN any(title IN titles WHERE title IN [text, 'the ' + text] OR title + year = text) THEN 1
  WHEN toLower(movie.movieId) = text THEN 2
  WHEN any(title IN titles WHERE all(word IN split(text, ' ') WHERE title + year CONTAINS word)) THEN 3
END AS closeness
WHERE closeness IS NOT NULL AND text <> ''
RETURN movie.movieId AS movieId, movie.title AS title, movie.year AS year, coalesce(movie.popularity, 0) AS likes
ORDER BY closeness, likes DESC, movieId
LIMIT toInteger($n)

// One movie's details: genres, tags, people, plot and ratings.
// :param {movieId: '50'}
MATCH (movie:Movie {movieId: $movieId})
CALL (movie) {
  MATCH (user:User)-[rated:RATED]->(movie)
  // Viewing and bare likes count as ratings, but have no stars to average.
  WITH user, max(CASE WHEN rated.implicit IS NULL
                 THEN [coalesce(toIntegerOrNull(rated.timestamp), 0), coalesce(rated.rating, 5.0)] END)[1] AS stars
  RETURN count(*) AS ratings, round(avg(stars), 2) AS meanRating
}
CALL (movie) {
  MATCH (movie)<-[credit:DIRECTED|WROTE|ACTED_IN]-(person)
  WITH credit, trim(toStringOrNull(person.name)) AS name ORDER BY credit.order, name
  RETURN collect(DISTINCT CASE WHEN credit:DIRECTED THEN name END) AS directors,
         collect(DISTINCT CASE WHEN credit:WROTE THEN name END) AS writers,
         collect(DISTINCT CASE WHEN credit:ACTED_IN THEN name END) AS cast
}
RETURN movie.movieId AS movieId, movie.title AS title, movie.year AS year,
       coalesce(movie.otherTitles, []) AS otherTitles,
       COLLECT { MATCH (movie)-[:IN_GENRE]->(genre) RETURN genre.name ORDER BY genre.name } AS genres,
       COLLECT { MATCH (movie)-[has:HAS_TAG]->(tag)
                 RETURN tag.name ORDER BY has.count DESC, tag.name LIMIT 20 } AS tags,
       directors, writers, cast, coalesce(movie.companies, []) AS companies,
       movie.plot AS plot, movie.runtime AS runtime,
       ratings, meanRating, movie.imdbId AS imdbId, movie.imdbRating AS imdbRating, movie.imdbVotes AS imdbVotes,
       movie.tmdbId AS tmdbId, movie.tmdbRating AS tmdbRating, movie.tmdbVotes AS tmdbVotes

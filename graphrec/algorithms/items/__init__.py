"""The default method: the movie-to-movie graph, and its blend with what is trending."""

// How things are named and counted.

export const titleOf = (movie) => movie.title ?? `Movie ${movie.movieId}`;
export const factsOf = (movie) =>
  [movie.year, movie.genres?.slice(0, 3).join(", ")].filter(Boolean).join(" · ");
export const counted = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
export const percent = (share) => `${Math.round(share * 100)}%`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const movieLink = (movie, method) =>
  `#/movie/${encodeURIComponent(movie.movieId)}${method && method !== "items" ? `?method=${method}` : ""}`;

// A pair of inks for each genre. The more telling genres come first, and a film takes the first that it has.

const INKS = Object.entries({
  animation: ["#1c7f9c", "#ffd35c"],
  "film-noir": ["#26262b", "#cfc6b4"],
  horror: ["#42101a", "#e8452f"],
  western: ["#94481c", "#f4c06a"],
  musical: ["#7c2a6b", "#ffab76"],
  documentary: ["#44524f", "#c9d8b6"],
  "sci-fi": ["#16275c", "#62cfd6"],
  war: ["#47502a", "#dcbd6a"],
  fantasy: ["#43307d", "#d6a5f0"],
  children: ["#26784e", "#ffe08a"],
  crime: ["#2c2523", "#e0583a"],
  mystery: ["#143d45", "#a9cf8b"],
  romance: ["#a3344d", "#ffbfae"],
  adventure: ["#17614f", "#f2a541"],
  action: ["#b23a1c", "#ffc857"],
  thriller: ["#222f3d", "#f2c230"],
  comedy: ["#a8640a", "#ffe6a3"],
  drama: ["#34506f", "#eba87c"],
});

export function hash(text) {
  let value = 2166136261;
  for (const letter of text) value = Math.imul(value ^ letter.codePointAt(0), 16777619);
  return (value ^ (value >>> 15)) >>> 0;
}

/** The ground and the ink, as CSS variables. Without a known genre, `key` picks them. */
export function inks(genres, key) {
  const names = genres.map((genre) => genre.toLowerCase());
  const known = INKS.find(([genre]) => names.some((name) => name.startsWith(genre)));
  const [ground, ink] = (known ?? INKS[hash(key) % INKS.length])[1];
  return { "--ground": ground, "--ink": ink };
}

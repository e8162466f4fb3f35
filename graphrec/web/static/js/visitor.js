// Who is looking, and what they have rated and marked. Only the id is kept in the browser.

import { call, get, path } from "./api.js";

const KEY = "graphrec.user";
const PAGE = 1000;

/** By movieId: the movie, with any of `rated` (the stars), `watched`, `wants` and `dismissed`. */
export const entries = new Map();
let lastWrite = Promise.resolve();

export const storedId = () => localStorage.getItem(KEY);
export const userPath = () => path`users/${storedId()}`;
export const entry = (movie, kind) => entries.get(movie.movieId)?.[kind] ?? null;
export const entriesOf = (kind) => [...entries.values()].filter((movie) => movie[kind]);
export const isKnown = () => entries.size > 0;

/** 128 random bits cannot meet a data set's id, or be guessed by another visitor. */
function ensureId() {
  if (storedId()) return;
  const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
  localStorage.setItem(KEY, `visitor-${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`);
}

function note(movie, kind, value) {
  const { movieId, title, year, genres } = movie;
  entries.set(movieId, { movieId, title, year, genres, ...entries.get(movieId), [kind]: value });
}

async function historyOf(userId) {
  const rows = [];
  for (let more = true; more;) {
    const page = await get(path`users/${userId}/history`, { n: PAGE, offset: rows.length });
    rows.push(...page);
    more = page.length === PAGE;
  }
  return rows;
}

export async function loadEntries() {
  const nobody = (problem) => (problem.type === "not_found" ? [] : Promise.reject(problem));
  const rows = storedId() ? await historyOf(storedId()).catch(nobody) : [];
  entries.clear();
  for (const row of rows.reverse()) note(row, row.kind, row.rating ?? true);
}

/** Set the stars ("rated") or a mark, or with null take it back. Quick clicks are stored in their order. */
export function setEntry(movie, kind, value) {
  const write = async () => {
    ensureId();
    const step = kind === "rated" ? "ratings" : `marks/${kind}`;
    const address = `${userPath()}/${step}/${path`${movie.movieId}`}`;
    if (value) await call("PUT", address, kind === "rated" ? { json: { rating: value } } : {});
    else
      await call("DELETE", address).catch(
        (problem) => problem.type === "not_found" || Promise.reject(problem),
      );
    note(movie, kind, value);
  };
  return (lastWrite = lastWrite.then(write, write));
}

export async function importFile(file) {
  ensureId();
  const report = await call("POST", `${userPath()}/imports`, { query: { filename: file.name }, file });
  await loadEntries();
  return report;
}

export async function become(userId) {
  await get(path`users/${userId}/history`, { n: 1 });
  localStorage.setItem(KEY, userId);
  await loadEntries();
}

export async function erase() {
  await call("DELETE", userPath());
  localStorage.removeItem(KEY);
  entries.clear();
}

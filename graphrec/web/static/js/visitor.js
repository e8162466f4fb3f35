// Who is looking, and what they have rated and marked. The browser keeps only their id and their secret.

import { call, get, path, SECRET } from "./api.js";
import { toast } from "./states.js";
import { inTurn, settled } from "./writes.js";

const OWN = "graphrec.user";
/** A stored user, such as one of a data set, whom the page shows in place of its own visitor. */
const OTHER = "graphrec.other";
const PAGE = 1000;
/** A browser made up such an id for itself, so the server must be told which secret goes with it. */
const CLAIMABLE = /^visitor-[0-9a-f]{32}$/;

/** By movieId: the movie, with any of `rated` (the stars), `watched`, `wants` and `dismissed`. */
export const entries = new Map();

/** The id stays stored until a new one is needed, because a restore may yet bring its films back. */
let isLockedOut = false;

const ownId = () => (isLockedOut ? null : localStorage.getItem(OWN));
export const otherId = () => localStorage.getItem(OTHER);
export const storedId = () => otherId() ?? ownId();
export const userPath = () => path`users/${storedId()}`;
export const entry = (movie, kind) => entries.get(movie.movieId)?.[kind] ?? null;
export const entriesOf = (kind) => [...entries.values()].filter((movie) => movie[kind]);
export const isVisitor = (id) => id?.startsWith("visitor-");
export const hasOwnKey = () => isVisitor(ownId());

/** What another browser needs to carry on as this visitor. */
export const ownKey = () => `${ownId()}:${localStorage.getItem(SECRET)}`;

const unlessMissing = (otherwise) => (problem) =>
  problem.type === "not_found" ? otherwise : Promise.reject(problem);

/** The secret is kept before the server hears of it, so that a lost answer cannot lock the visitor out. */
function ownSecret() {
  if (!localStorage.getItem(SECRET)) {
    const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
    localStorage.setItem(SECRET, bytes.map((byte) => byte.toString(16).padStart(2, "0")).join(""));
  }
  return localStorage.getItem(SECRET);
}

function keepId(userId) {
  localStorage.setItem(OWN, userId);
  isLockedOut = false;
}

async function ensureId() {
  if (storedId()) return;
  const { userId } = await call("POST", "visitors", { json: { secret: ownSecret() } });
  keepId(userId);
}

function note(movie, kind, value) {
  const { movieId, title, year, genres } = movie;
  entries.set(movieId, { movieId, title, year, genres, ...entries.get(movieId), [kind]: value });
}

async function historyOf(userId, secret) {
  const page = (offset) =>
    call("GET", path`users/${userId}/history`, { query: { n: PAGE, offset }, secret });
  const rows = [];
  for (let more = true; more; ) {
    const next = await page(rows.length).catch(async (problem) => {
      if (problem.type !== "private" || !CLAIMABLE.test(userId)) throw problem;
      await call("POST", "visitors", { json: { secret, userId } });
      return page(rows.length);
    });
    rows.push(...next);
    more = next.length === PAGE;
  }
  return rows;
}

export async function loadEntries() {
  let rows = [];
  try {
    if (storedId()) rows = await historyOf(storedId(), ownSecret()).catch(unlessMissing([]));
  } catch (problem) {
    if (problem.type !== "private") throw problem;
    toast("Your films are gone, or another browser has their key. If so, enter that key under My films.");
    isLockedOut = true;
  }
  entries.clear();
  for (const row of rows.reverse()) note(row, row.kind, row.rating ?? true);
}

/** Set the stars ("rated") or a mark, or with null take it back. */
export function setEntry(movie, kind, value) {
  const step = kind === "rated" ? "ratings" : `marks/${kind}`;
  const send = () => {
    const address = `${userPath()}/${step}/${path`${movie.movieId}`}`;
    return value
      ? call("PUT", address, kind === "rated" ? { json: { rating: value } } : {})
      : call("DELETE", address).catch(unlessMissing());
  };
  return inTurn(async () => {
    await ensureId();
    await settled(send);
    note(movie, kind, value);
  });
}

export const importFile = (file) =>
  inTurn(async () => {
    await ensureId();
    const query = { filename: file.name };
    const report = await settled(() => call("POST", `${userPath()}/imports`, { query, file }));
    // The import is stored by now, so a failure to read it back must not be called "not saved".
    await loadEntries().catch((problem) => toast(problem.message));
    return report;
  });

/** Carry on with a visitor's key, or look at a stored user. */
export async function become(keyOrId) {
  if (isVisitor(keyOrId)) {
    const [userId, secret = ownSecret()] = keyOrId.split(":");
    await historyOf(userId, secret);
    keepId(userId);
    localStorage.setItem(SECRET, secret);
    return switchBack();
  }
  await get(path`users/${keyOrId}/history`, { n: 1 });
  localStorage.setItem(OTHER, keyOrId);
  await loadEntries();
}

export function switchBack() {
  localStorage.removeItem(OTHER);
  return loadEntries();
}

export const erase = () =>
  inTurn(async () => {
    await settled(() => call("DELETE", userPath()).catch(unlessMissing()));
    for (const name of otherId() ? [OTHER] : [OWN, SECRET]) localStorage.removeItem(name);
    await loadEntries();
  });

// Chooses the view from the address.

import { get, Problem } from "./api.js";
import { fill } from "./dom.js";
import { searchBox } from "./search.js";
import { load } from "./states.js";
import { acceptDrops } from "./upload.js";
import { list } from "./views/list.js";
import { map } from "./views/map.js";
import { mine } from "./views/mine.js";
import { movie } from "./views/movie.js";
import { welcome } from "./views/welcome.js";
import { entriesOf, loadEntries } from "./visitor.js";
import { movieLink } from "./words.js";

const VIEWS = new Map(Object.entries({ list, map, mine, movie, welcome }));
const main = document.querySelector("main");
let catalogue;
let carried;

/** Go to an address, or draw the present one again. The next view shows `message`. */
function go(address, message) {
  carried = message;
  if (location.hash === address) show();
  else location.hash = address;
}

async function view() {
  catalogue ??= (await Promise.all([get("catalogue"), loadEntries()]))[0];
  const [steps, query] = location.hash.slice(2).split("?");
  const [asked, id = ""] = steps.split("/");
  const name = asked || (entriesOf("rated").length ? "list" : "welcome");
  if (!VIEWS.has(name)) throw new Problem("not_found", "There is no such page.");
  // Picking a first film must not turn this entry of the history into the list.
  if (name === "welcome") history.replaceState(null, "", "#/welcome");
  document.title = "graphrec";
  document.body.dataset.view = name;
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.dataset.views.split(" ").includes(name) && "page");
  }
  const message = carried;
  carried = null;
  return VIEWS.get(name)({
    catalogue,
    id: decodeURIComponent(id),
    query: new URLSearchParams(query),
    go,
    message,
  });
}

async function show() {
  await load(main, view);
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

fill(
  document.querySelector("#find"),
  searchBox("Find a film", (found) => go(movieLink(found))),
);
acceptDrops();
addEventListener("hashchange", show);
load(fill(main), view);

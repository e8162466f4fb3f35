// What the visitor rated and marked, and the ways to bring in, move and delete it.

import { h } from "../dom.js";
import { shelf } from "../poster.js";
import { notice, toast } from "../states.js";
import { uploadBox } from "../upload.js";
import {
  become,
  entriesOf,
  erase,
  hasOwnKey,
  isVisitor,
  otherId,
  ownKey,
  storedId,
  switchBack,
} from "../visitor.js";

const SHELVES = { wants: "Watchlist", rated: "Rated", watched: "Seen", dismissed: "Not for me" };
const AT_FIRST = 24;

export function mine({ go, message }) {
  const shelves = Object.keys(SHELVES).map(section).filter(Boolean);
  const start = h("a", { class: "button primary", href: "#/welcome" }, "Pick some films");
  return [
    h("section", { class: "heading" }, h("h1", {}, "My ", h("em", {}, "films"))),
    message,
    shelves.length
      ? shelves
      : notice("Nothing here yet", "The films that you rate, save or dismiss are kept here.", start),
    h(
      "div",
      { class: "keeping" },
      h(
        "section",
        {},
        h("h3", {}, "Bring your history"),
        uploadBox((summary) => go("#/mine", summary)),
      ),
      h("section", {}, h("h3", {}, "Your key"), identity(go)),
    ),
  ];
}

function section(kind) {
  const movies = entriesOf(kind).reverse();
  const drawn = (some) => shelf(some, (movie) => movie.rated && `★ ${movie.rated}`);
  const first = drawn(movies.slice(0, AT_FIRST));
  const all = h(
    "button",
    { class: "link", onclick: () => (first.replaceWith(drawn(movies)), all.remove()) },
    "Show all",
  );
  return (
    movies.length > 0 &&
    h(
      "section",
      {},
      h("h3", {}, `${SHELVES[kind]} · ${movies.length}`),
      first,
      movies.length > AT_FIRST && all,
    )
  );
}

function identity(go) {
  const attempt = (work) =>
    work.then(
      () => go("#/"),
      (problem) => toast(problem.message),
    );
  const field = h("input", {
    required: true,
    autocomplete: "off",
    placeholder: "Your key, or a user's id",
    "aria-label": "Key or user id",
  });
  function onsubmit(event) {
    event.preventDefault();
    const given = field.value.trim();
    const replacesKey = isVisitor(given) && hasOwnKey() && given !== ownKey();
    if (!replacesKey || confirm("This browser will forget its present key, and so its films. Go on?"))
      attempt(become(given));
  }
  const isOwn = isVisitor(storedId());
  const whose = isOwn ? "your data" : `the user "${storedId()}"`;
  const remove = () =>
    confirm(`Delete ${whose}, with every rating and list? This cannot be undone.`) && attempt(erase());
  const key = h(
    "details",
    { class: "facts" },
    h("summary", {}, "Show the secret key that opens your films in another browser"),
    h("code", {}, ownKey()),
  );
  const other = h("p", { class: "facts" }, "You are looking at the user ", h("code", {}, storedId()), ".");
  return [
    storedId() && (isOwn ? key : other),
    otherId() && h("button", { class: "link", onclick: () => attempt(switchBack()) }, "Back to my own films"),
    h("form", { class: "inline", onsubmit }, field, h("button", { class: "button" }, "Switch")),
    storedId() &&
      h("button", { class: "link wrong", onclick: remove }, isOwn ? "Delete all my data" : "Delete this user"),
  ];
}

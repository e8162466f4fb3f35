// The visitor's recommendations.

import { actions, predicted } from "../actions.js";
import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { chosenIn, filterBar, METHODS, queryOf } from "../filters.js";
import { poster, shelf } from "../poster.js";
import { reason } from "../reason.js";
import { load, notice } from "../states.js";
import { entriesOf, storedId, userPath } from "../visitor.js";
import { counted, factsOf, movieLink, titleOf } from "../words.js";

const STEP = 12;
const MOST = 96;

export function list({ catalogue, query, go, message }) {
  const region = h("div");
  const lede = h("p", { class: "lede" });
  const basis = h("span");
  let chosen = chosenIn(query);
  let n = STEP;

  /** Afterwards, the keyboard is on the card at `place`, so that it is not thrown back to the top. */
  async function refresh(place) {
    fill(lede, METHODS[chosen.method]?.[1]);
    fill(basis, `From the ${counted(entriesOf("rated").length, "film")} you rated`);
    await load(region, cards, "Finding your films…");
    if (document.activeElement === document.body)
      region.querySelectorAll("h2 a")[place]?.focus({ preventScroll: true });
  }

  async function cards() {
    const [rows, shelves] = await (n === STEP && !String(queryOf(chosen)) ? home() : oneList());
    if (!rows.length && !shelves.length) {
      const clear = h("button", { class: "button", onclick: () => go("#/") }, "Clear the filters");
      return notice(
        "Nothing left on this shelf",
        "No film that you have not seen fits. Try another genre, or more years.",
        clear,
      );
    }
    const more = h(
      "button",
      { class: "button", onclick: () => ((n += STEP), refresh(rows.length)) },
      "Show more",
    );
    return [
      h("ol", { class: "cards" }, rows.map(card)),
      rows.length === n && n < MOST && h("p", { class: "centred" }, more),
      shelves.map(titledShelf),
    ];
  }

  /** Until the visitor narrows or lengthens it, the list is the first row of their home page. */
  async function home() {
    const rows = await get(storedId() ? `${userPath()}/home` : "home", { n, details: true });
    const first = rows[0]?.kind === "for_you" ? rows.shift().movies : [];
    return [first, rows];
  }

  const oneList = async () => [await get(`${userPath()}/recommendations`, { ...chosen, n, details: true }), []];

  const titledShelf = ({ kind, title, movies }) =>
    h(
      "section",
      { class: "row", "data-kind": kind },
      h("h2", {}, title),
      shelf(movies, (movie) => movie.genres.slice(0, 2).join(", ")),
    );

  function card(movie, place) {
    const href = movieLink(movie, chosen.method);
    return h(
      "li",
      { class: "card" },
      h("a", { href, tabindex: -1, "aria-hidden": true }, poster(movie)),
      h(
        "div",
        { class: "about" },
        h("h2", {}, h("a", { href }, titleOf(movie))),
        h("p", { class: "facts" }, factsOf(movie)),
        predicted(movie.stars),
        reason(movie),
      ),
      actions(movie, (kind) => kind !== "wants" && refresh(place)),
    );
  }

  function filtered(choices) {
    [chosen, n] = [choices, STEP];
    history.replaceState(null, "", `#/?${queryOf(chosen)}`);
    refresh();
  }

  refresh();
  return [
    h(
      "section",
      { class: "heading" },
      h("p", { class: "eyebrow" }, basis, " · ", h("a", { href: "#/welcome" }, "add more")),
      h("h1", {}, "Now showing, ", h("em", {}, "for you")),
      lede,
    ),
    message,
    filterBar(catalogue, chosen, filtered),
    region,
  ];
}

// A first visit: pick films, search for them, or bring an export. The first recommendations follow each pick.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { poster } from "../poster.js";
import { searchBox } from "../search.js";
import { load, toast } from "../states.js";
import { uploadBox } from "../upload.js";
import { entriesOf, entry, setEntry, userPath } from "../visitor.js";
import { counted, movieLink, titleOf } from "../words.js";
import { failureOf } from "../writes.js";

const LOVED = 5;
const BATCH = 24;

export async function welcome({ catalogue, go, message }) {
  const starters = await get("starters", { n: 4 * BATCH });
  const buttons = new Map();
  const wall = h("div", { class: "wall", role: "group", "aria-label": "Well-known films" });
  const tray = h("aside", {
    class: "tray",
    "aria-label": "Your first recommendations",
    "aria-live": "polite",
  });
  const more = h("button", { class: "button", onclick: () => addStarters()[0]?.focus() }, "Show me others");
  const isLoved = (movie) => entry(movie, "rated") >= 4;

  function button(movie) {
    const onclick = () => pick(movie, made.ariaPressed !== "true");
    const made = h(
      "button",
      { class: "pick", "aria-label": titleOf(movie), "aria-pressed": isLoved(movie), onclick },
      poster(movie),
    );
    buttons.set(movie.movieId, made);
    return made;
  }

  function addStarters() {
    const added = starters
      .splice(0, BATCH)
      .filter((movie) => !buttons.has(movie.movieId))
      .map(button);
    wall.append(...added);
    more.hidden = !starters.length;
    return added;
  }

  async function pick(movie, loved) {
    buttons.get(movie.movieId).ariaPressed = loved;
    try {
      await setEntry(movie, "rated", loved ? LOVED : null);
      preview();
    } catch (problem) {
      buttons.get(movie.movieId).ariaPressed = isLoved(movie);
      toast(failureOf(problem));
    }
  }

  function found(movie) {
    wall.prepend(buttons.get(movie.movieId) ?? button(movie));
    if (!isLoved(movie)) pick(movie, true);
  }

  function preview() {
    const count = entriesOf("rated").length;
    tray.hidden = !count;
    if (!count) return fill(tray);
    load(tray, async () => {
      const rows = await get(`${userPath()}/recommendations`, { n: 4 });
      return [
        h(
          "div",
          {},
          h("p", { class: "eyebrow" }, `From your ${counted(count, "film")}, try`),
          h(
            "ul",
            {},
            rows.map((movie) => h("li", {}, h("a", { href: movieLink(movie) }, titleOf(movie)))),
          ),
        ),
        h("a", { class: "button primary", href: "#/" }, "See my list"),
      ];
    });
  }

  addStarters();
  preview();
  const size = `${counted(catalogue.movies, "film")} · ${counted(catalogue.ratings, "rating")}`;
  return [
    h(
      "section",
      { class: "opening" },
      h(
        "div",
        {},
        h("p", { class: "eyebrow" }, catalogue.lastYear ? `${size} · up to ${catalogue.lastYear}` : size),
        h("h1", {}, "What should you watch ", h("em", {}, "tonight?")),
        h(
          "p",
          { class: "lede" },
          "Pick a few films that you love. Every recommendation comes with its reason.",
        ),
      ),
      h(
        "div",
        { class: "ways" },
        searchBox("Search for a film you love", found, { writes: true }),
        uploadBox((summary) => go(entriesOf("rated").length ? "#/" : "#/welcome", summary)),
      ),
    ),
    message,
    wall,
    h("p", { class: "centred" }, more),
    tray,
  ];
}

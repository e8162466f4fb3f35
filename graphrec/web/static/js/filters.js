// The method and the filters of the list. They live in the address, so Back and reload keep them.

import { h } from "./dom.js";

export const METHODS = {
  items: ["Best match", "Learned from what people who liked your films went on to like."],
  content: ["Same kind", "Films that share genres, people, tags and plot with the ones you liked."],
  neighbours: ["Kindred spirits", "What the people closest to your taste rate highly."],
  community: ["Your crowd", "The favourites of the community that you belong to."],
  trending: ["Trending", "What people have liked lately."],
  popular: ["Popular", "The most liked films that you have not seen."],
};
const DEFAULTS = { method: "items", genre: "", fromYear: "", toYear: "", obscurity: "0" };

export const chosenIn = (query) =>
  Object.fromEntries(Object.entries(DEFAULTS).map(([name, usual]) => [name, query.get(name) ?? usual]));

export const queryOf = (chosen) =>
  new URLSearchParams(Object.entries(chosen).filter(([name, value]) => value !== DEFAULTS[name]));

export function filterBar(catalogue, chosen, changed) {
  const method = ([value, [label]]) =>
    h(
      "label",
      {},
      h("input", { type: "radio", class: "unseen", name: "method", value, checked: value === chosen.method }),
      label,
    );
  const select = (name, label, options) =>
    h(
      "select",
      { name, "aria-label": label },
      options.map(([value, text]) =>
        h("option", { value, selected: String(value) === chosen[name] }, String(text)),
      ),
    );
  const decades = [];
  for (
    let year = catalogue.lastYear;
    year && year >= catalogue.firstYear - (catalogue.firstYear % 10);
    year -= 10
  ) {
    decades.push(year - (year % 10));
  }
  const onchange = ({ target }) => {
    const { fromYear, toYear } = form.elements;
    if (fromYear.value && toYear.value && +fromYear.value > +toYear.value)
      (target === toYear ? fromYear : toYear).value = "";
    changed(Object.fromEntries(new FormData(form)));
  };
  const slider = { type: "range", name: "obscurity", min: -1, max: 1, step: 0.25, value: chosen.obscurity };
  const form = h(
    "form",
    { class: "filters", onchange, onsubmit: (event) => event.preventDefault() },
    h(
      "div",
      { class: "methods", role: "radiogroup", "aria-label": "Method" },
      Object.entries(METHODS).map(method),
    ),
    h(
      "div",
      { class: "narrowing" },
      select("genre", "Genre", [["", "Any genre"], ...catalogue.genres.map((genre) => [genre, genre])]),
      select("fromYear", "From year", [["", "From year"], ...decades.map((year) => [year, `From ${year}`])]),
      select("toYear", "To year", [["", "To year"], ...decades.map((year) => [year + 9, `To ${year + 9}`])]),
      h(
        "div",
        { class: "slider" },
        "Popular",
        h("input", { ...slider, "aria-label": "Popular to obscure" }),
        "Obscure",
      ),
    ),
  );
  return form;
}

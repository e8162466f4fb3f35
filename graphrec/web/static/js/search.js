// Search as you type: a combobox that the arrow keys and Enter work.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { inks } from "./palette.js";
import { withCode } from "./states.js";
import { factsOf, titleOf } from "./words.js";

const PAUSE_MS = 80;
let made = 0;

export function searchBox(label, choose) {
  const id = `found-${++made}`;
  const list = h("ul", {
    id,
    role: "listbox",
    "aria-label": "Films found",
    onmousedown: (event) => event.preventDefault(),
  });
  const input = h("input", {
    type: "search",
    role: "combobox",
    placeholder: label,
    maxlength: 300,
    autocomplete: "off",
    "aria-label": label,
    "aria-controls": id,
    "aria-autocomplete": "list",
    oninput: soon,
    onfocus: soon,
    onblur: () => show([]),
    onkeydown,
  });
  let [found, foundFor, active, timer] = [[], "", 0];

  function soon() {
    clearTimeout(timer);
    timer = setTimeout(search, PAUSE_MS);
  }

  async function search() {
    const text = input.value.trim();
    let [movies, message] = [[], text && `No film here is called “${text}”. Try fewer words.`];
    try {
      if (text) movies = await get("search", { q: text, n: 8 });
    } catch (problem) {
      message = problem.message;
    }
    if (text === input.value.trim() && document.activeElement === input) show(movies, message, text);
  }

  function show(movies, message, text = "") {
    [found, foundFor] = [movies, text];
    const option = (movie, at) =>
      h(
        "li",
        {
          id: `${id}-${at}`,
          role: "option",
          onclick: () => pick(movie),
          ...inks(movie.genres, titleOf(movie)),
        },
        h("b", {}, titleOf(movie)),
        h("small", {}, factsOf(movie)),
      );
    fill(list, movies.length ? movies.map(option) : message && h("li", { role: "alert" }, withCode(message)));
    input.setAttribute("aria-expanded", movies.length > 0);
    activate(0);
  }

  function activate(at) {
    active = at;
    list
      .querySelectorAll("[role=option]")
      .forEach((option, i) => option.setAttribute("aria-selected", i === at));
    input.setAttribute("aria-activedescendant", found.length ? `${id}-${at}` : "");
  }

  function pick(movie) {
    input.value = "";
    show([]);
    choose(movie);
  }

  async function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && found.length) {
      event.preventDefault();
      activate((active + step + found.length) % found.length);
    } else if (event.key === "Enter") {
      if (foundFor !== input.value.trim()) await search();
      if (found.length) pick(found[active]);
    } else if (event.key === "Escape") show([]);
  }

  show([]);
  return h("div", { class: "search" }, input, list);
}

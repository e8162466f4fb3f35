// The stars and the three marks that every film offers.

import { fill, h } from "./dom.js";
import { toast } from "./states.js";
import { entry, setEntry } from "./visitor.js";
import { counted, titleOf } from "./words.js";
import { failureOf } from "./writes.js";

const MARKS = {
  watched: { label: "Seen it", done: "Marked as seen" },
  wants: { label: "Save", done: "Saved to your watchlist" },
  dismissed: { label: "Not for me", done: "Dismissed" },
};
const STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

export function actions(movie, changed) {
  const region = h("div", { class: "actions" });

  async function set(kind, value, canUndo = true) {
    const before = entry(movie, kind);
    try {
      await setEntry(movie, kind, value);
    } catch (problem) {
      return toast(failureOf(problem));
    }
    const done = !value
      ? "Taken back"
      : kind === "rated"
        ? `Rated ${counted(value, "star")}`
        : MARKS[kind].done;
    toast(`${done}: ${titleOf(movie)}`, canUndo && (() => set(kind, before, false)));
    const focused = [...region.querySelectorAll("button")].indexOf(document.activeElement);
    draw().querySelectorAll("button")[focused]?.focus();
    changed(kind);
  }

  const mark = ([kind, { label }]) =>
    h(
      "button",
      {
        class: "mark",
        "aria-pressed": !!entry(movie, kind),
        onclick: () => set(kind, entry(movie, kind) ? null : true),
      },
      label,
    );
  const draw = () =>
    fill(
      region,
      stars(movie, (value) => set("rated", value)),
      h(
        "div",
        { class: "marks", role: "group", "aria-label": `Mark ${titleOf(movie)}` },
        Object.entries(MARKS).map(mark),
      ),
    );
  return draw();
}

/** One tab stop: the arrows choose and Enter rates. Choosing the present rating takes it back. */
function stars(movie, rate) {
  const rating = entry(movie, "rated") ?? 0;
  const buttons = [1, 2, 3, 4, 5].map((value) =>
    h(
      "button",
      {
        "aria-label": counted(value, "star"),
        "aria-pressed": value === rating,
        "--filled": `${Math.max(0, Math.min(1, rating - value + 1)) * 100}%`,
        tabindex: value === (Math.ceil(rating) || 1) ? 0 : -1,
        onclick: () => rate(value === rating ? null : value),
        onkeydown: (event) => {
          if (!STEPS[event.key]) return;
          event.preventDefault();
          buttons[value - 1 + STEPS[event.key]]?.focus();
        },
      },
      h("span"),
    ),
  );
  return h("div", { class: "stars", role: "toolbar", "aria-label": `Rate ${titleOf(movie)}` }, buttons);
}

export const predicted = (stars) =>
  stars != null && h("p", { class: "predicted" }, h("b", {}, `★ ${stars.toFixed(1)}`), " predicted");

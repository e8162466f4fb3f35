// Loading, empty and error states.

import { hasToken, Problem, rememberToken } from "./api.js";
import { fill, h } from "./dom.js";

const HEADINGS = {
  offline: "Intermission",
  unavailable: "Intermission",
  not_ready: "Nearly ready",
  refused: "Nothing to show yet",
  not_found: "Not found",
  invalid: "Please change your choice",
};
/** Asking the same again would get the same answer. */
const FINAL = ["not_found", "invalid"];
export const PASSING = ["offline", "unavailable", "not_ready", "outcome_unknown"];
export const RETRY_MS = 3000;
const turns = new WeakMap();
const underWay = new Set();

export const notice = (heading, text, ...actions) =>
  h("div", { class: "notice" }, h("h2", {}, heading), h("p", {}, text), actions);

/** Fill a region with what `make` resolves to. Of overlapping calls, the latest wins. */
export async function load(region, make, waiting = "Loading…") {
  const turn = {};
  const isLatest = () => turns.get(region) === turn;
  turns.set(region, turn);
  if (!region.firstChild) fill(region, h("p", { class: "loading", role: "status" }, waiting));
  region.setAttribute("aria-busy", "true");
  let content;
  const making = (async () => make())();
  underWay.add(making);
  try {
    content = await making;
  } catch (problem) {
    if (!(problem instanceof Problem)) reportError(problem);
    const retry = () => isLatest() && region.isConnected && load(region, make, waiting);
    if (PASSING.includes(problem.type)) setTimeout(retry, RETRY_MS);
    content = problem.type === "unauthorised" ? tokenForm(retry) : failure(problem, retry);
  }
  underWay.delete(making);
  if (!isLatest()) return;
  region.removeAttribute("aria-busy");
  fill(region, content);
}

/** Resolves once the regions that are loading now have been filled. */
export const allLoaded = () => Promise.allSettled(underWay);

/** A region that starts to load at once. */
export function loading(make, waiting) {
  const region = h("div");
  load(region, make, waiting);
  return region;
}

function failure(problem, retry) {
  const action = FINAL.includes(problem.type)
    ? h("a", { class: "button", href: "./" }, "Back to your list")
    : h("button", { class: "button", onclick: retry }, "Try again");
  return h(
    "div",
    { role: "alert" },
    notice(HEADINGS[problem.type] ?? "That did not work", problem.message, action),
  );
}

function tokenForm(retry) {
  const field = h("input", {
    type: "password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    title: "A token is one word, without accents.",
    "aria-label": "Token",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    rememberToken(field.value.trim());
    retry();
  };
  return notice(
    "Tickets, please",
    "Enter this server's token. Whoever runs the server has it.",
    h("form", { class: "inline", onsubmit }, field, h("button", { class: "button primary" }, "Enter")),
    hasToken() && h("p", { class: "wrong", role: "alert" }, "That token was not accepted."),
  );
}

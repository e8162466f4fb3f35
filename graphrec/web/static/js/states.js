// Loading, empty and error states, and the message that follows an action.

import { Problem, rememberToken } from "./api.js";
import { fill, h } from "./dom.js";

const HEADINGS = {
  offline: "Intermission",
  unavailable: "Intermission",
  not_ready: "Nearly ready",
  refused: "Nothing to show yet",
  not_found: "Not in this catalogue",
};
export const PASSING = ["offline", "unavailable", "not_ready", "outcome_unknown"];
export const RETRY_MS = 3000;
const turns = new WeakMap();
let toastTimer;

/** The server's messages put commands between backticks. */
export const withCode = (text) => text.split("`").map((part, at) => (at % 2 ? h("code", {}, part) : part));

export const notice = (heading, text, ...actions) =>
  h("div", { class: "notice" }, h("h2", {}, heading), h("p", {}, withCode(text)), actions);

/** Fill a region with what `make` resolves to. Of overlapping calls, the latest wins. */
export async function load(region, make, waiting = "Loading…") {
  const turn = {};
  const isLatest = () => turns.get(region) === turn;
  turns.set(region, turn);
  if (!region.firstChild) fill(region, h("p", { class: "loading", role: "status" }, waiting));
  region.setAttribute("aria-busy", "true");
  let content;
  try {
    content = await make();
  } catch (problem) {
    if (!(problem instanceof Problem)) reportError(problem);
    const retry = () => isLatest() && region.isConnected && load(region, make, waiting);
    if (PASSING.includes(problem.type)) setTimeout(retry, RETRY_MS);
    content = problem.type === "unauthorised" ? tokenForm(retry) : failure(problem, retry);
  }
  if (!isLatest()) return;
  region.removeAttribute("aria-busy");
  fill(region, content);
}

/** A region that starts to load at once. */
export function loading(make, waiting) {
  const region = h("div");
  load(region, make, waiting);
  return region;
}

function failure(problem, retry) {
  const action =
    problem.type === "not_found"
      ? h("a", { class: "button", href: "./" }, "Back to your list")
      : h("button", { class: "button", onclick: retry }, "Try again");
  return h(
    "div",
    { role: "alert" },
    notice(HEADINGS[problem.type] ?? "That did not work", problem.message, action),
  );
}

function tokenForm(retry) {
  const field = h("input", { type: "password", required: true, pattern: "[!-~]+", "aria-label": "Token" });
  const onsubmit = (event) => {
    event.preventDefault();
    rememberToken(field.value);
    retry();
  };
  const form = h(
    "form",
    { class: "inline", onsubmit },
    field,
    h("button", { class: "button primary" }, "Enter"),
  );
  return notice(
    "Tickets, please",
    "Enter the token that this server was started with, its `GRAPHREC_TOKEN`.",
    form,
  );
}

export function toast(text, undo) {
  const region = document.querySelector("#toast");
  const button = undo && h("button", { class: "link", onclick: () => (fill(region), undo()) }, "Undo");
  fill(region, h("p", {}, h("span", {}, withCode(text)), button));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(region), 8000);
}

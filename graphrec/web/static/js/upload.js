// Takes a Letterboxd or IMDb export, chosen or dropped anywhere on the page, and says what became of it.

import { fill, h } from "./dom.js";
import { withCode } from "./states.js";
import { importFile } from "./visitor.js";
import { counted } from "./words.js";
import { failureOf } from "./writes.js";

const MAX_BYTES = 50e6;

export function uploadBox(imported) {
  const status = h("p", { class: "upload-status", role: "status" });
  const onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    fill(status, `Reading ${file.name}…`);
    try {
      if (file.size > MAX_BYTES)
        throw new Error(`${file.name} is over 50 MB. Choose the ratings file alone.`);
      const report = await importFile(file);
      fill(status);
      imported(summary(report));
    } catch (problem) {
      fill(status, h("span", { class: "wrong" }, withCode(failureOf(problem))));
    }
    input.value = "";
  };
  const input = h("input", { type: "file", accept: ".zip,.csv", class: "unseen", onchange });
  const label = h(
    "label",
    { class: "upload" },
    input,
    "Drop in a Letterboxd or IMDb export, or ",
    h("u", {}, "choose it"),
  );
  return h("div", {}, label, status);
}

export function acceptDrops() {
  const input = () => document.querySelector("input[type=file]");
  document.addEventListener("dragover", (event) => input() && event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!input() || !event.dataTransfer.files.length) return;
    event.preventDefault();
    input().files = event.dataTransfer.files;
    input().dispatchEvent(new Event("change"));
  });
}

function summary({ matched, missed, missedCount }) {
  const line = (film) =>
    h("li", {}, `${film.title ?? "Untitled"}${film.year ? ` (${film.year})` : ""}: ${film.reason}`);
  const rest =
    missedCount > missed.length && h("li", {}, `and ${counted(missedCount - missed.length, "other")}`);
  return h(
    "div",
    { class: "imported", role: "status" },
    h(
      "b",
      {},
      matched
        ? `Imported ${counted(matched, "film")}.`
        : "None of those films is in this catalogue. Pick a few by hand.",
    ),
    missedCount > 0 &&
      h(
        "details",
        {},
        h("summary", {}, `${counted(missedCount, "row")} left out`),
        h("ul", {}, missed.map(line), rest),
      ),
  );
}

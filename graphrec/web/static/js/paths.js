// Draws the two-hop paths from the visitor to a film. A thicker line carries more of the score.

import { h, svg } from "./dom.js";
import { counted, movieLink, titleOf } from "./words.js";

const STEPS = {
  movie: (path) =>
    h(
      "a",
      { href: movieLink({ movieId: path.id }) },
      h("b", {}, path.name),
      h("small", {}, path.inferred ? "you watched it" : `you gave it ${counted(path.stars, "star")}`),
    ),
  user: (path) =>
    h("span", {}, h("b", {}, "A kindred spirit"), h("small", {}, `gave it ${counted(path.stars, "star")}`)),
  community: (path) =>
    h("a", { href: `#/map/${path.id}` }, h("b", {}, path.name), h("small", {}, "your community")),
};

export function pathDrawing(movie, paths) {
  const strongest = Math.max(...paths.map((path) => path.share));
  const lines = (side, width) =>
    svg(
      "svg",
      { class: side, viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true },
      paths.map((path, at) => {
        const y = ((at + 0.5) / paths.length) * 100;
        return svg("path", { d: `M0 50C55 50 45 ${y} 100 ${y}`, "stroke-width": width(path) });
      }),
    );
  return h(
    "div",
    { class: "paths", role: "group", "aria-label": `Paths from you to ${titleOf(movie)}, strongest first` },
    h("span", { class: "end" }, "You"),
    h(
      "div",
      {},
      lines("first", () => 1.5),
    ),
    h(
      "ol",
      {},
      paths.map((path) => h("li", {}, STEPS[path.kind](path))),
    ),
    h(
      "div",
      {},
      lines("second", (path) => 1 + (6 * path.share) / strongest),
    ),
    h("span", { class: "end film" }, "This film"),
  );
}

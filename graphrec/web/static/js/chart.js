// The map: a panel for each family, a circle for each of its communities, and a pin on the visitor's.

import { h, svg } from "./dom.js";
import { inks } from "./palette.js";
import { counted } from "./words.js";

// In pixels. A family wider than a phone is shrunk there, so its captions start larger.
const CIRCLES_AREA = 190_000;
const LARGEST_RADIUS = 100;
const SMALLEST_FONT = 12;
const PHONE_WIDTH = 310;
const LETTER = 0.5; // The width of a letter, in font sizes.

export function chart(map, own, choose) {
  const radii = map.communities.map((c) => c.radius);
  const area = radii.reduce((sum, radius) => sum + Math.PI * radius ** 2, 0);
  const scale = Math.min(Math.sqrt(CIRCLES_AREA / area), LARGEST_RADIUS / Math.max(...radii));
  const panel = (family) => {
    const circles = map.communities
      .filter((c) => c.family === family.family)
      .map((c) => ({ ...c, x: c.x * scale, y: c.y * scale, r: c.radius * scale }));
    const isHome = circles.some((c) => c.community === own[0]);
    return (
      circles.length > 0 &&
      h(
        "section",
        { class: "family", ...inks([family.genre ?? ""], family.label) },
        h("p", {}, family.label),
        h("small", {}, isHome && h("b", {}, "You are here"), counted(family.size, "member")),
        drawing(family, circles, map.overlaps, own, choose),
      )
    );
  };
  return h("div", { class: "chart" }, map.families.map(panel));
}

function drawing(family, circles, overlaps, own, choose) {
  const at = new Map(circles.map((c) => [c.community, c]));
  const [left, top] = ["x", "y"].map((axis) => Math.min(...circles.map((c) => c[axis] - c.r)) - 7);
  const width = Math.max(...circles.map((c) => c.x + c.r)) + 7 - left;
  const height = Math.max(...circles.map((c) => c.y + c.r)) + 7 - top;
  const line = ({ source, target, shared }) => {
    const [a, b] = [at.get(source), at.get(target)];
    const thickness = Math.min(5, Math.sqrt(shared));
    return a && b && svg("line", { x1: a.x, y1: a.y, x2: b.x, y2: b.y, "stroke-width": thickness });
  };
  const circle = (c) =>
    svg(
      "g",
      { class: "community", "data-community": c.community, onclick: () => choose(c.community) },
      svg("title", {}, `${c.label} (${counted(c.size, "member")})`),
      svg("circle", { cx: c.x, cy: c.y, r: c.r }),
      caption(c, SMALLEST_FONT * Math.max(1, width / PHONE_WIDTH)),
    );
  return svg(
    "svg",
    { viewBox: `${left} ${top} ${width} ${height}`, width, role: "img", "aria-label": family.label },
    overlaps.map(line),
    circles.map(circle),
    circles
      .filter((c) => own.includes(c.community))
      .map((c) => svg("circle", { class: "here", cx: c.x, cy: c.y, r: c.r + 4 })),
  );
}

/** The first of a community's titles, or else of its words, that fits its circle whole. */
function caption({ titles, words, x, y, r }, smallest) {
  const size = Math.max(smallest, Math.min(1.5 * smallest, r / 4));
  const [letters, rows] = [(1.7 * r) / (size * LETTER), (1.4 * r) / (1.1 * size)];
  const lines = [...titles, ...words]
    .map((text) => wrapped(text, letters))
    .find((lines) => lines.length <= rows && lines.every((line) => line.length <= letters));
  const top = y + size * (0.33 - 0.55 * ((lines?.length ?? 0) - 1));
  return lines?.map((text, row) => svg("text", { x, y: top + 1.1 * size * row, "font-size": size }, text));
}

function wrapped(text, letters) {
  const lines = [];
  for (const word of text.split(" ")) {
    if (lines.length && `${lines.at(-1)} ${word}`.length <= letters) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines;
}

// The map of communities: a circle each, a line where two share members, and a pin on the visitor's.

import { svg } from "./dom.js";
import { inks } from "./palette.js";
import { counted } from "./words.js";

const SCALE = 1000;
const LETTER = 0.5; // The width of a letter, in font sizes.

export const inksOf = (community) => inks([community.genre ?? ""], community.label);

export function chart(map, own, choose) {
  const at = new Map(
    map.communities.map((c) => [c.community, { ...c, x: c.x * SCALE, y: c.y * SCALE, r: c.radius * SCALE }]),
  );
  const line = ({ source, target, shared }) => {
    const [a, b] = [at.get(source), at.get(target)];
    return svg("line", {
      x1: a.x,
      y1: a.y,
      x2: b.x,
      y2: b.y,
      "stroke-width": Math.min(5, Math.sqrt(shared)),
    });
  };
  const circle = (c) =>
    svg(
      "g",
      { class: "community", "data-community": c.community, onclick: () => choose(c.community), ...inksOf(c) },
      svg("title", {}, `${c.label} (${counted(c.size, "member")})`),
      svg("circle", { cx: c.x, cy: c.y, r: c.r }),
      caption(c),
    );
  const pin = (c, place) =>
    svg(
      "g",
      { class: "here" },
      svg("circle", { cx: c.x, cy: c.y, r: c.r + 5 }),
      place === 0 &&
        svg(
          "g",
          {
            class: "flag",
            "--x": `${c.x}px`,
            "--y": `${c.y - c.r - 5}px`,
            "--side": c.x < 140 ? 1 : c.x > SCALE - 140 ? -1 : 0,
          },
          svg("path", { d: "M0 0-7-10h14z" }),
          svg("rect", { x: -62, y: -37, width: 124, height: 28, rx: 14 }),
          svg("text", { y: -17.5 }, "You are here"),
        ),
    );
  return svg(
    "svg",
    {
      class: "chart",
      viewBox: `0 -60 ${map.width * SCALE} ${map.height * SCALE + 66}`,
      role: "img",
      "aria-label": "Map of the communities",
    },
    map.overlaps.map(line),
    [...at.values()].map(circle),
    own.filter((number) => at.has(number)).map((number, place) => pin(at.get(number), place)),
  );
}

/** As much of the label as fits the circle, in up to four lines. */
function caption({ label, x, y, r }) {
  const size = Math.max(11, Math.min(21, r / 3.8));
  const room = (1.6 * r) / (size * LETTER);
  const all = [];
  for (const word of label.split(" ")) {
    if (all.length && `${all.at(-1)} ${word}`.length <= room) all.push(`${all.pop()} ${word}`);
    else all.push(word);
  }
  const lines = all.slice(0, Math.min(4, Math.floor((1.05 * r) / size)));
  if (lines.length < Math.min(2, all.length) || lines.some((text) => text.length > room + 2)) return null;
  if (lines.length < all.length) lines.push(`${lines.pop().replace(/[,:]$/, "")}…`);
  const top = y + size * (0.33 - 0.55 * (lines.length - 1));
  const row = (text, at) =>
    svg("text", { x, y: top + 1.1 * size * at, "font-size": size, class: size < 19 && "fine" }, text);
  return lines.map(row);
}

// A recommendation's `because`, as a sentence.

import { h } from "./dom.js";
import { capital } from "./words.js";

const SENTENCES = [
  [/^you liked (.*)/s, (names) => ["Because you liked ", h("i", {}, names)]],
  [/^liked in your community: (.*)/s, (names) => ["A favourite among fans of ", h("i", {}, names)]],
  [/^liked by similar users: /, () => "Loved by the people whose taste is closest to yours"],
  [/^popular$/, () => "Loved by a great many people"],
];

export function reason(because) {
  const [pattern, say] = SENTENCES.find(([pattern]) => pattern.test(because)) ?? [/(.*)/s, capital];
  return h("p", { class: "reason" }, say(because.match(pattern)[1]));
}

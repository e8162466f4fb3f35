// Shows the chosen circle's card beside the map, and searches the cards. The page reads well without it.
const circles = [...document.querySelectorAll("#map a")];
const cardOf = (circle) => document.getElementById(`community-${circle.dataset.number}`);

const shelves = [...document.querySelectorAll(".shelf")];
const users = new Map(); // From an id to the cards that have it as a member, or else as their closest.
for (const card of document.querySelectorAll(".card")) {
  for (const kind of ["members", "closest"]) {
    for (const id of JSON.parse(card.dataset[kind])) {
      if (!users.has(id)) users.set(id, { kind, cards: [] });
      users.get(id).cards.push(card);
    }
  }
}

function choose(chosen) {
  const copy = cardOf(chosen).cloneNode(true);
  copy.removeAttribute("id");
  copy.classList.remove("unmatched");
  document.getElementById("chosen").replaceChildren(copy);
  for (const circle of circles) circle.classList.toggle("lit", circle === chosen);
  for (const line of document.querySelectorAll("#map line")) {
    line.classList.toggle("lit", line.dataset.ends.split(" ").includes(chosen.dataset.number));
  }
}

/** The cards that fit what was typed, and a sentence about them. An id comes before any other reading. */
function find(text) {
  const cards = circles.map(cardOf);
  const id = users.has(text) ? text : text.replace(/^user\s+/i, "");
  const user = users.get(id);
  if (user?.kind === "closest") return [user.cards, `User ${id} is in no community. This is the closest.`];
  if (user) return [user.cards, `User ${id} is in ${user.cards.length} of ${cards.length}.`];
  if (id !== text) return [[], `There is no user ${id} in these communities.`];
  // A number must be whole, or 196 would find the 1960s.
  const fits = /^\d+$/.test(text)
    ? (words) => words.split(/\W+/).includes(text)
    : (words) => words.includes(text.toLowerCase());
  const found = cards.filter((card) => fits(wordsOf(card)));
  return [found, text && `${found.length} of ${cards.length}`];
}

function wordsOf(card) {
  const heading = card.closest(".shelf").firstElementChild;
  const parts = [heading.childNodes[1], ...card.querySelectorAll("h3, li span, .chip, div p")];
  return parts.map((part) => part.textContent.toLowerCase()).join(" ");
}

function search(text) {
  const [found, sentence] = find(text);
  for (const circle of circles) {
    const isOut = !found.includes(cardOf(circle));
    cardOf(circle).classList.toggle("unmatched", isOut);
    circle.classList.toggle("dim", isOut);
  }
  for (const shelf of shelves) {
    shelf.classList.toggle("unmatched", !found.some((card) => shelf.contains(card)));
    shelf.classList.toggle("folded", !text);
  }
  document.getElementById("found").value = sentence;
}

for (const circle of circles) {
  circle.addEventListener("click", (event) => {
    event.preventDefault();
    choose(circle);
    document.getElementById("chosen").scrollIntoView({ block: "nearest" });
  });
}
for (const shelf of shelves) {
  shelf.querySelector("button")?.addEventListener("click", () => shelf.classList.remove("folded"));
}
if (circles.length) {
  document.getElementById("search").addEventListener("input", (event) => search(event.target.value.trim()));
  search("");
  choose(circles[0]);
}

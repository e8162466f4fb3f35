// Shows the chosen circle's card beside the map, and searches the cards. The page reads well without it.
const circles = [...document.querySelectorAll("#map a")];
const cardOf = (circle) => document.getElementById(`community-${circle.dataset.number}`);

function choose(chosen) {
  const copy = cardOf(chosen).cloneNode(true);
  copy.removeAttribute("id");
  copy.hidden = false;
  document.getElementById("chosen").replaceChildren(copy);
  for (const circle of circles) circle.classList.toggle("lit", circle === chosen);
  for (const line of document.querySelectorAll("#map line")) {
    line.classList.toggle("lit", line.dataset.ends.split(" ").includes(chosen.dataset.number));
  }
}

function search(text) {
  const wanted = text.trim().toLowerCase();
  const [first, rest] = document.querySelectorAll(".cards");
  let found = 0;
  circles.forEach((circle, place) => {
    const card = cardOf(circle);
    card.hidden = !card.textContent.toLowerCase().includes(wanted);
    circle.classList.toggle("dim", card.hidden);
    (wanted || place < openCards ? first : rest).append(card);
    found += !card.hidden;
  });
  if (rest) rest.parentElement.hidden = Boolean(wanted);
  document.getElementById("found").value = wanted ? `${found} of ${circles.length}` : "";
}

const openCards = document.querySelectorAll("#cards .card").length;
for (const circle of circles) {
  circle.addEventListener("click", (event) => {
    event.preventDefault();
    choose(circle);
  });
}
document.getElementById("search")?.addEventListener("input", (event) => search(event.target.value));
if (circles.length) choose(circles[0]);

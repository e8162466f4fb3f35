"""The guide in Neo4j Browser, after only `load movielens` and `communities --k 11`."""

import re
from urllib.parse import urlsplit

import pytest

from graphrec.store.slides import literal, reference, tour
from tests.town import taste_of

PATIENCE = 90_000
STOP_ANIMATIONS = """() => {
    const still = new CSSStyleSheet();
    still.replaceSync("*, ::before, ::after { animation: none !important; transition: none !important }");
    document.adoptedStyleSheets.push(still);
}"""
"""Browser's spinner would take the processor from the query that it waits for."""
SLIDES = {slide.title: slide for slide in [*tour(), *reference()]}
MAY_HAVE_NULLS = ("movie", "communities", "my_communities", "A user's communities")
"""A film may have no plot, and a community no genre."""


class Guide:
    def __init__(self, page):
        self.frames = page.locator("[data-testid=frame]")

    def run(self, title, **typed):
        """Follow the contents to a slide, fill in its boxes and play it. Returns the result's frame."""
        self.frames.locator("a.to-slide").get_by_text(title, exact=True).last.click()
        slide = self.frames.filter(has=self.frames.page.get_by_role("heading", name=title, exact=True))
        for name, text in typed.items():
            slide.locator(f"[value-for={name}]").fill(text)
            slide.locator(f"[value-for={name}]").press("End")
        slide.locator("pre.runnable i").click()
        result = self.frames.first
        result.locator("table, svg g.node").first.wait_for()
        return result

    def read(self, title, **typed):
        """The result's table, or the captions of its drawing, without white space."""
        result = self.run(title, **typed)
        # A drawing has a table too, of the properties of whichever node has drifted under the pointer.
        captions = result.locator("svg g.node, svg g.relationship").all_text_contents()
        text = "|".join(captions or result.locator("tbody td").all_text_contents())
        self.close(2)
        return squeezed(text)

    def close(self, count):
        for _ in range(count):
            frame = self.frames.first.element_handle()
            frame.query_selector("[title=Close]").dispatch_event("click")
            frame.wait_for_element_state("hidden")


def squeezed(text):
    return re.sub(r"\s", "", text)


def rows(graph, title, **values):
    """A slide's query as if its first line had been edited."""
    slide = SLIDES[title]
    first = ", ".join(f"{literal(value)} AS {name}" for name, value in (slide.fields | values).items())
    return graph.query(f"WITH {first or '1 AS once'}\n{slide.body}")


@pytest.fixture
def guide(ml100k, page):
    url, username, password = (
        line.split(" ")[-1] for line in ml100k.command("browser --no-open").stdout.splitlines()
    )
    page.set_default_timeout(PATIENCE)
    page.goto(url)
    page.evaluate(STOP_ANIMATIONS)
    page.locator("[data-testid=username]").fill(username)
    page.locator("[data-testid=password]").fill(password)
    page.locator("[data-testid=connect]").click()
    page.get_by_text("Each slide has one query").wait_for()
    return Guide(page)


def test_every_slide_shows_a_result_and_nothing_leaves_the_machine(ml100k, guide, page):
    shown = {title: guide.read(title) for title in SLIDES}
    assert "Run`graphrecbuildabout`" in shown.pop("similar_by_meaning"), "ML-100K has no text to embed"
    for title, text in shown.items():
        assert not re.search(r"^$|Run`graphrec|Nothingfound|Thereisno|Nofilm", text), title
        assert title in MAY_HAVE_NULLS or "null" not in text, title
        assert not re.search(r"\d\.\d{5}", text) or title in ("Why that film?", "explain"), title
    assert "StarTrek" in shown["Find a film"]
    assert squeezed(ml100k.recommend("196")["title"][0])[:6] in shown["Why that film?"]

    other = guide.read("A user's list", who="13")
    assert "user13" in other and all(squeezed(title) in other for title in ml100k.recommend("13")["title"])
    liked = guide.read("Two films I like", firstFilm="schindler's list", secondFilm="Casablanca (1942)")
    assert "Schindler'sList(1993),Casablanca(1942)" in liked
    assert {urlsplit(address).hostname for address in page.requests_made} - {None} == {"localhost"}


def test_a_slide_gives_the_commands_list(ml100k):
    liked = ml100k.recommend(like=["Toy Story", "Aladdin (1992)"])
    assert rows(ml100k, "Two films I like")["movieId"].tolist() == liked["movieId"].tolist()
    unquoted = rows(ml100k, "A user's list", who=13)
    assert unquoted["movieId"].tolist() == ml100k.recommend("13")["movieId"].tolist()


def test_the_community_slide_draws_the_chosen_one(ml100k):
    card, drawn = ml100k.community_card(3), rows(ml100k, "One community", number=3).groupby("kind")["name"]
    assert drawn.get_group("movie").tolist() == [movie["title"] for movie in card["favourites"]]
    assert set(drawn.get_group("member")) <= set(ml100k.grouping()["members"][2])


@pytest.mark.parametrize(
    ("title", "values", "said"),
    [
        ("A user's list", {"who": "nobody"}, "There is no user nobody. Try "),
        ("Two films I like", {"secondFilm": "zzz"}, 'No film matches "zzz".'),
        ("Why that film?", {"film": "zzz"}, 'No film matches "zzz".'),
        ("Find a film", {"theText": "zzz"}, "Nothing found"),
        ("One community", {"number": "999"}, "There is no community 999."),
    ],
)
def test_a_slide_says_what_it_could_not_find(ml100k, title, values, said):
    (row,) = rows(ml100k, title, **values).to_dict("records")
    assert row["for"].startswith(said)


@pytest.mark.parametrize("title", ["recommend_neighbours", "recommend_community"])
def test_someone_newer_than_the_build_gets_a_personal_list(town, title):
    town.recommend("1", method=title.removeprefix("recommend_"))
    for movie in (10, 13, 16, 19):
        town.rate("late", f"id:{movie}", 5)
    listed = rows(town, title, who="late")
    assert {taste_of(movie) for movie in listed["movieId"][:5]} == {taste_of(10)}
    assert listed["because"].str.startswith("liked ").all()

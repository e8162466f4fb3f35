import json
import re
from itertools import combinations
from xml.etree import ElementTree

import pytest

from graphrec.errors import RefusedError
from tests.chromium import FONT_PIXELS
from tests.town import GENRES, taste_of

HOSTILE = "$\\frac{$ </script><img src=x onerror=alert(1)> \x07 千"
PLOTS = ["map", "similarity", "sweep", "silhouette", "scatter", "comparison"]


@pytest.fixture(scope="module")
def graph(town):
    town.query("MATCH (m:Movie) SET m.title = $text + m.movieId", {"text": HOSTILE}, write=True)
    town.query("MATCH (u:User) WHERE u.userId <> '19' SET u.userId = 'visitor-' + u.userId", write=True)
    town.build_similarity(neighbours=8)
    town.communities(k=5, name="<i>five</i>")
    return town


@pytest.fixture(scope="module")
def files(graph, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "town.html"
    graph.command("report --plots svg", path)
    return path


def test_the_map_is_plain_data_with_true_overlaps(graph):
    found, members = graph.community_map(), graph.grouping()["members"].map(set)
    assert json.loads(json.dumps(found)) == found
    assert [circle["size"] for circle in found["communities"]] == members.map(len).tolist()
    shared = {(a + 1, b + 1): len(members[a] & members[b]) for a, b in combinations(members.index, 2)}
    drawn = {(overlap["source"], overlap["target"]): overlap["shared"] for overlap in found["overlaps"]}
    assert drawn
    assert drawn == {pair: count for pair, count in shared.items() if count}


def test_a_card_describes_its_members(graph):
    card, members = graph.community_card(1), graph.grouping()["members"][0]
    taste = taste_of(members[0].removeprefix("visitor-"))
    assert json.loads(json.dumps(card)) == card == graph.community_cards()[0]
    assert card["genre"] == card["genres"][0]["name"] == GENRES[taste]
    assert card["demographics"]["medianAge"] == (18, 35, 56)[taste]
    fans = graph.value(
        """MATCH (u)-[r:RATED]->(:Movie {movieId: $id}) WHERE r.rating >= 4 AND u.userId IN $ids
        RETURN count(*)""",
        id=card["favourites"][0]["movieId"],
        ids=members,
    )
    assert card["favourites"][0]["share"] == pytest.approx(fans / len(members), abs=1e-4)


def test_no_visitor_is_named(files):
    page = files.read_text("utf-8")
    assert "a visitor" in page and "visitor-" not in page


def test_every_plot_is_a_well_formed_file(files):
    for name in PLOTS:
        assert ElementTree.parse(files.parent / "town-plots" / f"{name}.svg").getroot().tag.endswith("svg")


def test_the_page_stands_alone_and_titles_stay_text(graph, files, page):
    page.goto(files.as_uri())
    count = len(graph.grouping())
    assert page.locator("#map circle").count() == page.locator(".cards .card").count() == count
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 5
    assert "<i>five</i>" in page.locator("header").inner_text()
    page.locator("#map a[data-number='3']").click()
    assert page.locator("#chosen h3").text_content() == graph.community_card(3)["label"]
    page.locator("#search").fill("western")
    assert 0 < page.locator(".cards .card:visible").count() < count
    assert [url for url in page.requests_made if not url.startswith("data:")] == [files.as_uri()]


def test_the_findings_are_true_and_come_first(graph, files, page):
    page.goto(files.as_uri())
    assert page.locator("section").first.get_attribute("id") == "findings"
    assert re.search(r"Made on \d{4}-\d\d-\d\d", page.locator("header").inner_text())
    assert not page.locator(".stale").count()
    members, families = graph.grouping()["members"], graph.community_map()["families"]
    assert page.locator(".tastes li").count() == len(families)
    own = {user for number in families[0]["communities"] for user in members[number - 1]}
    said = page.locator(".tastes p").first.text_content()
    share, movie = re.search(r"(\d+)% liked .*?千(\d+), against", said).groups()
    liked_by = graph.value(
        "MATCH (u)-[r:RATED]->(:Movie {movieId: $id}) WHERE r.rating >= 4 RETURN collect(u.userId)", id=movie
    )
    assert int(share) == round(100 * len(own & set(liked_by)) / len(own))
    counts = re.findall(r"(\d+) of \d+ people", page.locator("main").text_content())
    assert counts and min(map(int, counts)) >= 10


def test_a_search_for_a_user_finds_their_communities(graph, files, page):
    page.goto(files.as_uri())
    own = [f"community-{number}" for number in graph.communities_of("19")["community"]]
    shown = page.locator(".cards .card:visible")
    for text, expected in {"19": own, "User 19": own, "user 99999": [], "195": []}.items():
        page.locator("#search").fill(text)
        assert sorted(shown.evaluate_all("cards => cards.map(card => card.id)")) == sorted(expected)


def test_the_page_is_legible_on_a_phone(files, page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(files.as_uri())
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert min(page.locator("#map text").evaluate_all(FONT_PIXELS)) >= 10
    # The plots have 9-point text, which is 12 pixels at their natural size.
    scales = page.evaluate("[...document.images].map(image => image.width / image.naturalWidth)")
    assert min(scales) * 12 >= 10


def test_print_has_every_card_and_whole_tables(graph, files, page):
    page.goto(files.as_uri())
    page.locator("#search").fill("user 19")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})
    assert page.locator(".cards .card:visible").count() == len(graph.grouping())
    assert page.locator("table").evaluate_all("all => all.every(t => t.getBoundingClientRect().right <= 700)")
    # The colours are backgrounds, which a PDF leaves out unless the page insists.
    assert page.locator(".badge").first.evaluate("e => getComputedStyle(e).printColorAdjust") == "exact"
    assert page.pdf().startswith(b"%PDF")


def test_a_grouping_without_communities_says_so(graph, tmp_path):
    graph.communities(k=40, name="none")
    graph.report(tmp_path / "none.html", plots=None)
    assert "No communities" in (tmp_path / "none.html").read_text("utf-8")


def test_only_an_earlier_report_is_replaced(graph, files):
    notes = files.with_name("notes.html")
    notes.write_text("mine")
    with pytest.raises(RefusedError, match="--overwrite"):
        graph.report(notes)
    assert notes.read_text() == "mine"
    graph.clusters(genres="Horror", count=1, name="one")
    files.unlink()
    plot = files.parent / "town-plots" / "scatter.png"
    plot.write_text("mine")
    with pytest.raises(RefusedError, match=r"scatter\.png"):
        graph.report(files, grouping="one")
    assert plot.read_text() == "mine" and not files.exists()
    graph.report(files, grouping="one", overwrite=True)
    assert re.search(r"Their mean stars are Horror \d\.\d", files.read_text("utf-8"))
    assert plot.read_bytes().startswith(b"\x89PNG")
    files.unlink()
    graph.rate("19", "id:1", 1)
    graph.report(files, grouping="one", plots="svg")
    assert "These communities are stale" in files.read_text("utf-8")

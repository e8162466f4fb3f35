"""The page does only what the visitor meant: through Back, double clicks, other tabs and imports."""

import re
import secrets

import pytest

from graphrec.visitors import id_of_secret
from tests.web.site import body
from tests.web.visiting import PHONE, drop, expect, fits, history, secret_of, visitor

LETTERBOXD = "Date,Name,Year,Letterboxd URI"


@pytest.fixture
def arrive(site, checked_page):
    """Opens an address as a visitor who has given these stars, by movie id."""

    def open_as(stars, address="#/"):
        page = checked_page
        secret = secrets.token_hex(16)
        user, headers = id_of_secret(secret), {"Visitor-Secret": secret}
        for movie, rating in stars.items():
            given = {"rating": rating, "timestamp": 1_000_000_000}
            site.put(f"/api/users/{user}/ratings/{movie}", json=given, headers=headers).raise_for_status()
        page.goto(f"{site.base_url}/static/icon.svg")
        page.evaluate(
            "stored => Object.assign(localStorage, stored)",
            {"graphrec.user": user, "graphrec.secret": secret},
        )
        page.goto(f"{site.base_url}/{address}")
        return page

    return open_as


def press(within, name):
    """By keyboard, because the page ignores a click that closely follows another on the same spot."""
    within.get_by_role("button", name=name, exact=True).press("Enter")


def card_of(page, title):
    return page.locator(".card", has=page.get_by_role("link", name=title, exact=True))


def says(page, text):
    expect(page.locator("#toast")).to_contain_text(text)


def test_back_keeps_the_place_and_the_filters_stay(arrive):
    page = arrive(dict.fromkeys(range(9, 24), 4))
    cards = page.locator(".card")

    def leave_and_come_back(place, count):
        link = cards.nth(place).locator("h2 a")
        link.scroll_into_view_if_needed()
        top = page.evaluate("scrollY")
        link.click()
        expect(page.locator(".feature")).to_be_visible()
        page.go_back()
        expect(link).to_be_focused()
        assert cards.count() == count and page.evaluate("scrollY") == top > 0

    for count in (24, 36):
        press(page, "Show more")
        expect(cards).to_have_count(count)
    leave_and_come_back(29, 36)
    page.get_by_text("Same kind").click()
    page.get_by_label("Genre").select_option("Western")
    page.get_by_role("link", name="My films").click()
    press(page, "Show more")
    leave_and_come_back(14, 15)

    page.get_by_role("link", name="For you").click()
    expect(page.get_by_label("Genre")).to_have_value("Western")
    page.evaluate("location.hash += '&fromYear=2500'")
    press(page, "Clear the filters")
    expect(page.get_by_label("Genre")).to_have_value("")
    expect(page.get_by_label("Same kind")).to_be_checked()


def test_a_double_click_acts_once_and_undo_is_at_hand(arrive, site):
    page = arrive({9: 5})
    page.clock.install()
    first, title = page.locator(".card").first, page.locator(".card h2").first
    best = title.inner_text()
    first.get_by_role("button", name="Not for me").click()
    expect(title).not_to_have_text(best)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.clock.fast_forward("01:00")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Undo")).to_be_focused()
    page.keyboard.press("Enter")
    expect(title).to_have_text(best)
    assert history(site, page) == [("rated", "9")]

    title.get_by_role("link").click()
    press(page.locator(".feature"), "Seen it")
    says(page, "Marked as seen")
    page.go_back()
    expect(title).not_to_have_text(best)
    page.keyboard.press("Control+z")
    expect(title).to_have_text(best)

    page.set_viewport_size(PHONE)
    press(first, "Save")
    undo = page.get_by_role("button", name="Undo").bounding_box()
    for x, y in ((undo["x"] - 10, undo["y"] + 20), (undo["x"] + 20, undo["y"] - 15)):
        assert page.evaluate("([x, y]) => !!document.elementFromPoint(x, y).closest('#toast')", [x, y])
    targets = page.locator("button, select, nav a, .methods label, .slider input")
    sizes = targets.evaluate_all("all => all.map(one => Math.min(one.offsetWidth, one.offsetHeight))")
    assert min(sizes) >= 44 and fits(page)


def test_obscure_lists_leave_out_the_well_known_under_popular_too(arrive, town):
    page = arrive({9: 5}, "#/?method=popular")
    titles, slider = page.locator(".card h2"), page.get_by_label("Popular to obscure")
    expect(slider).to_have_attribute("min", "0")
    expect(titles).to_have_count(12)
    famous = titles.all_inner_texts()
    slider.fill("1")
    expect(titles.first).not_to_have_text(famous[0])
    counts = town.query("MATCH (m:Movie) RETURN m.title AS title, COUNT { (m)<-[:RATED]-() } AS n")
    listed = counts[counts["title"].isin(titles.all_inner_texts())]
    assert len(listed) and listed["n"].max() <= counts["n"].median()


def test_the_wall_changes_no_rating_and_keeps_its_picks(arrive, site):
    disliked = body(site.get("/api/starters?n=1"))[0]["movieId"]
    page = arrive({disliked: 1}, "#/welcome")
    tile = page.locator(".pick", has_text="★ 1")
    tile.click()
    says(page, "1 star")
    box = page.get_by_role("combobox", name="Search for a film")
    box.fill("western film 89")
    page.get_by_role("option").first.click()
    expect(page.locator(".tray")).to_contain_text("From your 2 films")
    page.reload()
    expect(page.locator(".pick").first).to_contain_text("Western Film 89")
    page.get_by_role("button", pressed=True).click()
    expect(page.locator(".tray")).to_contain_text("From your 1 film")
    assert history(site, page, "rating") == [("rated", disliked, 1)]


def test_tabs_agree_and_nothing_stale_is_written(arrive, site):
    page = arrive({9: 5}, "#/movie/12")
    other = page.context.new_page()
    other.goto(f"{site.base_url}/#/mine")

    def rate_on_another_device(stars):
        address = f"/api/users/{visitor(page)}/ratings/12"
        site.put(address, json={"rating": stars}, headers=secret_of(page)).raise_for_status()

    rate_on_another_device(2)
    press(page, "4 stars")
    expect(other.get_by_role("heading", name="Rated · 2")).to_be_visible()
    press(page, "Undo")
    expect(page.get_by_role("button", name="2 stars", pressed=True)).to_be_visible()
    press(page, "3 stars")
    says(page, "Rated 3 stars")
    rate_on_another_device(1)
    press(page, "Undo")
    says(page, "changed somewhere else")
    assert ("rated", "12", 1) in history(site, page, "rating")

    press(page, "5 stars")
    says(page, "Undo")
    other.get_by_label("Key or user id").fill("3")
    press(other, "Switch")
    says(page, "Another tab switched")
    page.get_by_role("link", name="My films").click()
    press(page, "Back to my own films")
    expect(other.locator(".eyebrow")).to_contain_text("2 films you have seen")
    page.get_by_role("link", name="My films").click()
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Delete all my data")
    expect(other.locator("h1")).to_contain_text("What should you watch")


def test_my_films_can_be_searched_sorted_and_changed(arrive, site):
    page = arrive({9: 5, 12: 2, 13: 3})
    saved = page.locator(".card h2").first.inner_text()
    press(page.locator(".card").first, "Save")
    page.get_by_role("link", name="My films").click()
    press(card_of(page, saved), "Not for me")
    expect(page.locator(".collection h3")).to_have_text(["Rated · 3", "Not for me · 1"])
    press(page, "Undo")
    expect(page.locator(".collection h3")).to_have_text(["Watchlist · 1", "Rated · 3"])
    press(card_of(page, saved), "Save")

    page.get_by_label("Order").select_option("Fewest stars")
    page.get_by_label("Search my films").fill("HORROR")
    expect(page.locator(".card h2")).to_have_text(["Horror Film 12", "Horror Film 9"])
    press(card_of(page, "Horror Film 12"), "Half stars")
    press(card_of(page, "Horror Film 12"), "3.5 stars")
    press(card_of(page, "Horror Film 9"), "Remove rating")
    expect(page.get_by_role("heading", name="Seen · 1")).to_be_visible()
    assert history(site, page, "rating") == [("rated", "12", 3.5), ("rated", "13", 3), ("watched", "9", None)]
    press(page, "Undo")
    says(page, "Taken back")
    assert ("rated", "9", 5, 1_000_000_000) in history(site, page, "rating", "timestamp")


def test_every_dropped_file_is_read_and_what_was_left_out_can_be_put_right(visit, site):
    page, reports = visit, visit.locator(".imported")
    expect(page.locator(".pick").first).to_be_visible()
    watched = {"watched.csv": f"{LETTERBOXD}\n2020-01-01,The Matrix,1999,a\n"}
    drop(page, watched)
    expect(page.locator(".card").first).to_be_visible()
    ratings = f"{LETTERBOXD},Rating\n2020-01-01,Unheard Of,1970,b,3.5\n2020-01-01,Horror Film 9,1940,c,4\n"
    drop(page, watched | {"ratings.csv": ratings, "notes.csv": "a,b\n1,2\n"})
    page.get_by_role("link", name="Communities").click()
    says(page, "notes.csv could not be imported")
    page.reload()
    expect(reports).to_contain_text(["Imported 1 film", "Nothing new", "Imported 1 film", "Not saved"])

    page.get_by_text("1 row left out").click()
    press(page, "Find it")
    page.get_by_role("combobox", name="Find the right film").fill("sabrina 1954")
    page.get_by_role("option", name="Sabrina").first.click()
    expect(reports.nth(2)).to_contain_text("taken as Sabrina (1954)")
    page.get_by_text("matched by a near title or year").click()
    press(page.get_by_role("listitem").filter(has_text="taken as Horror Film 9 (1939)"), "Not this film")
    says(page, "Taken back")
    assert history(site, page, "rating") == [("rated", "3", 3.5), ("watched", "1", None)]


def test_a_link_opens_a_list_for_two_until_it_is_revoked(arrive, chromium):
    page = arrive({9: 5, 12: 5}, "#/together")
    press(page, "Make a link")
    with chromium.new_context() as elsewhere:
        friend = elsewhere.new_page()
        friend.goto(page.get_by_label("Your link").input_value())
        friend.get_by_role("link", name="Pick some films").click()
        friend.get_by_role("button", name="Horror Film").first.click()
        friend.get_by_role("link", name="See our list").click()
        reasons = friend.locator(".card").first.locator(".reason")
        expect(reasons).to_contain_text(["You: Because you liked", "Your friend: Suits their taste"])
        press(page, "Revoke")
        says(page, "no longer works")
        friend.get_by_label("Genre").select_option("Horror")
        expect(friend.get_by_role("alert")).to_contain_text("revoked")


def test_the_search_box_takes_a_description_and_lists_narrow_by_length_and_person(arrive, site, town):
    shark = {"plot": "A great white terrorises the beaches of an island.", "runtime": 124}
    for movie, details in {88: shark, 89: {"runtime": 85}}.items():
        site.patch(f"/api/movies/{movie}", json=details | {"directors": ["Agnès Varda"]}).raise_for_status()
    town.build_about()
    page = arrive({9: 5})
    titles, box = page.locator(".card h2"), page.get_by_label("Find or describe a film")
    page.get_by_label("Director or actor").fill("varda")
    page.keyboard.press("Enter")
    expect(titles).to_have_count(2)
    page.get_by_label("Length").select_option("90")
    expect(titles).to_have_text(["Western Film 89"])

    page.evaluate("location.hash = '#/?fromYear=1990&toYear=1959'")
    expect(page.get_by_role("alert")).to_contain_text("wrong way round")
    expect(page.get_by_role("button", name="Try again")).to_have_count(0)

    box.fill("a shark attacks swimmers")
    box.press("Enter")
    expect(titles.first).to_have_text("Comedy Film 88")
    with page.expect_response(re.compile("users/.*about=a")):
        page.get_by_text("Unseen, and to my taste").click()
    page.get_by_role("link", name="Comedy Film 88").click()
    page.get_by_role("link", name="Agnès Varda").click()
    expect(page.locator(".reason").first).to_contain_text("Directed by Agnès Varda")


def test_a_film_has_all_its_genres_and_its_poster_and_tmdb_is_credited(checked_page, site):
    def adding(**fields):
        return lambda route: route.fulfill(json=route.fetch().json() | fields)

    page, genres = checked_page, ["Adventure", "Animation", "Children", "Comedy", "Musical"]
    page.route("**/api/catalogue?", adding(tmdb=True))
    page.route("**/api/movies/1?", adding(genres=genres, poster="static/icon.svg"))
    page.route("**/api/movies/2?", adding(poster="static/missing.jpg"))
    page.goto(f"{site.base_url}/#/movie/1")
    expect(page.locator(".feature .eyebrow")).to_contain_text(", ".join(genres))
    expect(page.locator(".feature img")).to_have_js_property("complete", True)
    expect(page.get_by_role("contentinfo")).to_contain_text("not endorsed or certified by TMDB")
    page.evaluate("location.hash = '#/movie/2'")
    expect(page.locator(".feature .poster")).to_contain_text("Amélie")
    expect(page.locator(".feature img")).to_have_count(0)


def test_a_token_is_trimmed_a_wrong_one_is_named_and_errors_give_no_commands(checked_page, site):
    def guard(route):
        if route.request.headers.get("authorization") == "Bearer right":
            route.continue_()
        else:
            route.fulfill(status=401, json={"type": "unauthorised", "message": "Send `Authorization`."})

    page, field = checked_page, checked_page.get_by_label("Token")
    page.route("**/api/**", guard)
    page.goto(str(site.base_url))
    field.fill("wrong")
    field.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("That token was not accepted.")
    field.fill(" right ")
    field.press("Enter")
    expect(page.locator(".pick").first).to_be_visible()
    page.get_by_role("link", name="My films").click()
    page.get_by_label("Key or user id").fill("nobody")
    press(page, "Switch")
    expect(page.locator("#toast span")).to_have_text('There is no user "nobody".')

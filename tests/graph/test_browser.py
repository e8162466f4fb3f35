import re
from urllib.parse import urlsplit

from graphrec.store.queries import shipped_queries

PATIENCE = 90_000


def run_slide(page, name):
    """Page through the guide to a query, and press its play button."""
    guide = page.locator("[data-testid=frame]", has=page.locator("[data-testid=carousel]"))
    for _ in shipped_queries():
        guide.locator("[data-testid=nextSlide]").first.click()
        code = guide.locator("pre.runnable", has_text=shipped_queries()[name].summary)
        if code.count():
            code.locator("i").click()
            return
    raise AssertionError(f"the guide has no slide for {name}")


def test_the_guide_runs_a_recommendation_and_nothing_leaves_the_machine(ml100k, page):
    expected = ml100k.recommend("196")["title"].tolist()
    url, username, password = (
        line.split(" ")[-1] for line in ml100k.command("browser --no-open").stdout.splitlines()
    )
    page.set_default_timeout(PATIENCE)
    page.goto(url)
    page.locator("[data-testid=username]").fill(username)
    page.locator("[data-testid=password]").fill(password)
    page.locator("[data-testid=connect]").click()
    page.get_by_text("Each slide has one query").wait_for()

    run_slide(page, "recommend_items")
    table = page.locator("[data-testid=frame] table", has_text="because")
    table.wait_for()
    assert all(title in table.inner_text() for title in expected)

    run_slide(page, "explain")
    page.locator("svg g.node", has_text=re.compile(r"Star\s*Wars")).wait_for()
    assert {urlsplit(address).hostname for address in page.requests_made} - {None} == {"localhost"}

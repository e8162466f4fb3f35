"""The page's map, on a phone."""

from tests.chromium import FONT_PIXELS
from tests.web.site import body


def test_the_map_leads_with_families_and_is_legible(site, page):
    drawn = body(site.get("/api/map"))
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{str(site.base_url).rstrip('/')}/#/map")
    page.locator(".panel h2").wait_for()
    assert page.locator(".family p").all_text_contents() == [family["label"] for family in drawn["families"]]
    assert page.locator(".community").count() == len(drawn["communities"])
    assert min(page.locator(".chart text").evaluate_all(FONT_PIXELS)) >= 10
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

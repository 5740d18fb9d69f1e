"""The review's page, opened from a file in a real browser."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.lengthy

MARKUP = "</script><img src=x onerror=alert(1)><!--"
GAMES = f"""[White "{MARKUP}"]
[Black "B"]

1. e4 {{[%clk 0:05:00] {MARKUP}}} e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0

[White "C"]
[FEN "4k3/8/8/8/8/8/8/R3K3 b - - 0 7"]

7... Kd7 *
"""


def test_the_page_steps_through_games_and_asks_for_nothing(browser, run, tmp_path):
    path = tmp_path / "review.html"
    done = run("analyse", "-", "--html", path, "--depth", 4, input=GAMES)
    if "has no web page" in done.stderr:
        pytest.skip("this build has no web page, as npm could not fetch cm-chessboard")
    page = browser.new_page(viewport={"width": 390, "height": 844})
    events = []
    page.on("pageerror", lambda error: events.append(str(error)))
    page.on("request", lambda request: events.append(request.url))
    page.goto(path.as_uri())
    board, note = page.locator("#board"), page.locator("#note")
    expect(page.locator("h1")).to_have_text(f"{MARKUP} – B, 1-0")
    assert board.locator("use").first.bounding_box()["height"] > 20
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    page.keyboard.press("ArrowRight")
    expect(note).to_contain_text(f"clock 0:05:00 {MARKUP}")
    page.get_by_role("button", name="Nf6??").click()
    expect(note).to_contain_text("Blunder. It allows mate in 1.")
    note.get_by_role("button", name="4.Qxf7#").click()
    expect(board.locator("use")).to_have_count(31)
    page.locator("#graph").click(position={"x": 2, "y": 20})
    assert board.get_attribute("aria-label").startswith("rnbqkbnr/pppppppp/8/8/8/8/")

    page.select_option("#games", index=1)
    page.keyboard.press("End")
    expect(board).to_have_attribute("aria-label", "8/3k4/8/8/8/8/8/R3K3 w - - 1 8")
    expect(note).to_contain_text("7…Kd7")
    assert set(events) <= {path.as_uri()}
    page.close()

"""Using the page as a person does, and reading what it shows."""

import io

import chess
import zxingcpp
from exhibition_support import wait_for
from PIL import Image
from playwright.sync_api import expect

expect.set_options(timeout=30_000)

PHONE = {"width": 375, "height": 667}
LAPTOP = {"width": 1280, "height": 800}
PROJECTOR = {"width": 1920, "height": 1080}
SECOND_THOUGHT_MS = 550


def centre(page, square):
    box = page.locator(f'#board rect.square[data-square="{square}"]').bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, move):
    page.locator("#board").scroll_into_view_if_needed()
    page.mouse.move(*centre(page, move[:2]))
    page.mouse.down()
    page.mouse.move(*centre(page, move[2:4]), steps=3)
    page.mouse.up()


def tap_squares(page, move):
    """Only Chromium can be given a touch screen."""
    page.locator("#board").scroll_into_view_if_needed()
    has_touch = page.context.browser.browser_type.name == "chromium"
    for square in [move[:2], move[2:4]]:
        (page.touchscreen.tap if has_touch else page.mouse.click)(*centre(page, square))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name, clicks=1):
    """Not so soon after the last click as to make a double click of the two."""
    page.wait_for_timeout(SECOND_THOUGHT_MS)
    button(page, name).click(click_count=clicks)


def type_move(page, text):
    page.get_by_label("Your move, typed").fill(text)
    page.keyboard.press("Enter")


def expect_position(page, fen, within="#board"):
    wanted = {
        "bw"[piece.color] + piece.symbol().lower() + chess.square_name(square)
        for square, piece in chess.BaseBoard(fen.split()[0]).piece_map().items()
    }
    read = "pieces => pieces.map(piece => piece.dataset.piece + piece.dataset.square)"
    wait_for(lambda: set(page.eval_on_selector_all(f"{within} .pieces > g", read)) == wanted, fen)


CLIPPED = """parts => parts.filter(part => part.checkVisibility()).filter(part => {
  const box = part.getBoundingClientRect();
  let [left, top, right, bottom] = [0, 0, innerWidth, innerHeight];
  for (let outer = part.parentElement; outer; outer = outer.parentElement) {
    if (getComputedStyle(outer).overflowX === "visible") continue;
    const edge = outer.getBoundingClientRect();
    [left, top] = [Math.max(left, edge.left), Math.max(top, edge.top)];
    [right, bottom] = [Math.min(right, edge.right), Math.min(bottom, edge.bottom)];
  }
  return box.left < left - 1 || box.top < top - 1 || box.right > right + 1 ||
    box.bottom > bottom + 1 || part.scrollWidth > Math.ceil(box.width) + 1;
}).map(part => part.outerHTML.slice(0, 120))"""


def expect_whole(page, *selectors):
    """Each is on the screen, with nothing cut off, and the page does not scroll sideways."""
    for selector in selectors:
        expect(page.locator(f"{selector}:visible").first).to_be_visible()
        clipped = page.eval_on_selector_all(selector, CLIPPED)
        assert not clipped, (page.viewport_size, clipped)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def each_size(page, sizes=(PHONE, LAPTOP, PROJECTOR)):
    for size in sizes:
        page.set_viewport_size(size)
        page.evaluate("scrollTo(0, 0), new Promise(done => setTimeout(done, 150))")
        yield size


def scan(page, selector):
    picture = Image.open(io.BytesIO(page.locator(selector).screenshot()))
    return [code.text for code in zxingcpp.read_barcodes(picture)]

"""The operator's page, in real browsers."""

import pytest
from exhibition_support import read_games, read_log
from page_support import LAPTOP, PHONE, button, each_size, expect, expect_whole, press, type_move

pytestmark = pytest.mark.lengthy

COUNT_TONES = """() => {
  const start = OscillatorNode.prototype.start;
  window.tones = 0;
  OscillatorNode.prototype.start = function (at) { window.tones++; start.call(this, at); };
}"""


def test_the_move_is_called_until_confirmed_and_a_takeback_undoes_one(stage, visit, shoot):
    server = stage("--no-ponder", "--player", "Ann", moves=["g8f6"], score="cp -80", doubt=True)
    page = visit(server.links["operator"], LAPTOP)
    page.evaluate(COUNT_TONES)
    press(page, "Start game 1")
    type_move(page, "e4")
    expect(page.locator("#call-words")).to_have_text("knight g8 to f6")
    expect(page.locator("#line b")).to_have_text("1…Nf6")
    assert page.evaluate("tones") > 0
    page.reload()
    expect(page.locator('#board [data-arrow="g8f6"]')).to_be_attached()
    for size in each_size(page):
        expect_whole(
            page,
            "#call-move",
            "#confirm",
            *([] if size == PHONE else ["#board", ".total", "#operator button", "#speed"]),
        )
        assert page.locator("#call-move").bounding_box()["height"] >= size["height"] / 10
        shoot(page, "operator")
    press(page, "Played on the board")
    expect(page.locator("#call, [data-arrow]").locator("visible=true")).to_have_count(0)

    page.get_by_label("White's clock").fill("1:02:03")
    press(page, "Set clocks")
    expect(page.locator("#near-seat time")).to_contain_text("1:0")
    press(page, "Take back", clicks=2)
    expect(page.locator("#status")).to_have_text("Paused: Black (Zaffre) to move")
    expect(page.locator("#near-seat time")).to_have_text("1:02:03")
    expect(page.locator("#line")).to_be_hidden()
    expect(page.locator("#evaluation")).to_be_hidden()
    assert [record["type"] for record in read_log(server.folder)].count("takeback") == 1


def test_rulings_and_a_request_that_fails(stage, visit, run, tmp_path):
    server = stage("--games", 9)
    for _ in range(7):
        server.act("start")
        server.act("result", "operator", result="1/2-1/2")
    server.act("start")
    page = visit(server.links["operator"], LAPTOP)
    page.get_by_title("Game 3").click()
    page.get_by_label("The result").select_option("1-0")
    press(page, "Correct game 3")
    expect(page.locator(".total")).to_have_text(["4", "3"])
    expect_whole(page, ".total")
    assert not server.state()["game"]["ending"]
    assert read_games(server.folder / "match.pgn")[2].headers["Result"] == "1-0"

    saved = tmp_path / "downloaded.jsonl"
    saved.write_text(
        page.evaluate("fetch(document.querySelector('#log-link').href).then(r => r.text())")
    )
    assert "correction of game 3: from 1/2-1/2 to 1-0" in run("audit", saved, "--no-search").stdout

    server.kill()
    expect(page.locator("#trouble")).to_contain_text("Trying again")
    page.get_by_label("Spectators' analysis").select_option("-1")
    expect(page.locator("#notice")).to_have_text(
        "The server is out of reach. That may not have been done."
    )
    expect(page.get_by_label("Spectators' analysis")).to_have_value("0")
    server.start()
    expect(page.locator("#trouble")).to_be_hidden()
    press(page, "Pause")
    expect(button(page, "Resume")).to_be_visible()
    expect(page.locator("#notice")).to_be_hidden()
    expect(visit(server.links["player"] + "0", PHONE).locator("#trouble")).to_contain_text("secret")

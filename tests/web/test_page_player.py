"""The player's page, in real browsers."""

import re

import chess
import pytest
from exhibition_support import AWKWARD_NAME, read_games, read_log
from page_support import (
    LAPTOP,
    PHONE,
    button,
    drag,
    each_size,
    expect,
    expect_position,
    expect_whole,
    press,
    tap_squares,
    type_move,
)

pytestmark = pytest.mark.lengthy


def test_castling_promotion_and_double_clicks(stage, visit, shoot):
    fen = "r5nk/1P2P1pp/8/8/8/8/8/4K2R w K - 0 1"
    server = stage("--fen", fen, "--player", AWKWARD_NAME, moves=["a8a7", "a7a8", "h7h6"])
    page = visit(server.links["player"], PHONE)
    page.get_by_label("Level").select_option("1400")
    page.reload()
    expect(page.get_by_label("Level")).to_have_value("1400")
    press(page, "Start game 1", clicks=2)
    expect(page.locator("#near-seat b")).to_have_text(AWKWARD_NAME)
    drag(page, "h1g2")
    expect_position(page, fen)
    drag(page, "e1h1")
    expect(page.locator("#moves button")).to_have_text(["O-O", "Ra7"])
    tap_squares(page, "g1g2")
    expect(page.locator("#moves button")).to_have_count(4)

    type_move(page, "bxa8")
    expect_whole(page, "#promotion button")
    shoot(page, "promotion")
    press(page, "knight")
    expect(page.locator("#moves button").nth(4)).to_have_text("bxa8=N")
    expect(page.locator("#moves button")).to_have_count(6)
    press(page, "Resign", clicks=2)
    expect(button(page, "Really resign?")).to_be_visible()
    assert not server.state()["game"]["ending"]
    drag(page, "e7e8")
    expect(page.locator("#promotion")).to_be_visible()
    server.act("result", "operator", result="1-0")
    expect(page.locator("#promotion")).to_be_hidden()
    expect_position(page, server.state()["fen"])

    page.reload()
    expect(page.get_by_label("Level")).to_have_value("1400")
    page.set_viewport_size(LAPTOP)
    press(page, "Start game 2")
    press(page, "Resign")
    press(page, "Really resign?", clicks=2)
    expect(button(page, "Start game 3")).to_be_visible()
    assert [r["elo"] for r in read_log(server.folder) if r["type"] == "game"] == [1400, 1400]


def test_offers_claims_and_notices_fit_every_screen(stage, visit, shoot):
    """The engine offers a draw after ten level moves, by when the person can claim one too."""
    server = stage("--fen", "k7/p7/8/8/8/8/P7/K7 w - - 79 40", "--no-ponder")
    page = visit(server.links["player"], PHONE)
    walk = ["a8b8", "b8c8", "c8d8", "d8e8", "e8f8", "f8g8", "g8h8", "h8h7", "h7g7", "g7f7"]
    server.act("start")
    for reply in walk:
        server.direct(moves=[reply])
        server.play(reply.translate(str.maketrans("87", "12")))
    expect(page.locator("#status")).to_have_text("Zaffre offers a draw")
    for size in each_size(page):
        type_move(page, "Qh9")
        expect(page.locator("#notice")).to_contain_text("Qh9")
        page.evaluate("scrollTo(0, 0)")
        expect_whole(page, "#board", "#notice", "#playing div.row button")
        if size != PHONE:
            expect_whole(page, "#moves .current")
        shoot(page, "offer")
        page.locator("#typed-move").scroll_into_view_if_needed()
        expect_whole(page, "#playing button", "#notice")
        link = page.locator("#pgn-link").bounding_box()
        assert min(link["width"], link["height"]) >= 32
    page.locator("#claims button").first.click()
    expect(page.locator("#status")).to_contain_text("fifty-move rule")


def test_the_review_shows_the_turning_point_and_the_better_move(serve, visit, shoot, tmp_path):
    server = serve("--elo", 1000, "--games", 2, "--player", "Ann")
    server.act("start")
    server.enter("e4 e5 Bc4 Nc6 Qh5 Nf6 Qxe5+ Nxe5")
    server.act("resign")
    page = visit(server.links["player"], LAPTOP)
    expect(page.locator("#turns li", has_text="4.Qxe5+??")).to_contain_text("Qxf7# was better")
    expect(page.locator("#accuracy b")).to_have_text([re.compile(r"\d+%")] * 2)
    page.locator("#turns button", has_text="4.Qxe5+").click()
    expect(page.locator("#moves .current")).to_have_text("Qxe5+??")
    expect(page.locator('#board [data-arrow="h5f7"]')).to_be_attached()
    for size in each_size(page):
        if size == PHONE:
            page.locator("#lesson").scroll_into_view_if_needed()
        expect_whole(
            page, "#board", "#lesson", *([] if size == PHONE else ["#review-link", "#accuracy"])
        )
        shoot(page, "review")
    page.locator("#lesson button", has_text="Qxf7#").click()
    expect_position(page, "r1bqkb1r/pppp1Qpp/2n2n2/4p3/2B1P3/8/PPPP1PPP/RNB1K1NR")
    page.locator("#review-graph").click(position={"x": 1, "y": 9})
    expect_position(page, chess.STARTING_FEN)
    expect(page.locator("#analysis")).to_be_hidden()

    saved = tmp_path / "review.pgn"
    saved.write_text(
        page.evaluate("fetch(document.querySelector('#review-link').href).then(r => r.text())")
    )
    blunder = list(read_games(saved)[0].mainline())[6]
    assert blunder.nags == {chess.pgn.NAG_BLUNDER}
    assert blunder.parent.variations[1].san() == "Qxf7#"
    assert blunder.parent.eval().white().mate() == 1


def test_a_fair_lists_every_visitor_and_the_next_can_take_an_empty_seat(stage, visit, shoot):
    server = stage("--fair")
    for number in range(1, 27):
        server.act("start", player=f"Guest {number}", color="black", elo=1200)
        server.act("result", "operator", result="0-1" if number % 2 else "1-0")
    server.act("start", player="Gone")
    page = visit(server.links["player"], PHONE)
    press(page, "Next visitor")
    press(page, "End this game?")
    page.get_by_label("Your name").fill(AWKWARD_NAME)
    page.get_by_label("Level").select_option("1600")
    press(page, "Play")
    expect(page.locator("#far-seat small")).to_have_text("level 1600")
    rows = page.locator("#score button")
    expect(rows).to_have_count(27)
    expect(rows.first).to_have_text("GoneWhite, full strengthleft")
    expect(rows.nth(1)).to_have_text("Guest 26Black, level 1200lost")
    expect(rows.last).to_have_text("Guest 1Black, level 1200won")
    expect(page.locator("#score .total")).to_have_text("Visitors 13, Zaffre 13")
    for size in each_size(page):
        expect_whole(
            page, "#board", "#playing div.row button", *([] if size == PHONE else [".total"])
        )
        shoot(page, "fair")
    rows.last.click()
    expect(page.locator("#near-seat b")).to_have_text("Guest 1")
    assert read_games(server.folder / "match.pgn")[-1].headers["Termination"] == "abandoned"


def test_chess960_with_odds_of_a_queen_and_of_time(serve, visit):
    fen = "rkrqbbnn/pppppppp/8/8/8/8/PPPPPPPP/RK4RQ w AGac - 0 1"
    server = serve("--fen", fen, "--odds", "queen", "--tc", 600, "--engine-tc", 60)
    page = visit(server.links["player"], LAPTOP)
    expect(page.locator("#occasion")).to_contain_text(
        "Chess960 · Zaffre gives a queen · 10 min against Zaffre's 1 min"
    )
    expect(page.locator("#far-seat time")).to_have_text("1:00")
    expect_position(page, fen.replace("rkrq", "rkr1"))
    press(page, "Start game 1")
    expect(page.locator("#status")).to_have_text("Your move")
    tap_squares(page, "b1g1")
    expect(page.locator("#moves button")).to_have_count(2)
    expect(page.locator("#moves button").first).to_have_text("O-O")
    expect_position(page, server.state()["fen"])

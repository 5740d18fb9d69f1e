"""The spectators' page and the hall's grid, in real browsers."""

import chess
import pytest
from exhibition_support import wait_for
from page_support import (
    LAPTOP,
    PHONE,
    PROJECTOR,
    button,
    drag,
    each_size,
    expect,
    expect_position,
    expect_whole,
    press,
    scan,
)

pytestmark = pytest.mark.lengthy


def after(moves):
    board = chess.Board()
    for move in moves.split():
        board.push_san(move)
    return board.fen()


@pytest.mark.parametrize("role", ["spectator", "player", "operator"])
def test_looking_back_by_click_keys_and_graph(stage, visit, role):
    server = stage(moves=["e2e4", "g1f3", "f1b5", "d7d5"], score="cp 60")
    server.act("start")
    server.play("d4")
    server.act("resign")
    server.act("start")
    server.play("e5")
    page = visit(
        server.links[role], {"spectator": PROJECTOR, "player": PHONE, "operator": LAPTOP}[role]
    )
    page.locator("#moves button", has_text="e5").click()
    expect_position(page, after("e4 e5"))
    server.play("Nc6")
    expect(page.locator("#moves button")).to_have_count(5)
    expect(page.locator("#moves .current")).to_have_text("e5")
    expect_position(page, after("e4 e5"))
    for key, moves in [
        ("ArrowRight", "e4 e5 Nf3"),
        ("Home", ""),
        ("PageUp", "d4 d5"),
        ("ArrowLeft", "d4"),
    ]:
        page.keyboard.press(key)
        expect_position(page, after(moves))
    button(page, "Live").click()
    expect_position(page, after("e4 e5 Nf3 Nc6 Bb5"))
    if role != "player":
        width = page.locator("#graph").bounding_box()["width"]
        page.locator("#graph").click(position={"x": width / 10, "y": 9})
        expect_position(page, after("e4 e5 Nf3"))
    page.get_by_title("Game 1").click()
    expect_position(page, after("d4 d5"))


def test_the_projector_says_what_is_true_and_keeps_its_shape(stage, visit, shoot):
    url = "http://chess.example:8097"
    fen = "6k1/5ppp/8/8/8/8/P4PPP/3R2K1 w - - 0 1"
    server = stage(
        "--games", 12, "--fen", fen, "--url", url, "--no-ponder", "--no-resign", ranks=8, cores=16
    )
    for _ in range(9):
        server.act("start")
        server.act("result", "operator", result="1/2-1/2")
    server.direct(moves=["a2a3"], score="cp 700", ranks=8, cores=16)
    server.act("start")
    page = visit(f"http://127.0.0.1:{server.port}/", PROJECTOR)
    expect(page.locator("#assessment")).to_have_text("White is winning")
    expect(page.locator("#terms")).to_contain_text("White has more material")
    expect(page.locator("#terms")).not_to_contain_text("drawing chances")
    expect(page.locator(".worker")).to_have_text(["8 ranks7.2M", "128 cores640K"])
    for size in each_size(page):
        expect_whole(
            page,
            "#board",
            *(
                []
                if size == PHONE
                else [".total", '[title="Game 10"]', ".worker span", "#invitation", "#terms"]
            ),
        )
        shoot(page, "spectator")
    assert scan(page, "#invitation svg") == [url + "/"]

    server.direct(moves=["a3a4"], book=True)
    server.play("Kh8")
    expect(page.locator("#assessment")).to_have_text("Playing from its opening book")
    expect(page.locator("#speed")).to_have_text("Not searching")
    server.direct(moves=["a4a5"], score="mate 2")
    server.play("Kg8")
    expect(page.locator("#assessment")).to_have_text("White mates in 1")
    server.direct(moves=["d1d8"], score="mate 1")
    server.play("Kh8")
    expect(page.locator("#assessment")).to_have_text("White wins by checkmate")
    before = page.locator("#board").bounding_box()
    server.kill()
    expect_whole(page, "#trouble", "footer")
    assert page.locator("#board").bounding_box() == before
    shoot(page, "outage")


def test_seven_tabs_all_follow_a_delayed_game(stage, visit):
    server = stage("--delay", 1)
    pages = [visit(server.links["spectator"], PHONE) for _ in range(6)]
    player = visit(server.links["player"], PHONE)
    press(player, "Start game 1")
    expect(player.locator("#status")).to_have_text("Your move")
    drag(player, "e2e4")
    for page in [player, *pages]:
        expect(page.locator("#moves button")).to_have_count(2)
    expect(pages[0].locator("#occasion")).to_contain_text("shown 1 s late")


def test_the_hall_sees_every_board_of_a_display(stage, visit, shoot):
    server = stage("--simul", 12, moves=["e2e4", "g1f3"])
    for board in range(2, 12):
        server.act("start", f"board {board}", player=f"Challenger {board}")
    server.act("resign", "board 3")
    player = visit(server.links["board 12"], PHONE)
    player.get_by_label("Your name").fill("Zoë")
    press(player, "Play")
    expect(player.locator("#status")).to_have_text("Your move")
    drag(player, "c7c5")
    expect(player.locator("#occasion")).to_contain_text("Board 12")

    hall = visit(server.links["spectator"], PROJECTOR)
    expect_position(hall, after("e4 c5 Nf3"), ".tile:last-child")
    expect(hall.locator(".tile-note:visible")).to_have_text(["Free", "Zaffre won"])
    expect(hall.locator("#hall-score .total")).to_have_text(["1", "0"])
    for size in each_size(hall):
        expect_whole(
            hall, *([".tile:first-child"] if size == PHONE else [".tile", "#invitation", ".total"])
        )
        shoot(hall, "hall")
    hall.get_by_label("Board 12").click()
    expect(hall.locator("#far-seat b")).to_have_text("Zoë")

    hall.goto(server.links["operator"])
    hall.get_by_label("Board 1", exact=True).click()
    hall.get_by_text("The player's link").click()
    assert wait_for(lambda: scan(hall, "#player-invitation svg"), "a code") == [
        server.links["board 1"]
    ]

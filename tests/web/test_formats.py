"""Displays, odds, Chess960, the live PGN, and the released exhibition."""

import json
from pathlib import Path

import chess
import pytest
from exhibition_support import read_games, read_log, wait_for

RELEASED = Path(__file__).parents[1] / "released" / "20c5afd" / "exhibition"


def test_a_display_keeps_its_boards_apart_and_outlives_a_crash(serve, run_json):
    server = serve("--simul", 3, "--tc", "60+1", "--no-book")
    seats = [f"board {number}" for number in (1, 2, 3)]
    assert len({server.keys[seat] for seat in seats}) == 3
    for seat, elo in zip(reversed(seats), [0, 1200, 0], strict=True):
        server.act("start", seat, player=seat, rating=1850, elo=elo)
    for _ in range(2):
        for seat in seats:
            game = server.players_turn(seat)["game"]
            server.act("move", seat, move=game["legal"][0], ply=game["ply"])
        links = server.links
        server.kill()
        server.start()
        assert server.links == links
    assert [server.players_turn(seat)["game"]["ply"] for seat in seats] == [5, 5, 5]

    assert server.post("resign?board=2", "board 1")[0] == 403
    assert server.request("GET", "/api/events?board=all", "board 1")[0] == 403
    assert server.request("GET", "/api/game?game=1", "board 1")[0] == 404
    assert server.request("GET", "/api/state?board=4")[0] == 404
    assert server.request("GET", "/match.pgn", "board 1")[1].count("[Event ") == 1
    assert server.act("pause?board=2", "operator")["board"] == 2
    assert [bool(server.state(seat)["clocks"]["running"]) for seat in seats] == [True, False, True]
    server.act("result", "operator", game=1, result="0-1")
    assert [server.state(seat)["player_points"] for seat in seats] == [0, 0, 1]
    server.stop()
    tags = [game.headers for game in read_games(server.folder / "match.pgn")]
    assert [(t["Board"], t["Black"], t["BlackElo"]) for t in tags] == [
        (str(n), f"board {n}", "1850") for n in (3, 2, 1)
    ]
    report = run_json("audit", server.folder, "--depth", 2)
    assert (report["moves"], report["incidents"], report["operator_actions"]) == (15, 2, 2)


def test_in_a_display_the_engine_plans_for_every_clock(serve):
    """Alone at one such board, it would think for seconds."""
    server = serve("--simul", 8, "--tc", 60, "--no-book", movetime=600_000)
    for board in range(1, 9):
        server.act("pause?board=" + str(server.act("start", f"board {board}")["board"]), "operator")
    for board in range(1, 9):
        server.act(f"resume?board={board}", "operator")
    server.players_turn("board 8")
    moves = [record for record in read_log(server.folder) if record["type"] == "move"]
    searched_ms = sorted(move["thought"]["iterations"][-1]["time"] for move in moves)
    assert searched_ms[len(moves) // 2] <= 60_000 / 30 / 8


@pytest.mark.parametrize(
    ("odds", "square"), [("pawn", "f2"), ("knight", "b1"), ("rook", "a1"), ("queen", "d1")]
)
def test_the_engine_gives_odds_with_either_colour_and_plays_on(serve, odds, square):
    server = serve("--odds", odds, "--games", 2, "--tc", "600+5", "--engine-tc", 90)
    for _ in range(2):
        server.act("start")
        for _ in range(4):
            game = server.players_turn()["game"]
            assert not game["ending"]
            server.play(game["legal"][0])
        server.act("resign")
    expected = chess.Board()
    expected.remove_piece_at(chess.parse_square(square))
    as_black, as_white = read_games(server.folder / "match.pgn")
    assert as_white.headers["FEN"] == expected.fen()
    assert as_black.board().mirror().board_fen() == expected.board_fen()
    assert (as_white.headers["WhiteTimeControl"], as_white.headers["BlackTimeControl"]) == (
        "90",
        "600+5",
    )
    assert as_white.next().clock() <= 90 < as_black.next().clock()


def test_chess960_draws_a_start_for_each_pair_of_games(serve, run):
    server = serve("--chess960", "--games", 8)
    for _ in range(8):
        server.act("start")
        state = server.play(server.players_turn()["game"]["legal"][0])
        board = chess.Board(state["fen"], chess960=True)
        assert sorted(state["game"]["legal"]) == sorted(move.uci() for move in board.legal_moves)
        server.act("resign")
    server.stop()
    games = read_games(server.folder / "match.pgn")
    starts = [game.board().chess960_pos() for game in games]
    assert {game.headers["Variant"] for game in games} == {"Chess960"}
    assert None not in starts and starts[::2] == starts[1::2] and len(set(starts)) > 1
    assert run("audit", server.folder, "--depth", 2).returncode == 0


def test_the_live_pgn_follows_each_move_and_a_level_gives_no_evaluation(serve):
    server = serve("--site", "Town Hall", "--rating", 2100, "--elo", 1200, "--no-book")
    live = server.folder / "live.pgn"
    server.act("start")
    for plies, move in [(2, "a3"), (4, "h3")]:
        server.play(move)
        wait_for(lambda plies=plies: read_games(live)[0].end().ply() == plies, "the live PGN")
    tags = read_games(live)[0].headers
    assert [tags[name] for name in ["Site", "WhiteElo", "BlackElo", "Result"]] == [
        "Town Hall",
        "2100",
        "1200",
        "*",
    ]
    server.act("resign")
    assert "%eval" not in (server.folder / "match.pgn").read_text()


def test_the_released_exhibition_passes_audit_resumes_and_passes_again(serve, run_json):
    report = run_json("audit", RELEASED, "--no-search")
    assert (report["moves"], report["pgn_checked"]) == (9, True)
    server = serve(stored=RELEASED)
    assert server.state()["game"]["moves"] == ["c4", "Nf6", "Nc3"]
    assert server.play("e6")["game"]["ply"] == 5
    server.act("result", "operator", game=1, result="1/2-1/2")
    assert len(json.loads(server.request("GET", "/api/game?game=1")[1])["plies"]) == 6
    server.stop()
    assert (
        (server.folder / "log.jsonl").read_bytes().startswith((RELEASED / "log.jsonl").read_bytes())
    )
    assert run_json("audit", server.folder, "--no-search")["moves"] == 11


def test_an_audit_gives_the_values_of_interventions_and_counts_a_crash(stage, run_json):
    server = stage(moves=["e7e5"])
    server.act("start")
    server.play("e4")
    server.act("clocks", "operator", white_ms=3_723_000, black_ms=60_000)
    server.act("takeback", "operator", ply=2)
    assert server.post("takeback", "operator", ply=2)[0] == 409
    server.enter("c5")
    server.stop()
    server.start()
    server.kill()
    server.start()
    assert server.post("result", "operator", game=2, result="1-0")[0] == 409
    server.act("analysis", "operator", delay_seconds=30)
    server.act("result", "operator", game=1, result="1-0")
    report = run_json("audit", server.folder, "--no-search")
    assert [event["text"].removeprefix("the operator's ") for event in report["events"]] == [
        "clocks: White 1:02:03, Black 0:01:00",
        "takeback of 1...e5, to White 1:02:03, Black 0:01:00",
        "move for the engine: c5",
        "the server had crashed, and was started again",
        "analysis: 30 seconds late",
        "result: 1-0 (arbiter)",
    ]
    assert (report["operator_actions"], report["incidents"]) == (5, 1)


def test_a_changed_pgn_fails_the_audit_unless_only_its_spacing_has(stage, run):
    server = stage()
    for move in ["a3", "a6"]:
        server.act("start")
        server.play(move)
        server.act("resign")
    server.act("start")
    path = server.folder / "match.pgn"
    for end in [server.kill, lambda: (server.start(), server.stop())]:
        end()
        whole = path.read_text()
        first_game = whole[: whole.index("[Event", 9)]
        for changed in [
            whole.replace("0-1", "1-0"),
            whole.replace("1. a3", "1. h3"),
            whole.replace("Challenger", "Ann"),
            first_game,
            whole + first_game,
            "",
        ]:
            path.write_text(changed)
            done = run("audit", server.folder, "--no-search")
            assert (done.returncode, "match.pgn is not what" in done.stderr) == (1, True), changed
        path.write_text("\ufeff" + whole.replace("\n", " \r\n"))
        assert run("audit", server.folder, "--no-search").returncode == 0

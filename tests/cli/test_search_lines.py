"""`zaffre search` with several lines, chosen moves and Chess960."""

import chess
import pytest


@pytest.mark.parametrize("limit", [("--depth", 6), *(("--nodes", n) for n in (900, 2500, 7000))])
def test_lines_are_distinct_legal_and_led_by_the_best(run_json, limit):
    found = run_json("search", "--multipv", 4, *limit)
    lines = found["lines"]
    assert len({line["move"] for line in lines}) == len(lines) == 4
    assert lines[0] == {"move": found["bestmove"]} | {
        key: found[key] for key in ("score_cp", "wdl", "depth", "pv")
    }
    for line in lines:
        assert sum(line["wdl"]) == 1000
        chess.Board().variation_san(map(chess.Move.from_uci, line["pv"]))
    if limit[0] == "--depth":
        order = [(line["depth"], line["score_cp"]) for line in lines]
        assert order == sorted(order, reverse=True)


@pytest.mark.parametrize("moves", [["a3 h2h4"], ["a3,h4, a3"], ["a3", "h4"]])
def test_only_the_given_moves_are_searched(run_json, moves):
    found = run_json("search", "--searchmoves", *moves, "--multipv", 5, "--depth", 3)
    assert sorted(line["move"] for line in found["lines"]) == ["a2a3", "h2h4"]


def test_a_finished_game_has_no_lines(run_json):
    found = run_json("search", "--moves", "f3 e5 g4 Qh4", "--multipv", 2)
    assert (found["lines"], found["wdl"]) == ([], [0, 0, 1000])


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--searchmoves", "e5"], "--searchmoves"),
        (["--searchmoves", " "], "no move"),
        (["--chess960", "--fen", 960], "0 to 959"),
        (["e4"], "unexpected 'e4'"),
    ],
)
def test_bad_input_names_its_cause(run, flags, words):
    done = run("search", *flags)
    assert done.returncode == 2
    assert words in done.stderr


def test_chess960(run_json):
    fen = "2rkr3/2p1p3/8/8/8/8/8/RK6 w Q -"
    assert run_json("search", "--chess960", "--fen", fen, "--depth", 3)["bestmove"] == "b1a1"
    found = run_json("search", "--chess960", "--fen", 3, "--multipv", 99, "--depth", 1)
    board = chess.Board.from_chess960_pos(3)
    assert {line["move"] for line in found["lines"]} == set(map(board.uci, board.legal_moves))

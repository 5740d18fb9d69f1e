"""Polyglot books, against python-chess."""

import collections
import io
from pathlib import Path

import chess
import chess.pgn
import chess.polyglot
import pytest
from uci_client import UciClient

# Castling on both wings for both sides, en passant, and promotions to a knight and a queen.
SPECIAL = """
1. e4 d5 2. e5 f5 3. exf6 Nc6 4. fxg7 Be6 5. gxh8=N Qd7 6. Nf3 O-O-O 7. Be2 d4 8. O-O *

1. d4 e5 2. Nc3 Nf6 3. Be3 Be7 4. Qd2 O-O 5. O-O-O exd4 6. a4 dxe3 7. a5 exf2 8. a6 fxg1=Q *
"""


def games_in(text):
    stream = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(stream), None))


def game_text(white, black, result, moves):
    return f'[White "{white}"]\n[Black "{black}"]\n[Result "{result}"]\n\n{moves} {result}\n\n'


def weights(book, board):
    with chess.polyglot.open_reader(book) as reader:
        return {entry.move.uci(): entry.weight for entry in reader.find_all(board)}


@pytest.fixture
def build(run_json, tmp_path):
    def build_book(games, *flags):
        (tmp_path / "games.pgn").write_text(games)
        book = tmp_path / "book.bin"
        run_json("book", "build", tmp_path / "games.pgn", "-o", book, "--min-games", 1, *flags)
        return book

    return build_book


@pytest.fixture
def shown(run_json):
    def show(book, board):
        moves = run_json("book", "show", book, "--fen", board.fen(en_passant="fen"))["moves"]
        return {each["move"]: each["weight"] for each in moves if each["weight"]}

    return show


def test_special_moves_are_read_alike_by_both(build, shown):
    book = build(SPECIAL.replace("*", "1/2-1/2"))
    for game in games_in(SPECIAL):
        board = game.board()
        for move in game.mainline_moves():
            assert move.uci() in weights(book, board)
            assert shown(book, board) == weights(book, board)
            board.push(move)


def test_another_tool_s_book_reads_as_python_chess_reads_it(data, shown):
    book = data / "polyglot" / "performance.bin"
    board = chess.Board()
    castled = False
    while moves := weights(book, board):
        assert shown(book, board) == moves
        move = board.parse_uci(max(moves, key=moves.get))
        castled |= board.is_castling(move)
        board.push(move)
    assert castled


def test_results_count_and_marks_overrule_them(build, tmp_path):
    games = 3 * game_text("A", "B", "1-0", "1. e4") + 3 * game_text("A", "B", "1/2-1/2", "1. d4")
    by_results = weights(build(games), chess.Board())
    assert by_results["e2e4"] > by_results["d2d4"]
    lines = tmp_path / "lines.pgn"
    lines.write_text("1. e4? (1. c4! e5) *")
    marked = weights(build(games, "--lines", lines), chess.Board())
    assert "e2e4" not in marked and max(marked, key=marked.get) == "c2c4"


def test_preparation_steers_to_where_the_opponent_scores_badly(build):
    games = 6 * game_text("A", "B", "1-0", "1. e4 e5") + game_text("A", "B", "0-1", "1. d4 d5")
    games += 2 * game_text("A", "Rival, R", "0-1", "1. e4 e5")
    games += 2 * game_text("A", "Rival, R", "1-0", "1. d4 d5")
    usual = weights(build(games), chess.Board())
    prepared = weights(build(games, "--against", "rival"), chess.Board())
    assert usual["e2e4"] > usual["d2d4"] and prepared["e2e4"] < prepared["d2d4"]


def test_check_flags_a_line_that_drops_a_piece(run, build):
    book = build(game_text("A", "B", "1/2-1/2", "1. e4 e5 2. Ba6 Nxa6"))
    done = run("book", "check", book, "--depth", 4)
    assert done.returncode == 1 and "Ba6" in done.stdout
    book = build(game_text("A", "B", "1/2-1/2", "1. e4 e5 2. Nf3 Nc6"))
    assert run("book", "check", book, "--depth", 4).returncode == 0


def test_a_bad_game_is_named_and_the_rest_kept(run, tmp_path):
    games = tmp_path / "games.pgn"
    games.write_text(game_text("A", "B", "1-0", "1. e5") + game_text("A", "B", "1-0", "1. d4"))
    done = run("book", "build", games, "-o", tmp_path / "book.bin", "--min-games", 1)
    assert "games.pgn:5" in done.stderr and "e5" in done.stderr
    assert list(weights(tmp_path / "book.bin", chess.Board())) == ["d2d4"]


@pytest.mark.parametrize("content", [b"x" * 17, b"\xff" * 16 + b"\x01" * 16, None])
def test_what_is_no_book_is_refused(run, tmp_path, content):
    if content:
        (tmp_path / "bad.bin").write_bytes(content)
    done = run("search", "--book", tmp_path / "bad.bin")
    assert done.returncode == 2 and "bad.bin" in done.stderr


def test_the_built_in_book_is_large_varied_and_off_by_default(zaffre):
    built_in = Path(__file__).parents[2] / "host/knowledge/default_book.bin"
    with chess.polyglot.open_reader(built_in) as reader:
        assert len({entry.key for entry in reader if entry.weight}) >= 4000
    with UciClient(zaffre) as client:
        assert "book move" not in " ".join(client.ask("go depth 1", "bestmove"))
        client.ask("setoption name OwnBook value true\nisready", "readyok")
        answers = [
            client.ask("ucinewgame\ngo wtime 9999 btime 9999", "bestmove") for _ in range(40)
        ]
    assert all("book move" in " ".join(lines) for lines in answers)
    assert len(collections.Counter(lines[-1].split()[1] for lines in answers)) > 1

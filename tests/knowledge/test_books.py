"""Polyglot books, against python-chess."""

import collections
import io
import itertools
import json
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
ROUNDS = itertools.count(1)


def games_in(text):
    stream = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(stream), None))


def game_text(white, black, result, moves, times=1):
    tags = f'[White "{white}"]\n[Black "{black}"]\n[Result "{result}"]'
    return "".join(
        f'[Round "{next(ROUNDS)}"]\n{tags}\n\n{moves} {result}\n\n' for _ in range(times)
    )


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
        fen = board.fen(shredder=board.chess960, en_passant="fen")
        moves = run_json("book", "show", book, "--fen", fen)["moves"]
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
    games = game_text("A", "B", "1-0", "1. e4", 3) + game_text("A", "B", "1/2-1/2", "1. d4", 3)
    by_results = weights(build(games), chess.Board())
    assert by_results["e2e4"] > by_results["d2d4"]
    lines = tmp_path / "lines.pgn"
    lines.write_text("1. e4? (1. c4! e5) *")
    marked = weights(build(games, "--lines", lines), chess.Board())
    assert "e2e4" not in marked and max(marked, key=marked.get) == "c2c4"


def test_preparation_steers_to_where_the_opponent_scores_badly(build):
    games = game_text("A", "B", "1-0", "1. e4 e5", 6) + game_text("A", "B", "0-1", "1. d4 d5")
    games += game_text("A", "Rival, R", "0-1", "1. e4 e5", 2)
    games += game_text("A", "Rival, R", "1-0", "1. d4 d5", 2)
    usual = weights(build(games), chess.Board())
    prepared = weights(build(games, "--against", "rival"), chess.Board())
    assert usual["e2e4"] > usual["d2d4"] and prepared["e2e4"] < prepared["d2d4"]


def test_check_flags_a_line_that_drops_a_piece(run, build):
    book = build(game_text("A", "B", "1/2-1/2", "1. e4 e5 2. Ba6 Nxa6"))
    done = run("book", "check", book, "--depth", 4)
    assert done.returncode == 1 and "Ba6" in done.stdout
    book = build(game_text("A", "B", "1/2-1/2", "1. e4 e5 2. Nf3 Nc6"))
    assert run("book", "check", book, "--depth", 4).returncode == 0


def test_opponents_are_listed_as_the_games_spell_them(run, run_json, tmp_path):
    names = ["Polgar, Judit", "Polgar,Ju", "Polgar,Ju", "Polgar,S", "Tal, Mihail", "Taleb,M"]
    games = tmp_path / "games.pgn"
    games.write_text("".join(game_text("A", name, "1-0", "1. e4 e5") for name in names))
    command = ["book", "build", games, "-o", tmp_path / "book.bin", "--against", "Judit Polgar"]
    built = run_json(*command, "--against", "Tal")
    assert built["opponents"] == {"Polgar, Judit": 1, "Polgar,Ju": 2, "Tal, Mihail": 1}
    assert built["opponent_games"] == 4
    done = run(*command, "--against", "Tale")
    assert done.returncode == 2 and "'Tale'" in done.stderr


def test_a_repeated_game_counts_once(run_json, build):
    long_game = "1. Nf3 Nf6 Ng1 Ng8 " + "Nf3 Nf6 Ng1 Ng8 " * 9
    games = 2 * game_text("A", "B", "1-0", "1. e4") + game_text("A", "B", "1-0", "1. e4")
    for white in ["Polgar, Judit", "Polgar,Ju", "Short,N"]:
        games += game_text(white, "B", "1-0", long_game)
    moves = run_json("book", "show", build(games, "--plies", 2))["moves"]
    assert {move["san"]: move["games"] for move in moves} == {"e4": 2, "Nf3": 2}


def test_the_built_in_book_is_called_default_and_counts_no_games(run_json):
    moves = run_json("book", "show", "default")["moves"]
    assert moves == run_json("book", "show")["moves"] and moves[0]["games"] is None


def test_a_book_for_one_colour_is_built_and_checked(run, build):
    games = game_text("A", "B", "1/2-1/2", "1. e4 e5 2. Ba6 Nxa6")
    book = build(games + game_text("A", "B", "1/2-1/2", "1. d4 e6 2. c4 Ba3"), "--color", "Black")
    with chess.polyglot.open_reader(book) as reader:
        assert {entry.move.uci() for entry in reader} == {"e7e5", "b8a6", "e7e6", "f8a3"}
    done = run("book", "check", book, "--depth", 4, "--json")
    (line,) = json.loads(done.stdout.splitlines()[-1])["lines"]
    assert done.returncode == 1 and line["bad_for"] == "black" and line["score_cp"] < -150
    assert line["moves"] == ["d2d4", "e7e6", "c2c4", "f8a3"] and line["san"] == "1.d4 e6 2.c4 Ba3"


def test_pruning_goes_back_to_the_move_at_fault(run, run_json, build):
    games = game_text("A", "B", "1/2-1/2", "1. e4 e5 2. Ba6 Nxa6 3. Nf3 Nf6")
    book = build(games + game_text("A", "B", "1/2-1/2", "1. e4 e5 2. Nf3 Nc6"))
    assert run_json("book", "check", book, "--depth", 4, "--prune", book)["pruned"] == 2
    (move,) = run_json("book", "show", book, "--moves", "e4 e5")["moves"]
    assert (move["san"], move["games"]) == ("Nf3", 1)
    assert run("book", "check", book, "--depth", 4).returncode == 0


def test_chess960_castling_is_coded_as_python_chess_codes_it(build, shown):
    """King and rook swap. The right of an inner rook has no key, so that game gives nothing."""
    fen = "1r3kr1/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w GBgb - 0 1"
    games = f'[FEN "{fen}"]\n\n1. O-O O-O-O 1/2-1/2\n\n'
    book = build(games + '[FEN "4k3/8/8/8/8/8/8/4K1RR w G - 0 1"]\n\n1. O-O 1-0\n')
    board = chess.Board(fen, chess960=True)
    for move in ["f1g1", "f8b8"]:
        assert list(weights(book, board)) == list(shown(book, board)) == [move]
        board.push_uci(move)
    assert book.stat().st_size == 2 * 16


def test_a_book_grows_from_the_start(run_json, tmp_path):
    book = tmp_path / "book.bin"
    run_json("book", "grow", "-o", book, "--depth", 2, "--positions", 5, "--color", "white")
    assert weights(book, chess.Board()) and [book] == list(tmp_path.iterdir())


def test_a_bad_game_is_named_and_the_rest_kept(run, tmp_path):
    games = tmp_path / "games.pgn"
    games.write_text(game_text("A", "B", "1-0", "1. e5") + game_text("A", "B", "1-0", "1. d4"))
    done = run("book", "build", games, "-o", tmp_path / "book.bin", "--min-games", 1)
    assert "games.pgn:6" in done.stderr and "e5" in done.stderr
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

"""Chess960 in `zaffre match`, with python-chess as a second referee."""

import shutil

import chess
import pytest
from match_support import attempt, mock, play, read_games

STOCKFISH = shutil.which("stockfish") or shutil.which("/usr/games/stockfish")
INNER_ROOKS = "1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/1R2K1R1 w KQkq - 0 1"


def castlings(game):
    return sum(node.san().startswith("O-O") for node in game.mainline())


@pytest.mark.skipif(not STOCKFISH, reason="Stockfish is not installed")
@pytest.mark.parametrize("accel", ["none", "model"])
def test_games_against_stockfish_are_legal(run_json, tmp_path, accel):
    pgn = tmp_path / "games.pgn"
    flags = ("--chess960", "--games", 8, "--nodes", 300, "--opening-plies", 0, "--max-moves", 25)
    report = run_json("match", "--engine2", STOCKFISH, "--accel", accel, *flags, "--pgn", pgn)
    assert report["endings"]["illegal_move"] == report["endings"]["crash"] == 0
    games = read_games(pgn)
    assert {game.headers["Variant"] for game in games} == {"Chess960"}
    starts = [game.board().chess960_pos() for game in games]
    assert starts[::2] == starts[1::2]
    assert len(set(starts) - {None}) == 4
    assert sum(map(castlings, games)) > 0


@pytest.mark.parametrize(
    ("name", "text", "rights", "opening"),
    [
        ("x.epd", INNER_ROOKS, "GBgb", []),
        ("shredder.epd", INNER_ROOKS.replace("KQkq", "GBgb"), "GBgb", []),
        ("none.epd", INNER_ROOKS.replace("KQkq", "-"), "-", []),
        ("bare.pgn", f'[FEN "{INNER_ROOKS}"]\n*', "GBgb", []),
        ("a.pgn", f'[Variant "fischerandom"]\n[FEN "{INNER_ROOKS}"]\n1. O-O-O *', "GBgb", ["e1b1"]),
        ("usual.pgn", "1. Nf3 a6 2. g3 a5 3. Bg2 a4 4. O-O *", "HAha", ["e1h1"]),
    ],
)
def test_openings_keep_their_castling_through_the_journal(
    zaffre, tmp_path, name, text, rights, opening
):
    (tmp_path / name).write_text(text)
    flags = ("--chess960", "--openings", tmp_path / name, "--games", 2, "--max-moves", 4)
    match = (zaffre, zaffre, zaffre, *flags, "--nodes", 200, "--journal", tmp_path / "journal")
    play(*match, "--pgn", tmp_path / "played.pgn")
    assert play(*match, "--pgn", tmp_path / "replayed.pgn")["resumed_games"] == 2
    assert (tmp_path / "played.pgn").read_text() == (tmp_path / "replayed.pgn").read_text()
    for game in read_games(tmp_path / "played.pgn"):
        assert game.headers["Termination"] == "adjudication"
        assert game.board().chess960
        assert game.board().castling_shredder_fen() == rights
        assert set(map(chess.Move.from_uci, opening)) <= set(game.mainline_moves())


def test_the_two_kinds_of_chess_are_not_mixed(zaffre, tmp_path):
    book = tmp_path / "starts.epd"
    book.write_text(INNER_ROOKS.replace("KQkq", "GBgb"))
    for flags, words in [
        (["--chess960"], 'Mock (1) has no option "UCI_Chess960"'),
        (["--option", "uci_chess960=true"], "give --chess960"),
        (["--openings", book], "it is Chess960, and the match is not"),
    ]:
        done = attempt(zaffre, mock(), mock(), *flags)
        assert done.returncode == 2
        assert words in done.stderr
    book.write_text(INNER_ROOKS)
    done = attempt(zaffre, mock(), mock(), "--openings", book, "--games", 1, "--max-moves", 1)
    assert f"note: {book}:1:" in done.stderr

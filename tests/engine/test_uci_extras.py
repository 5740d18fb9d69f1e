"""UCI beyond plain play: refused positions, perft, chances, books, Chess960 and lichess-bot."""

import os
import random

import chess
import chess.engine
import pytest
from chess.engine import Limit
from uci_client import UciClient

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
# What lichess-bot's config.yml.default sends.
LICHESS_BOT = {
    "Move Overhead": 100,
    "Threads": 4,
    "Hash": 512,
    "SyzygyPath": "./syzygy/",
    "UCI_ShowWDL": True,
}


@pytest.fixture
def engine(zaffre, tmp_path):
    with chess.engine.SimpleEngine.popen_uci(zaffre, timeout=60, cwd=tmp_path) as opened:
        yield opened


def perft(board, depth):
    if depth <= 1:
        return board.legal_moves.count() if depth else 1
    return sum(divide(board, depth).values())


def divide(board, depth):
    counts = {}
    for move in list(board.legal_moves):
        name = board.uci(move)
        board.push(move)
        counts[name] = perft(board, depth - 1)
        board.pop()
    return counts


@pytest.mark.parametrize(
    "line",
    ["position startpos moves e2e5", "position fen 8/8/8 w", "position", "position " + "x" * 2**20],
    ids=["illegal move", "bad FEN", "empty", "too long"],
)
def test_no_move_is_given_for_a_refused_position(zaffre, line):
    with UciClient(zaffre) as client:
        said = client.ask(f"position startpos moves d2d4\n{line}\ngo depth 2", "bestmove")
        assert said[-1] == "bestmove 0000"
        assert said[-2].startswith("info string error: the last position was refused")
        assert not any("bestmove" in line for line in client.ask("go infinite\nisready", "readyok"))
        assert client.best_move("stop") == "0000"
        assert client.best_move("position startpos\ngo depth 2") != "0000"


@pytest.mark.parametrize(
    ("fen", "chess960", "depth"),
    [(KIWIPETE, False, 1), (KIWIPETE, False, 2), ("1r2k1r1/8/8/8/8/8/8/1RK3R1 w KQkq -", True, 3)],
)
def test_go_perft_counts_each_move(run, fen, chess960, depth):
    script = f"setoption name UCI_Chess960 value {chess960}\nposition fen {fen}\ngo perft {depth}\n"
    *lines, total = filter(None, run(input=script).stdout.splitlines())
    counts = {move: int(count) for move, count in (line.split(": ") for line in lines)}
    assert counts == divide(chess.Board(fen, chess960=chess960), depth)
    assert total == f"Nodes searched: {sum(counts.values())}"


def test_go_perft_ends_at_stop_and_before_quit(run):
    assert "Nodes searched: 4865609" in run(input="go perft 5\nquit\n").stdout
    assert "perft was stopped" in run(input="go perft 30\nstop\n").stdout
    assert "needs a depth" in run(input="go perft\n").stdout


def test_chances_are_shown_when_asked_for(engine):
    assert "wdl" not in engine.analyse(chess.Board(), Limit(depth=2))
    engine.configure({"UCI_ShowWDL": True})

    def chances(fen):
        wdl = engine.analyse(chess.Board(fen), Limit(depth=5))["wdl"].relative
        return wdl.wins, wdl.draws, wdl.losses

    assert chances("6k1/5ppp/8/8/8/8/8/R3K3 w - -") == (1000, 0, 0)
    assert chances("7k/8/6K1/8/8/8/8/R7 b - -") == (0, 0, 1000)
    win, draw, loss = chances(chess.STARTING_FEN.replace("rnbqk", "rnb1k"))
    assert win > 800
    assert win + draw + loss == 1000


def test_a_book_move_has_a_score(engine):
    engine.configure({"OwnBook": True})
    played = engine.play(chess.Board(), Limit(time=10), info=chess.engine.INFO_ALL)
    assert played.info["string"] == "book move"
    assert played.info["pv"][0] == played.move
    assert abs(played.info["score"].relative.score()) < 150


def test_chess960_castling_is_the_king_taking_its_rook(engine):
    board = chess.Board("2rkr3/2p1p3/8/8/8/8/8/RK6 w A - 0 1", chess960=True)
    assert engine.play(board, Limit(depth=4)).move.uci() == "b1a1"  # which mates
    board = chess.Board("4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 1")
    only = [board.parse_san("O-O")]
    assert engine.play(board, Limit(depth=2), root_moves=only).move == only[0]


def test_the_option_alone_decides_how_castling_is_written(zaffre):
    with UciClient(zaffre) as client:
        client.ask("position fen 4k3/8/8/8/8/8/8/4K2R w H -\nisready", "readyok")
        assert "e1g1: 1" in client.ask("go perft 1", "Nodes")
        assert "e1h1: 1" in client.ask(
            "setoption name UCI_Chess960 value true\ngo perft 1", "Nodes"
        )


def test_threads_are_no_more_than_the_processors(run):
    one = {min(os.sched_getaffinity(0))}
    script = "setoption name Threads value 4\nuci\n"
    said = run(input=script, preexec_fn=lambda: os.sched_setaffinity(0, one)).stdout
    assert "note: Threads is 1, not 4" in said
    assert "option name Threads type spin default 1 " in said


@pytest.mark.lengthy
def test_a_game_as_lichess_bot_plays_it(engine):
    """It ponders, its first move has a fixed time, and its clock may be down to a millisecond."""
    engine.configure(LICHESS_BOT)
    board, chance, hits = chess.Board(), random.Random(1), 0
    while not board.is_game_over(claim_draw=True):
        seconds = chance.choice([0.001, 0.3, 0.6])
        clocks = Limit(white_clock=seconds, black_clock=60, white_inc=0, black_inc=0)
        limit = clocks if board.ply() else Limit(time=0.2)
        played = engine.play(board, limit, ponder=True, info=chess.engine.INFO_ALL)
        assert played.move in board.legal_moves
        assert {"score", "wdl", "depth", "nodes", "nps", "pv"} <= played.info.keys()
        board.push(played.move)
        if played.ponder and chance.random() < 0.4:
            board.push(played.ponder)
            hits += 1
        elif not board.is_game_over():
            board.push(chance.choice(list(board.legal_moves)))
    assert hits > 0
    assert board.outcome(claim_draw=True).winner != chess.BLACK

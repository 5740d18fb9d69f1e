"""Chess960's moves, against python-chess."""

import random

import chess
import pytest


def random_positions(count):
    """From random play that likes to castle, while a side still may."""
    lots = random.Random(960)
    positions = []
    while len(positions) < count:
        board = chess.Board.from_chess960_pos(lots.randrange(960))
        while board.castling_rights and (moves := list(board.legal_moves)):
            castlings = list(board.generate_castling_moves())
            if castlings or lots.random() < 0.1:
                positions.append(board.copy(stack=False))
            board.push(lots.choice(moves + castlings))
    return positions[:count]


def replies(board):
    counts = {}
    for move in board.legal_moves:
        board.push(move)
        counts[move.uci()] = board.legal_moves.count()
        board.pop()
    return counts


@pytest.mark.lengthy
def test_random_positions_have_the_same_moves_and_replies(run, how_many):
    for number, board in enumerate(random_positions(how_many(60, 2000))):
        fen = [board.shredder_fen()] if number % 2 else [board.fen(), "--chess960"]
        lines = run("perft", "--depth", 2, "--divide", "--fen", *fen).stdout.splitlines()[:-1]
        listed = {move: int(count) for move, count in (line.split(": ") for line in lines)}
        assert listed == replies(board), fen


def test_a_rook_that_shields_its_king_may_not_castle(run):
    done = run("perft", "--depth", 1, "--divide", "--fen", "4k3/8/8/8/8/8/8/rRK5 w B -")
    assert "b1a1" in done.stdout and "c1b1" not in done.stdout


def test_cores_count_only_what_they_know(run_json, tmp_path):
    board = chess.Board("1r2k3/8/8/8/8/8/8/1RK3R1 w GBb - 0 1", chess960=True)
    leaves = 0
    for move in board.legal_moves:
        board.push(move)
        leaves += sum(replies(board).values())
        board.pop()
    (tmp_path / "suite.epd").write_text(f"{board.shredder_fen()} ;D3 {leaves}\n")
    counted = run_json("perft", "--epd", tmp_path / "suite.epd", "--accel", "model")
    assert counted["passed"] == 1 and counted["chip_cycles"] > 0

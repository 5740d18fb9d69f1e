"""What the search makes of endgame tables, at the root and below it."""

import random
import subprocess

import chess
import chess.engine
import pytest
from test_endgames import best_by_tables, engine, random_board, tables  # noqa: F401

# ruff: noqa: F811
TABLE_WIN, DECISIVE = 25000, 24000


@pytest.fixture
def with_tables(engine, data):
    engine.configure({"SyzygyPath": str(data / "syzygy")})
    return engine


def scores_reported(engine, board, nodes):
    with engine.analysis(board, chess.engine.Limit(nodes=nodes), game=object()) as search:
        return [info["score"].relative.score() for info in search if "score" in info]


def test_scores_from_tables_are_never_blended_with_evaluations(with_tables):
    generator = random.Random(1)
    boards = [chess.Board("8/8/1p2k3/8/1P2K3/8/P7/8 b - -")]
    boards += [random_board(generator, "KPPvKP") for _ in range(20)]
    scores = [cp for board in boards for cp in scores_reported(with_tables, board, 40000) if cp]
    assert not [cp for cp in scores if 5000 < abs(cp) < DECISIVE]
    assert len([cp for cp in scores if abs(cp) > DECISIVE]) > 20


def test_every_line_has_its_table_score(with_tables, tables):
    generator = random.Random(2)
    boards = [chess.Board("8/n7/6k1/8/5K2/8/4R3/8 w - -")]
    boards += [random_board(generator, material) for material in ["KRvKN", "KPvKP", "KQvKR"] * 4]
    for board in boards:
        truth = {}
        for move in board.legal_moves:
            board.push(move)
            truth[move] = -tables.probe_wdl(board) // 2
            board.pop()
        depth, lines = (12, 2) if board is boards[0] else (4, 30)
        found = with_tables.analyse(board, chess.engine.Limit(depth=depth), multipv=lines)
        outcomes = [truth[line["pv"][0]] for line in found]
        assert outcomes == sorted(truth.values(), reverse=True)[:lines]
        for line, outcome in zip(found, outcomes, strict=True):
            score = line["score"].relative.score(mate_score=TABLE_WIN + 100)
            assert max(-TABLE_WIN, min(TABLE_WIN, score)) == outcome * TABLE_WIN
        assert board is not boards[0] or found[0]["pv"][0].uci() == "e2e7"


def most_stubborn(board, tables):
    for move in board.legal_moves:
        board.push(move)
        repeats = board.is_repetition()
        board.pop()
        if repeats:
            return move
    return best_by_tables(board, tables)


@pytest.mark.parametrize(
    "has_tables, fen, moves",
    [
        (True, "8/8/7K/8/8/7R/1k6/8 b - -", "b2c2 h3h5 c2b2 h5h3 b2c2 h3h5 c2b2"),
        (True, "8/8/7K/7R/8/8/2k5/8 b - -", "c2b2 h5h3 b2c2 h3h5 c2b2 h5h3 b2c2"),
        (False, "8/8/8/5B2/1k1K4/8/8/2N5 b - -", "b4b5 d4e3 b5b4 e3d4 b4b5 d4e3 b5b4"),
        (False, "8/8/8/5B2/1k6/4K3/8/2N5 w - -", "e3d4 b4b5 d4e3 b5b4 e3d4 b4b5"),
    ],
)
def test_a_won_game_is_not_drawn_by_repetition(engine, tables, data, has_tables, fen, moves):
    if has_tables:
        engine.configure({"SyzygyPath": str(data / "syzygy")})
    board = chess.Board(fen)
    for move in moves.split():
        board.push_uci(move)
    while not board.is_game_over():
        own = board.turn == chess.WHITE
        limit = chess.engine.Limit(nodes=2000)
        board.push(engine.play(board, limit).move if own else most_stubborn(board, tables))
        assert not board.is_repetition() and not board.is_fifty_moves()
    assert board.result() == "1-0"


def test_changing_the_tables_prints_nothing(zaffre, data, tmp_path):
    (tmp_path / "same").symlink_to(data / "syzygy")
    search = "position fen 8/8/8/4k3/8/8/8/KR6 w - -\ngo depth 2\n"
    commands = "".join(
        f"setoption name SyzygyPath value {path}\n{search}"
        for path in (data / "syzygy", tmp_path / "same")
    )
    done = subprocess.run([zaffre], input=commands, capture_output=True, text=True, check=True)
    assert done.stdout.count("bestmove") == 2 and done.stderr == ""

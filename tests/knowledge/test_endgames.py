"""Endings with and without tables, against python-chess's reading of the Syzygy files."""

import random
import shutil

import chess
import chess.engine
import chess.syzygy
import pytest

LIMIT = chess.engine.Limit(nodes=2000)


@pytest.fixture(scope="module")
def tables(data):
    with chess.syzygy.open_tablebase(data / "syzygy") as opened:
        yield opened


@pytest.fixture
def engine(zaffre):
    with chess.engine.SimpleEngine.popen_uci(zaffre, timeout=60) as opened:
        yield opened


def random_board(generator, material):
    """Of material such as KRvKP."""
    white, black = material.split("v")
    men = [chess.Piece.from_symbol(letter) for letter in white + black.lower()]
    while True:
        board = chess.Board(None)
        board.set_piece_map(dict(zip(generator.sample(range(64), len(men)), men, strict=True)))
        board.turn = generator.random() < 0.5
        if board.is_valid() and any(board.legal_moves):
            return board


def boards_with(outcome, count, materials, tables):
    generator = random.Random(7)
    while count:
        board = random_board(generator, generator.choice(materials))
        if tables.probe_wdl(board) == outcome:
            count -= 1
            yield board


def best_by_tables(board, tables):
    def worth(move):
        board.push(move)
        outcome, distance = tables.probe_wdl(board), tables.probe_dtz(board)
        board.pop()
        return -outcome, distance

    return max(board.legal_moves, key=worth)


def winner(board, engine, tables, limit=LIMIT):
    """The engine has the move, and the tables answer."""
    own = board.turn
    game = object()
    while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
        is_own = board.turn == own
        board.push(
            engine.play(board, limit, game=game).move if is_own else best_by_tables(board, tables)
        )
    return "nobody" if not board.is_checkmate() else "tables" if board.turn == own else "engine"


@pytest.mark.parametrize("outcome, expected", [(2, "engine"), (0, "nobody")])
def test_with_tables_it_wins_wins_and_holds_draws(
    engine, tables, data, how_many, outcome, expected
):
    engine.configure({"SyzygyPath": str(data / "syzygy")})
    materials = sorted(path.stem for path in (data / "syzygy").glob("*.rtbw"))
    for board in boards_with(outcome, how_many(6, 200 if outcome else 40), materials, tables):
        assert winner(board, engine, tables) == expected, board.root().fen()


@pytest.mark.parametrize("material", ["KQvK", "KRvK", "KBBvK", "KBNvK", "KPvK"])
@pytest.mark.lengthy
def test_without_tables_it_wins_the_basic_endings(engine, tables, how_many, material):
    count = how_many(2, 50) if material == "KBNvK" else how_many(1, 5)
    for board in boards_with(2, count, [material], tables):
        limit = LIMIT if material == "KBNvK" else chess.engine.Limit(nodes=30_000)
        assert winner(board, engine, tables, limit) == "engine", board.root().fen()


def test_it_sees_the_wrong_bishop(run_json):
    def score(bishop):
        return run_json("search", "--fen", f"7k/8/6KP/8/8/8/8/{bishop} b - -", "--depth", 8)

    assert abs(score("1B6")["score_cp"]) < 50


def test_a_wrong_path_or_cut_table_gets_a_message(run, data, tmp_path):
    search = ("search", "--fen", "8/8/8/4k3/8/8/8/KR6 w - -", "--depth", 3, "--syzygy")
    for path in (tmp_path / "absent", tmp_path):
        done = run(*search, path)
        assert done.returncode == 2 and str(path) in done.stderr
    for suffix in ("rtbw", "rtbz"):
        whole = (data / "syzygy" / f"KRvK.{suffix}").read_bytes()
        for length in (0, 16, 100, len(whole) - 64):
            for table in (data / "syzygy").glob("KRvK.*"):
                shutil.copyfile(table, tmp_path / table.name)
            (tmp_path / f"KRvK.{suffix}").write_bytes(whole[:length])
            done = run(*search, tmp_path)
            assert done.returncode == 2 and f"KRvK.{suffix}" in done.stderr, length


def test_every_rank_probes_and_no_table_position_goes_to_a_core(run_json, data):
    flags = ("--syzygy", data / "syzygy", "--depth", 12, "--accel", "model")
    assert run_json("search", "--fen", "8/8/8/4k3/7r/8/8/KQ6 w - -", *flags)["chip_jobs"] == 0
    five_men = "8/8/2k5/8/r7/8/4PK2/7R w - -"
    found = run_json("search", "--fen", five_men, *flags[:2], "--movetime", 700, "--ranks", 2)
    assert all(rank["table_hits"] > 0 for rank in found["by_rank"])

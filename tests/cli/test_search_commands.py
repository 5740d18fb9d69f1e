"""search, suite and bench, on each back end."""

import chess
import pytest

GAME_SIX = "r1bqkb1r/pp1n1pp1/2p1pn1p/6N1/3P4/3B1N2/PPP2PPP/R1BQK2R w KQkq - 0 8"


def mates_within(board, moves):
    """Brute force: whether the mover can force mate in so many moves."""
    return moves > 0 and any(move_mates(board, move, moves) for move in board.legal_moves)


def move_mates(board, move, moves):
    after = board.copy(stack=False)
    after.push(move)
    if after.is_game_over() or moves == 1:
        return after.is_checkmate()
    for reply in after.legal_moves:
        after.push(reply)
        is_mated = mates_within(after, moves - 1)
        after.pop()
        if not is_mated:
            return False
    return True


@pytest.mark.parametrize(
    ("fen", "moves"),
    [
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", 2),
        ("r5k1/5ppp/8/8/8/8/4Q1PP/4R2K w - - 0 1", 2),
        ("8/8/8/8/8/1k6/3r4/1K6 b - - 0 1", 1),
        ("4k3/8/8/4K3/8/8/8/4R3 w - - 0 1", 3),
    ],
)
def test_mates_have_the_right_distance(run_json, fen, moves):
    board = chess.Board(fen)
    assert not mates_within(board, moves - 1)
    for accel in ("none", "model", "sim"):
        found = run_json("search", "--fen", fen, "--depth", 2 * moves - 1, "--accel", accel)
        assert found.get("mate") == moves
        assert move_mates(board, chess.Move.from_uci(found["bestmove"]), moves)
    # Here the host stops at the first ply, so the cores alone see the mate.
    deep_jobs = ("--accel", "sim", "--plain", "--job-depth", 5)
    assert run_json("search", "--fen", fen, "--depth", 2 * moves, *deep_jobs)["mate"] == moves


@pytest.mark.parametrize("accel", ["model", "sim"])
def test_a_repetition_from_the_game_ends_inside_a_core(run_json, accel):
    # The first position would stand a third time two plies on, and jobs start after one.
    board = chess.Board("6k1/6p1/8/7Q/8/8/qr4PP/7K w - - 0 1")
    moves = "Qe8+ Kh7 Qh5+ Kg8 Qe8+ Kh7"
    flags = ("search", "--accel", accel, "--plain", "--depth", 2)
    with_past = run_json(*flags, "--fen", board.fen(), "--moves", moves)
    assert (with_past["score_cp"], with_past["pv"]) == (0, ["e8h5"])
    for move in moves.split():
        board.push_san(move)
    assert run_json(*flags, "--fen", board.fen())["score_cp"] < -200


def test_the_cores_do_most_of_the_work(run_json):
    found = run_json("search", "--fen", GAME_SIX, "--depth", 10, "--accel", "sim", "--ranks", 2)
    assert found["chip_nodes"] > 2 * found["host_nodes"]
    assert found["chip_cycles"] > found["chip_nodes"] > found["chip_jobs"] > 0
    assert [rank["chip_nodes"] > 0 for rank in found["by_rank"]] == [True, True]


def test_two_ranks_on_a_host_scout_and_split_only_deep_nodes(run_json):
    search = ("search", "--fen", GAME_SIX, "--depth", 12, "--ranks", 2)
    scouted, split = run_json(*search), run_json(*search, "--set", "NeighbourSplitMinDepth=4")
    assert scouted["splits"] == 0 < scouted["by_rank"][1]["scouted_nodes"]
    assert split["splits"] > 0


@pytest.mark.parametrize(
    ("fen", "key"),
    [("7k/6Q1/6K1/8/8/8/8/8 b - -", "mate"), ("7k/5Q2/6K1/8/8/8/8/8 b - -", "score_cp")],
)
def test_a_finished_game_has_no_move(run_json, fen, key):
    found = run_json("search", "--fen", fen, "--depth", 3)
    assert (found["bestmove"], found["pv"], found[key]) == ("0000", [], 0)


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("8/8/8/8/8/8/8/K7 w - - 0 1", "Black has no king"),
        ("kk6/8/8/8/8/8/8/K7 w - - 0 1", "2 kings"),
        ("k7/8/8/8/8/8/8/RK6 w - - 0 1", "Black is in check"),
        ("k7/8/8/8/8/8/8/K6P w - - 0 1", "pawn stands on the first rank"),
        ("k7/8/8/8/8/8/K7 w - - 0 1", "8 ranks"),
        ("k8/8/8/8/8/8/8/K7 w - - 0 1", "9 squares"),
        ("k7/8/8/8/8/8/8/K6X w - - 0 1", "'X'"),
        ("k7/8/8/8/8/8/8/K7 x - - 0 1", "side to move"),
        ("k7/8/8/8/8/8/8/K7 w - - many 1", "halfmove clock"),
        ("", "empty"),
    ],
)
def test_a_bad_fen_names_its_cause(run, fen, cause):
    done = run("search", "--fen", fen, "--depth", 1)
    assert done.returncode == 2
    assert cause in done.stderr


def test_contradicted_rights_are_dropped_with_a_note(run):
    done = run("perft", "--fen", "4k3/8/8/3P4/8/8/8/4K3 w KQ e6", "--depth", 1, "--json")
    assert done.returncode == 0
    assert '"nodes": 6,' in done.stdout
    assert "castling rights KQ" in done.stderr
    assert "en passant square e6" in done.stderr


def test_bench_repeats_its_node_count(run_json):
    first, second = (run_json("bench", "--depth", 8) for _ in range(2))
    assert first["nodes"] == second["nodes"] > 0


def test_the_model_and_the_rtl_search_the_same_tree(run_json):
    model, sim = (
        run_json("search", "--fen", GAME_SIX, "--depth", 2, "--accel", accel, "--plain")
        for accel in ("model", "sim")
    )
    assert (model["score_cp"], model["bestmove"]) == (sim["score_cp"], sim["bestmove"])


def test_a_suite_counts_what_is_solved(run_json, tmp_path):
    path = tmp_path / "suite.epd"
    position = "6k1/5ppp/8/8/8/8/8/R3K3 w - -"
    demands = ["bm Ra8#;", "dm 1;", "am Ra7;", "bm Ra7;", "am Ra8;"]
    path.write_text("\ufeff" + "\r\n\r\n".join(f"{position} {demand}" for demand in demands))
    report = run_json("suite", path, "--depth", 3)
    assert (report["solved"], report["total"]) == (3, 5)


@pytest.mark.parametrize("moves", [2, 3])
@pytest.mark.lengthy
def test_public_mates_in_the_rtl(run_json, data, moves):
    lines = (data / "suites" / f"mate-in-{moves}.epd").read_text().splitlines()[::25]
    for line in lines:
        fen = " ".join(line.split()[:4])
        found = run_json("search", "--fen", fen, "--accel", "sim", "--depth", 2 * moves + 2)
        assert found.get("mate") == moves, fen
        board = chess.Board(fen)
        for move in found["pv"]:
            board.push_uci(move)
        assert board.is_checkmate() or len(found["pv"]) < 2 * moves - 1


@pytest.mark.parametrize(
    "command", ["search", "perft", "bench", "verify", "eval", "suite", "match", "tune"]
)
def test_every_command_has_help_and_refuses_unknown_flags(run, command):
    assert f"zaffre {command}" in run(command, "--help").stdout
    refused = run(command, "--no-such-flag")
    assert refused.returncode == 2
    assert refused.stderr

"""The commands that drive the Verilated core."""

import chess
import pytest


def test_verify_finds_no_mismatch(run_json):
    report = run_json("verify", "--jobs", 500, "--seed", 11)
    assert (report["jobs"], report["mismatches"], report["reproduce"]) == (500, 0, None)
    assert report["chip_nodes"] > 500


def test_the_seed_alone_picks_the_jobs(run_json):
    nodes = [run_json("verify", "--jobs", 40, "--seed", seed)["chip_nodes"] for seed in (3, 3, 4)]
    assert nodes[0] == nodes[1] != nodes[2]


def test_a_trace_is_a_finished_fst_file(run_json, tmp_path):
    path = tmp_path / "core wave.fst"
    report = run_json("verify", "--jobs", 2, "--trace", path)
    # The header block: its type, its length, and the first and last times.
    header = path.read_bytes()[:25]
    assert header[:9] == bytes([0]) + (329).to_bytes(8, "big")
    assert int.from_bytes(header[17:], "big") > 2 * report["chip_cycles"]


def test_an_unwritable_trace_is_named(run, tmp_path):
    path = tmp_path / "missing" / "core.fst"
    done = run("verify", "--jobs", 1, "--trace", path)
    assert done.returncode == 2
    assert str(path) in done.stderr


@pytest.mark.parametrize("arguments", [("--jobs", 0), ("--jobs", "many"), ("--seed", -1)])
def test_bad_numbers_are_refused(run, arguments):
    done = run("verify", *arguments)
    assert done.returncode == 2
    assert arguments[0] in done.stderr


def perft(board, depth):
    if depth == 1:
        return board.legal_moves.count()
    total = 0
    for move in board.legal_moves:
        board.push(move)
        total += perft(board, depth - 1)
        board.pop()
    return total


@pytest.mark.parametrize(
    "fen",
    [
        "r3k2r/1P4P1/8/2p2p2/2P2P2/8/1p4p1/R3K2R b KQkq - 0 1",
        "8/2p5/8/KP5r/R5pk/8/5P2/8 w - - 0 1",
        "r3k1b1/4N3/4R3/8/8/3r4/3n4/1B1K3R w - - 0 1",
    ],
)
def test_the_rtl_counts_as_python_chess_does(run_json, fen):
    report = run_json("perft", "--accel", "sim", "--fen", fen, "--depth", 3)
    assert report["nodes"] == perft(chess.Board(fen), 3)


def test_a_sample_of_the_public_perft_positions(run_json, data, tmp_path):
    files = sorted((data / "perft").glob("*.epd"))
    lines = [line for file in files for line in file.read_text().splitlines()[::8]]
    sample = tmp_path / "sample.epd"
    sample.write_text("\n".join(lines))
    limits = ("--depth", 3, "--max-nodes", 150_000)
    report = run_json("perft", "--accel", "sim", "--epd", sample, *limits)
    assert report["failed"] == 0
    assert report["passed"] >= 40

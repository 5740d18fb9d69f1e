"""Which evaluation plays, and networks that must be refused."""

import struct
import zlib
from pathlib import Path

import pytest
from uci_client import UciClient

EVAL = Path(__file__).resolve().parents[2] / "host" / "eval"
SHIPPED = EVAL / "network" / "shipped.network"
SEARCH = ["search", "--moves", "e4 c5 Nf3", "--depth", 7]


def constant_network(score_cp):
    """With no weights, only the outputs' biases speak."""
    data = b"zaffre-network\n" + struct.pack("<HHBB192s", 1, 32, 8, 1, b"nobody")
    data += bytes(769 * 32 + 16 * 32) + struct.pack("<i", score_cp * 127 * 127 // 3) * 8
    return data + struct.pack("<I", zlib.crc32(data))


def test_the_shipped_network_is_small_and_names_its_teacher(run_json):
    assert SHIPPED.stat().st_size < 4_000_000
    assert run_json("eval")["network_teacher"].startswith("Stockfish 15.1")
    without_knight = "rnbqkb1r/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"
    assert run_json("eval", "--fen", f"{without_knight} w")["network_cp"] > 200
    assert run_json("eval", "--fen", f"{without_knight} b")["network_cp"] < -200


def test_eval_plays_moves_first(run_json):
    fen = "rnbqkbnr/ppp1pppp/8/3P4/8/8/PPPP1PPP/RNBQKBNR b KQkq - 0 2"
    assert run_json("eval", "--moves", "1. e4 d5 2. exd5") == run_json("eval", "--fen", fen)


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_named_network_is_what_plays(run_json, tmp_path, ranks):
    path = tmp_path / "flat network"
    path.write_bytes(constant_network(300))
    assert run_json("eval", "--network", path)["network_cp"] == 300
    flags = ["--plain", "--ranks", ranks, "--set", f"EvalFile={path}"]
    # After one move the opponent has the 300, less the little that a reversible ply fades it by.
    assert run_json("search", "--depth", 1, *flags)["score_cp"] in (-298, -299)


def test_weights_and_levels_select_the_terms(run_json):
    def nodes(*flags):
        return run_json(*SEARCH, *flags)["nodes"]

    by_terms = nodes("--set", "UseNetwork=false")
    assert nodes("--weights", EVAL / "shipped.weights") == by_terms != nodes()
    level = ["--elo", 2000, "--set", "Seed=1"]
    assert nodes(*level) == nodes(*level, "--set", "UseNetwork=false")


def test_a_refused_network_or_dropped_weights_leave_the_network(zaffre, tmp_path):
    with UciClient(zaffre) as engine:

        def line(*settings):
            commands = "".join(f"setoption name {setting}\n" for setting in settings)
            said = engine.ask(f"{commands}ucinewgame\ngo depth 6", "bestmove")
            return said[-2].split(" nodes ")[1].split()[0], said[0]

        usual, _ = line()
        nodes, complaint = line(f"EvalFile value {tmp_path}/absent")
        assert nodes == usual and "No such file" in complaint
        assert line(f"WeightsFile value {EVAL / 'shipped.weights'}")[0] != usual
        assert line("WeightsFile value <empty>", "EvalFile value <empty>")[0] == usual


GOOD = constant_network(0)
BAD_FILES = {
    "not a Zaffre network": b"\x20\x2f\xf3\x7a" + bytes(1000),
    "within its header": GOOD[:100],
    "cut short: its shape takes 25369 bytes": GOOD[:-1],
    "too long": GOOD + b"\n",
    "version 2": GOOD[:15] + b"\2" + GOOD[16:],
    "no network has width 33": GOOD[:17] + b"\x21" + GOOD[18:],
    "checksum": GOOD[:5000] + b"\1" + GOOD[5001:],
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_damaged_or_foreign_file_is_refused_by_its_cause(run, tmp_path, cause):
    path = tmp_path / "bad.network"
    path.write_bytes(BAD_FILES[cause])
    for command in (["eval", "--network", path], [*SEARCH, "--set", f"EvalFile={path}"]):
        done = run(*command)
        assert done.returncode == 2 and str(path) in done.stderr and cause in done.stderr

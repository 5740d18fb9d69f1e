"""Many short searches that are stopped at random, on every back end."""

import random
import re
import time
from pathlib import Path

import chess
import pytest
from uci_client import UciClient

CASES = [("none", 2), ("none", 8), ("model", 3), ("model", 5), ("sim", 2)]
CASES.append(pytest.param("usb", 2, marks=pytest.mark.lengthy))


def check_leaks(reports, ranks):
    """Open MPI leaks in every rank. Ours would be the blocks that our own code allocated."""
    assert reports.count("ERROR: LeakSanitizer") >= ranks
    assert not re.findall(r"#1 .*/zaffre\+0x\w+|ERROR: Address|runtime error", reports)


@pytest.mark.parametrize("accel, ranks", CASES)
def test_random_stops(zaffre, request, how_many, capfd, monkeypatch, accel, ranks):
    generator = random.Random(ranks)
    emulator = [request.getfixturevalue("emulate"), "--"] if accel == "usb" else []
    # Or the first rank to report would end the rest, and looking up names would outlast them.
    monkeypatch.setenv("LSAN_OPTIONS", "exitcode=0:symbolize=0")
    board = chess.Board()
    with UciClient(*emulator, zaffre, "--accel", accel, "--ranks", str(ranks)) as client:
        for _ in range(how_many(15, 340)):
            moves = " ".join(move.uci() for move in board.move_stack)
            client.ask(f"position startpos moves {moves}\ngo infinite\nisready", "readyok")
            time.sleep(generator.uniform(0, 0.04))
            lines = client.ask("stop", "bestmove")
            assert not [line for line in lines if line.startswith("info string")]
            board.push_uci(lines[-1].split()[1])
            if board.is_game_over() or board.ply() > 100:
                board.reset()
    assert client.process.returncode == 0
    if b"__asan_init" in Path(zaffre).read_bytes():
        check_leaks(capfd.readouterr().err, ranks)

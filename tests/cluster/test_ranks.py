"""Several MPI ranks: the same answers as one, and nothing left behind."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from uci_client import PATIENCE_SECONDS, UciClient

POSITIONS = [
    "r1bqkb1r/pp1n1pp1/2p1pn1p/6N1/3P4/3B1N2/PPP2PPP/R1BQK2R w KQkq - 0 8",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    "5k2/1p3p2/2b3p1/7p/1R2PB1P/1B6/3r2P1/6K1 b - - 2 38",
]


@pytest.mark.parametrize(("accel", "depth"), [("none", 6), ("model", 4), ("sim", 3)])
def test_one_two_and_four_ranks_find_the_same_score(run_json, accel, depth):
    helper_nodes = 0
    for fen in POSITIONS:
        flags = ("--fen", fen, "--depth", depth, "--accel", accel, "--plain", "--job-depth", 1)
        found = [run_json("search", *flags, "--ranks", ranks) for ranks in (1, 2, 4)]
        assert [each["ranks"] for each in found] == [1, 2, 4]
        assert len({each["score_cp"] for each in found}) == 1, fen
        helper_nodes += sum(rank["nodes"] for each in found for rank in each["by_rank"][1:])
    assert helper_nodes > 0


def test_started_by_mpirun_it_is_a_rank(zaffre):
    mpirun = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", "3"]
    done = subprocess.run(
        [*mpirun, zaffre, "search", "--depth", "10", "--json"],
        env=os.environ | {"ASAN_OPTIONS": "detect_leaks=0"},  # Open MPI leaks at exit
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
        check=True,
    )
    assert json.loads(done.stdout)["ranks"] == 3


def children(pid):
    tasks = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for task in tasks for child in task.read_text().split()]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def start_two_ranks(client):
    client.ask("setoption name Threads value 2\ngo infinite", "info depth 5")
    (launcher,) = children(client.process.pid)
    ranks = children(launcher)
    assert len(ranks) == 2
    return ranks


def assert_all_end(pids):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while any(map(is_running, pids)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("victim", [0, 1])
def test_a_lost_rank_costs_no_move(zaffre, victim):
    with UciClient(zaffre) as client:
        ranks = start_two_ranks(client)
        os.kill(ranks[victim], signal.SIGKILL)
        assert client.best_move("stop") != "0000"
        assert_all_end(ranks)
        assert "info depth 6" in client.ask("go depth 6", "bestmove")[-2]


def test_ranks_end_with_the_program(zaffre):
    with UciClient(zaffre) as client:
        ranks = start_two_ranks(client)
        client.process.kill()
        assert_all_end(ranks)

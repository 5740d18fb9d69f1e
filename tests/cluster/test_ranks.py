"""Several MPI ranks: the same answers as one, and nothing left behind."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from mpi_support import assert_all_end, ranks_of, under_mpirun
from uci_client import UciClient

POSITIONS = [
    "r1bqkb1r/pp1n1pp1/2p1pn1p/6N1/3P4/3B1N2/PPP2PPP/R1BQK2R w KQkq - 0 8",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    "5k2/1p3p2/2b3p1/7p/1R2PB1P/1B6/3r2P1/6K1 b - - 2 38",
]


@pytest.mark.parametrize(("accel", "depth"), [("none", 6), ("model", 4), ("sim", 3)])
@pytest.mark.lengthy
def test_one_two_and_four_ranks_find_the_same_score(run_json, accel, depth):
    helper_nodes = 0
    for fen in POSITIONS:
        flags = ("--fen", fen, "--depth", depth, "--accel", accel, "--plain", "--job-depth", 1)
        found = [run_json("search", *flags, "--ranks", ranks) for ranks in (1, 2, 4)]
        assert [each["ranks"] for each in found] == [1, 2, 4]
        assert len({each["score_cp"] for each in found}) == 1, fen
        helper_nodes += sum(rank["nodes"] for each in found for rank in each["by_rank"][1:])
    assert helper_nodes > 0


@pytest.mark.lengthy
def test_many_ranks_that_split_before_the_eldest_move_find_the_same_score(run_json):
    for fen, depth in zip(POSITIONS, (5, 8, 6), strict=True):
        flags = ("--fen", fen, "--depth", depth, "--plain", "--set", "AspirationWindows=true")
        alone, many = (run_json("search", *flags, "--ranks", ranks) for ranks in (1, 8))
        assert many["score_cp"] == alone["score_cp"], fen
        assert sum(rank["nodes"] for rank in many["by_rank"][1:]) > 0


def test_started_by_mpirun_it_is_a_rank(zaffre):
    done = under_mpirun("-n", "3", zaffre, "search", "--depth", "10", "--json")
    assert json.loads(done.stdout)["ranks"] == 3


def start_two_ranks(client):
    client.ask("setoption name Threads value 2\ngo infinite", "info depth 5")
    ranks = ranks_of(client)
    assert len(ranks) == 2
    return ranks


@pytest.mark.parametrize("ending", ["quit", "end of input", signal.SIGTERM, signal.SIGKILL])
def test_ranks_end_with_the_program(zaffre, ending):
    with UciClient(zaffre) as client:
        ranks = start_two_ranks(client)
        if ending == "quit":
            client.process.stdin.write("quit\n")
        elif ending == "end of input":
            client.process.stdin.close()
        else:
            client.process.send_signal(ending)
        assert_all_end(ranks)


def processor_seconds(pid):
    tasks = Path(f"/proc/{pid}/task").glob("*/stat")
    ticks = (task.read_text().rpartition(")")[2].split()[11:13] for task in tasks)
    return sum(int(user) + int(system) for user, system in ticks) / os.sysconf("SC_CLK_TCK")


@pytest.mark.lengthy
def test_idle_ranks_sleep(zaffre):
    with UciClient(zaffre) as client:
        pids = [client.process.pid, *start_two_ranks(client)]
        client.best_move("stop")
        time.sleep(0.5)
        before = [processor_seconds(pid) for pid in pids]
        time.sleep(3)
        used = [processor_seconds(pid) - then for pid, then in zip(pids, before, strict=True)]
        assert max(used) < 0.02 * 3


def test_a_rank_of_another_version_is_refused(zaffre, run, tmp_path):
    version = run("--version").stdout.split()[1].encode()
    other = tmp_path / "zaffre"
    other.write_bytes(Path(zaffre).read_bytes().replace(version, b"9" + version[1:]))
    other.chmod(0o755)
    done = under_mpirun("-n", "1", zaffre, "search", ":", "-n", "1", other, "search")
    assert done.returncode != 0 and "9" + version[1:].decode() in done.stderr


@pytest.mark.lengthy
def test_scouting_can_be_turned_off(run_json):
    search = ("search", "--ranks", 2, "--depth", 12)
    assert run_json(*search)["scouted_nodes"] > 0
    assert run_json(*search, "--set", "Scouting=false")["scouted_nodes"] == 0


@pytest.mark.lengthy
def test_a_table_that_leaves_shared_memory_no_spare_room_is_refused(zaffre):
    small = [
        "unshare",
        "--mount",
        "sh",
        "-c",
        'mount -t tmpfs -o size=200m - /dev/shm && "$@"',
        "-",
    ]
    if subprocess.run([*small, "true"], capture_output=True).returncode != 0:
        pytest.skip("cannot mount a /dev/shm of its own")
    search = [*small, zaffre, "search", "--ranks", "2", "--depth", "3", "--hash"]
    refused = subprocess.run([*search, "192"], capture_output=True, text=True)
    assert refused.returncode == 2 and "enlarge /dev/shm" in refused.stderr
    assert subprocess.run([*search, "184"], capture_output=True).returncode == 0

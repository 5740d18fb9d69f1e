"""A rank that dies or hangs costs no move. Only the ranks of a test's own engine are signalled."""

import contextlib
import ctypes
import os
import random
import signal
import time

import pytest
from mpi_support import assert_all_end, ranks_of
from uci_client import UciClient

# One move wins the queen, so a move from no search would hardly be that one.
POSITION = "r1b1k2r/ppp1bppp/2n5/8/6q1/2N2N1P/PPP1QPP1/R3KB1R w KQkq - 0 1"
BEST = "h3g4"
CLOCK_MS = 8000
GOES = {
    "clock": f"go wtime {CLOCK_MS} btime {CLOCK_MS}",
    "ponder": f"go ponder wtime {CLOCK_MS} btime {CLOCK_MS}",
    "movetime": "go movetime 200",
    "infinite": "go infinite",
    "depth": "go depth 9",
}
SIGNALS = {"ponder": "ponderhit", "infinite": "stop"}
PTRACE_ATTACH, ANY_CHILD = 16, 0x40000000


def start(client):
    client.ask(f"setoption name Threads value 2\nposition fen {POSITION}\nisready", "readyok")
    ranks = ranks_of(client)
    assert len(ranks) == 2
    return ranks


def assert_searched_in_time(client, command):
    began = time.monotonic()
    lines = client.ask(command, "bestmove")
    assert time.monotonic() - began < CLOCK_MS / 1000
    assert lines[-1].split()[1] == BEST, lines
    assert any(line.startswith("info depth") and f" pv {BEST}" in line for line in lines), lines
    return " ".join(line for line in lines if line.startswith("info string"))


def test_stops_and_kills_at_random_moments(zaffre, how_many):
    generator = random.Random(19)
    harmed = []
    with UciClient(zaffre) as client:
        for trial in range(how_many(5, 50)):
            ranks = start(client)
            kind = list(GOES)[trial % len(GOES)]
            sent = [signal.SIGSTOP, signal.SIGKILL][trial % 2]
            victim, delay = generator.choice(ranks), generator.choice([None, 0, 0.003, 0.02, 0.1])
            if delay is None:
                os.kill(victim, sent)
            client.process.stdin.write(GOES[kind] + "\n")
            if delay is not None:
                time.sleep(delay)
                os.kill(victim, sent)
            time.sleep(generator.choice([0, 0.1]) * (kind in SIGNALS))
            said = assert_searched_in_time(client, SIGNALS.get(kind, ""))
            said += assert_searched_in_time(client, GOES["movetime"])
            assert "a rank" in said, (trial, said)
            harmed += ranks
    assert client.process.returncode == 0
    assert_all_end(harmed)


@pytest.mark.parametrize("go", ["", "go infinite\n"])
def test_quit_ends_a_stopped_rank_too(zaffre, go):
    with UciClient(zaffre) as client:
        ranks = start(client)
        os.kill(ranks[1], signal.SIGSTOP)
        client.process.stdin.write(go + "quit\n")
        assert client.process.wait(30) == 0
        assert_all_end(ranks)


@pytest.mark.lengthy
def test_a_rank_that_hangs_unseen_is_found_out_by_the_clock(zaffre):
    """The engine does not take a debugger's hold for a stop, so that stands in for any hang."""
    with UciClient(zaffre) as client:
        ranks = start(client)
        if ctypes.CDLL(None).ptrace(PTRACE_ATTACH, ranks[1], None, None) != 0:
            pytest.skip("may not trace a process")
        try:
            assert_searched_in_time(client, "go wtime 4000 btime 4000 movetime 50")
            assert "did not answer in time" in assert_searched_in_time(client, GOES["movetime"])
        finally:
            os.kill(ranks[1], signal.SIGKILL)
            with contextlib.suppress(ChildProcessError):
                while os.WIFSTOPPED(os.waitpid(ranks[1], ANY_CHILD)[1]):
                    continue
        assert_all_end(ranks)
        assert set(start(client)).isdisjoint(ranks)

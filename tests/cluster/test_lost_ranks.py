"""A rank that dies or hangs costs no move. Only the ranks of a test's own engine are signalled."""

import contextlib
import ctypes
import os
import signal
import time

import pytest
from lost_ranks import CLOCK_SECONDS, PROBLEMS, is_searched, run_trials
from mpi_support import assert_all_end, ranks_of
from uci_client import UciClient

POSITION, BEST = PROBLEMS[0]
PTRACE_ATTACH, ANY_CHILD = 16, 0x40000000


def start(client):
    client.ask(f"setoption name Threads value 2\nposition fen {POSITION}\nisready", "readyok")
    ranks = ranks_of(client)
    assert len(ranks) == 2
    return ranks


def assert_searched_in_time(client, command):
    began = time.monotonic()
    lines = client.ask(command, "bestmove")
    assert time.monotonic() - began < CLOCK_SECONDS
    assert is_searched(lines, BEST), lines
    return " ".join(line for line in lines if line.startswith("info string"))


def test_stops_and_kills_at_random_moments(zaffre):
    trials = list(run_trials(zaffre, 5))
    assert [trial for trial in trials if trial.faults] == []
    assert_all_end([rank for trial in trials for rank in trial.ranks])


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
            assert "did not answer in time" in assert_searched_in_time(client, "go movetime 200")
        finally:
            os.kill(ranks[1], signal.SIGKILL)
            with contextlib.suppress(ChildProcessError):
                while os.WIFSTOPPED(os.waitpid(ranks[1], ANY_CHILD)[1]):
                    continue
        assert_all_end(ranks)
        assert set(start(client)).isdisjoint(ranks)

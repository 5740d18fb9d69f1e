"""A slow host with a board: when it holds a ballot, and what comes of its bonuses and its vote."""

import random

import chess
import pytest

# Morphy at the opera: 16.Qb8+ Nxb8 17.Rd8 is mate.
OPERA = "4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/2KR4 w k - 1 16"


@pytest.fixture
def search(run_json):
    def searched(fen, *flags, **options):
        options = {"VirtualBoard": "fifo", "MateProofs": "false"} | options
        settings = [word for item in options.items() for word in ("--set", "{}={}".format(*item))]
        return run_json("search", "--fen", fen, *flags, *settings)

    return searched


@pytest.mark.parametrize(("node_ns", "votes"), [(700, False), (7000, True)])
def test_only_a_slow_host_holds_a_ballot(search, node_ns, votes):
    jobs = [
        search(chess.STARTING_FEN, "--depth", 9, NodeNanoseconds=node_ns, Ballot=on)["chip_jobs"]
        for on in ("true", "false")
    ]
    assert (jobs[0] != jobs[1]) == votes


@pytest.mark.lengthy
def test_bonuses_change_the_hosts_choice_but_are_no_part_of_its_score(search):
    """The trust is so great that a small lead makes a bonus of 200 centipawns."""
    changed, trusting = 0, {"NodeNanoseconds": 2000, "BallotNodeNs": 0, "BallotEvenTurns": 1}
    for opening in ("e4 c5", "d4 Nf6", "c4 e5", "Nf3 d5", "e4 e6", "d4 d5"):
        board = chess.Board()
        for move in opening.split():
            board.push_san(move)
        alone = search(board.fen(), "--depth", 6, VirtualBoard="none")
        helped = search(board.fen(), "--depth", 6, **trusting)
        changed += helped["bestmove"] != alone["bestmove"]
        assert abs(helped["score_cp"] - alone["score_cp"]) < 80
    assert changed > 0


@pytest.mark.parametrize("limit", [("--depth", 3), ("--movetime", 30)])
def test_the_cores_show_a_sacrifice_beyond_the_hosts_depth(search, limit):
    slow = {"NodeNanoseconds": 100000, "BallotNodeNs": 0}
    assert search(OPERA, *limit, **slow, VirtualBoard="none")["bestmove"] != "b3b8"
    assert search(OPERA, *limit, **slow)["bestmove"] == "b3b8"


@pytest.mark.lengthy
def test_a_vote_ends_in_time_with_a_legal_line(search):
    generator, board = random.Random(1), chess.Board()
    for _ in range(20):
        for _ in range(5):
            board.push(generator.choice(list(board.legal_moves)))
        found = search(board.fen(), "--movetime", 8, NodeNanoseconds=7000, BallotNodeNs=0)
        assert found["seconds"] < 0.008 + 0.007 and found["chip_jobs"] > 0
        board.variation_san([chess.Move.from_uci(move) for move in found["pv"]])


def test_two_ranks_hold_one_on_the_simulated_core(search):
    flags = ("--depth", 8, "--ranks", 2, "--accel", "sim")
    found = search(OPERA, *flags, VirtualBoard="none", BallotNodeNs=0, BallotFirstDepth=4)
    assert found["bestmove"] == "b3b8" and found["chip_jobs"] > 0

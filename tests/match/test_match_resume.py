"""A match that is interrupted goes on as if it had not been."""

import resource
import signal
import subprocess
import time

import pytest
from match_support import attempt, command, is_running, mock, play, read_games, wait_until


def games_in(journal):
    return journal.read_text().count(" game ") if journal.exists() else 0


def outline(pgn):
    return [
        (game.headers["Round"], game.headers["Result"], list(game.mainline_moves()))
        for game in read_games(pgn)
    ]


@pytest.mark.parametrize(("number", "exit_status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
@pytest.mark.lengthy
def test_a_stopped_match_resumes(zaffre, tmp_path, number, exit_status):
    journal, pgn, pids = tmp_path / "journal", tmp_path / "games.pgn", tmp_path / "pids"
    engines = (mock("--greedy", "--pids", pids), mock("--delay", 0.005))
    rules = ("--depth", 1, "--resign", "300,1", "--concurrency", 2)
    match = (*engines, *rules, "--journal", journal, "--pgn", pgn)
    with subprocess.Popen(command(zaffre, *match, "--games", 100000)) as running:
        try:
            wait_until(lambda: games_in(journal) >= 3)
            assert "in use" in attempt(zaffre, *match).stderr
        finally:
            running.send_signal(number)
        assert running.wait(60) == exit_status
    wait_until(lambda: not any(map(is_running, pids.read_text().split())))

    kept = games_in(journal)
    total = 2 * kept + 4
    resumed = play(zaffre, *match, "--games", total)
    assert (resumed["resumed_games"], resumed["games"]) == (kept, total)
    whole = play(zaffre, *engines, *rules, "--games", total, "--pgn", tmp_path / "whole.pgn")
    assert resumed["pentanomial"] == whole["pentanomial"]
    assert outline(pgn) == outline(tmp_path / "whole.pgn")


def test_a_suspended_match_forfeits_no_game(zaffre, tmp_path):
    log = tmp_path / "log"
    flags = ("--tc", "1", "--games", 1, "--max-moves", 1, "--log", log)
    words = command(zaffre, mock("--delay", 0.3), mock(), *flags)
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as running:
        wait_until(lambda: log.exists() and "< go" in log.read_text())
        running.send_signal(signal.SIGSTOP)
        time.sleep(1.1)
        running.send_signal(signal.SIGCONT)
        assert "+0 =1 -0" in running.communicate(timeout=60)[0]


@pytest.fixture
def match(zaffre, tmp_path):
    """The arguments of a finished match, whose journal is in tmp_path."""
    flags = ("--games", 4, "--max-moves", 2, "--journal", tmp_path / "journal")
    play(zaffre, mock(), mock(), *flags)
    return (zaffre, mock(), mock(), *flags)


def test_a_torn_last_line_loses_one_game(match, tmp_path):
    journal = tmp_path / "journal"
    journal.write_bytes(journal.read_bytes()[:-30])
    assert "cut short" in attempt(*match, "--games", 3).stderr
    assert play(*match)["resumed_games"] == 3
    assert play(*match)["resumed_games"] == 4


def test_a_journal_survives_an_editor(match, tmp_path):
    journal = tmp_path / "journal"
    text = journal.read_text().rstrip().replace("\n", " \n\n")
    journal.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert play(*match, "--games", 6)["resumed_games"] == 4
    assert play(*match)["resumed_games"] == 6


def test_the_pgn_gains_what_it_lacks_and_loses_nothing(match, tmp_path):
    pgn = tmp_path / "games.pgn"
    pgn.write_text('[Round "0"]\n\n1. e4 *')
    for _ in range(2):
        play(*match, "--pgn", pgn)
        assert [game.headers["Round"] for game in read_games(pgn)] == list("01234")


def test_other_journals_are_refused_and_left_alone(match, tmp_path):
    journal = tmp_path / "journal"
    good = journal.read_text()
    for text, flags, words in [
        (good, ["--seed", 2], "<seed 1> where this one has <seed 2>"),
        (good, ["--nodes", 9], "another match"),
        (good, ["--pgn", journal], "both"),
        (good, ["--log", journal], "the log as well"),
        (good.replace("journal 1", "journal 2"), [], "version 2"),
        (good.replace("game 2 1/2-1/2", "game 2 1-0"), [], "damaged"),
        (good + good.splitlines()[-1] + "\n", [], "repeated"),
        ("my notes", [], "not a zaffre-match-journal"),
    ]:
        journal.write_text(text)
        done = attempt(*match, *flags)
        assert (done.returncode, journal.read_text()) == (2, text)
        assert words in done.stderr


def room_for(size):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return limit_files


def test_a_full_disk_loses_no_earlier_game(match, tmp_path):
    before = (tmp_path / "journal").read_bytes()
    done = attempt(*match, "--games", 6, preexec_fn=room_for(len(before) + 20))
    assert done.returncode == 1
    assert "cannot write" in done.stderr
    assert (tmp_path / "journal").read_bytes() == before


def test_a_log_that_fills_the_disk_stops_the_match(zaffre, tmp_path):
    log = tmp_path / "log"
    flags = ("--max-moves", 2, "--journal", tmp_path / "journal", "--games", 20)
    done = attempt(zaffre, mock(), mock(), *flags, "--log", "/dev/full")
    assert (done.returncode, done.stdout) == (1, "")
    assert "cannot write /dev/full: No space left" in done.stderr
    done = attempt(zaffre, mock(), mock(), *flags, "--log", log, preexec_fn=room_for(6000))
    assert done.returncode == 1
    assert f"cannot write {log}: File too large" in done.stderr
    assert 0 < play(zaffre, mock(), mock(), *flags)["resumed_games"] < 20

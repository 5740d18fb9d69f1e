"""Games on a virtual clock."""

import re

import pytest
from match_support import attempt, mock, read_games

SHORT = ("--games", 2, "--max-moves", 6, "--quiet")


@pytest.mark.parametrize("link", ["fifo", "UART"])
@pytest.mark.lengthy
def test_counted_time_gives_the_same_games_every_time(run_json, tmp_path, link):
    games = []
    for name in ("first", "second"):
        path = tmp_path / f"{name}.pgn"
        flags = ("--board1", link, "--node-ns", 700, "--tc", "0.2+0.002", "--pgn", path)
        report = run_json("match", *SHORT, *flags)
        assert report["wins"] + report["draws"] + report["losses"] == 2
        games.append([str(game.mainline()) for game in read_games(path)])
    assert games[0] == games[1]


def test_the_clock_is_charged_virtual_time(run_json, tmp_path):
    # A thousand nodes take a virtual second, and a real millisecond.
    log, pgn = tmp_path / "match.log", tmp_path / "match.pgn"
    run_json("match", *SHORT, "--node-ns", 1000000, "--tc", 600, "--log", log, "--pgn", pgn)
    spent_ms = int(re.search(r"virtual_ns (\d+)", log.read_text())[1]) / 1e6
    clocks = [int(ms) for ms in re.findall(r"go wtime (\d+)", log.read_text())]
    assert spent_ms > 5000
    assert clocks[1] == pytest.approx(600000 - spent_ms, abs=1)
    assert {game.headers["Termination"] for game in read_games(pgn)} == {"adjudication"}


def test_a_board_plays_beside_a_measured_host(run_json, tmp_path):
    log = tmp_path / "match.log"
    run_json("match", *SHORT, "--board2", "fifo", "--movetime", 5, "--log", log)
    assert set(re.findall(r" 1\.(\d) > info string virtual_ns", log.read_text())) == {"2"}


@pytest.mark.parametrize(("link", "cause"), [("pcie", "pcie"), ("fifo", "VirtualBoard")])
def test_a_wrong_link_or_an_engine_with_no_board_is_refused(zaffre, link, cause):
    done = attempt(zaffre, mock(), mock(), "--board1", link)
    assert done.returncode == 2
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("flags", "cause"), [(("--ranks", 2), "single rank"), (("--accel", "sim"), "model")]
)
def test_a_virtual_board_refuses_what_it_cannot_time(run, flags, cause):
    done = run("search", "--depth", 2, "--set", "VirtualBoard=fifo", *flags)
    assert done.returncode == 2
    assert cause in done.stderr

"""Whole matches between mock engines, with python-chess as a second referee."""

import os
import random

import chess
import chess.pgn
import pytest
from match_support import attempt, is_running, mock, play, read_games

SHORT = ("--games", 2, "--max-moves", 2)
FAULTS = ("time_forfeits", "illegal_moves", "crashes", "hangs")


def opening_of(game):
    return [node.move for node in game.mainline() if "book" in node.comments[0]]


def commands_sent(log, engine):
    lines = (line.split(" ", 3) for line in log.read_text().splitlines())
    return [line[3] for line in lines if line[1:3] == [f"1.{engine}", "<"]]


def test_results_agree_with_python_chess(zaffre, tmp_path):
    pgn = tmp_path / "games.pgn"
    name = "<b>\"O'Neil\\"
    flags = ("--games", 6, "--depth", 1, "--concurrency", 2, "--name1", name, "--pgn", pgn)
    report = play(zaffre, mock("--greedy"), mock(), *flags)
    games = read_games(pgn)
    assert [game.headers["Round"] for game in games] == list("123456")
    points = []
    for index, game in enumerate(games):
        board = game.end().board()
        is_claimed = board.is_repetition(3) or board.is_fifty_moves()
        assert board.is_game_over() or is_claimed
        assert game.headers["Result"] == (board.result() if board.is_game_over() else "1/2-1/2")
        assert game.headers["White" if index % 2 else "Black"] == "Mock"
        assert opening_of(game) == opening_of(games[index ^ 1])
        white = {"1-0": 2, "1/2-1/2": 1, "0-1": 0}[game.headers["Result"]]
        points.append(2 - white if index % 2 else white)
    assert len({tuple(opening_of(game)) for game in games}) == 3
    assert [report[key] for key in ("losses", "draws", "wins")] == list(map(points.count, range(3)))
    pairs = [points[i] + points[i + 1] for i in (0, 2, 4)]
    assert report["pentanomial"] == list(map(pairs.count, range(5)))
    assert report["engines"][0]["name"] == name
    assert '[White "<b>\\"O\'Neil\\\\"]' in pgn.read_text()


@pytest.mark.parametrize(
    ("flags", "limit", "counted", "words"),
    [
        (["--fault", "exit"], "--depth=1", "crashes", "exited with status 3"),
        (["--fault", "signal", "--on", "ucinewgame"], "--depth=1", "crashes", "signal 9"),
        (["--fault", "hang"], "--movetime=1", "hangs", "no bestmove"),
        (["--fault", "chatter"], "--tc=0.5", "hangs", "no bestmove"),
        (["--fault", "await-stop"], "--tc=0.5", "time_forfeits", "with 500.0 allowed"),
        (["--fault", "a1a1"], "--depth=1", "illegal_moves", "bestmove a1a1"),
        (["--fault", "}1-0"], "--depth=1", "illegal_moves", "bestmove }1-0"),
    ],
)
def test_a_fault_loses_that_game_only(zaffre, tmp_path, flags, limit, counted, words):
    pgn, pids, journal = tmp_path / "games.pgn", tmp_path / "pids", tmp_path / "journal"
    faulty = mock(*flags, "--once", tmp_path / "marker", "--pids", pids)
    match = (mock(), faulty, *SHORT, limit, "--pgn", pgn, "--journal", journal)
    done = attempt(zaffre, *match)
    assert done.returncode == 0
    assert words in done.stderr
    started = pids.read_text().split()
    assert len(started) == 2
    assert not any(map(is_running, started))
    assert [game.headers["Result"] for game in read_games(pgn)] == ["1-0", "1/2-1/2"]
    report = play(zaffre, *match)
    assert [report["engines"][0][key] for key in FAULTS] == [0, 0, 0, 0]
    assert {key: report["engines"][1][key] for key in FAULTS} == {
        key: int(key == counted) for key in FAULTS
    }


def test_a_bound_is_no_ground_for_adjudication(zaffre):
    engines = (mock("--last-score", "cp 900 upperbound"), mock("--last-score", "cp -900"))
    flags = (*SHORT, "--resign", "600,1")
    assert play(zaffre, *engines, *flags)["endings"]["move_limit"] == 2
    assert play(zaffre, mock("--last-score", "cp 900"), engines[1], *flags)["wins"] == 2


def test_an_engine_that_no_longer_starts_ends_the_match(zaffre, tmp_path):
    broken = mock("--fault", "exit", "--once", tmp_path / "marker", "--no-restart")
    done = attempt(zaffre, mock(), broken, *SHORT)
    assert done.returncode == 2
    assert "before uciok" in done.stderr
    assert "1: +1 =0 -0" in done.stdout


def test_the_margin_forgives_an_overrun(zaffre):
    flags = ("--tc", "0.01", "--margin", 20000)
    report = play(zaffre, mock("--delay", 0.02), mock(), *SHORT, *flags)
    slow = report["engines"][0]
    assert (report["draws"], slow["overruns"], slow["time_forfeits"]) == (2, 4, 0)
    assert slow["lowest_clock_ms"] <= -20


def test_engines_get_their_own_options_and_limits(zaffre, tmp_path):
    log = tmp_path / "log"
    options = ("--option", "hash=32", "--option1", "own style = very risky")
    more = ("--option2", "Clear Hash", "--tc", "2/60+1", "--nodes2", 500, "--depth2", 3)
    play(zaffre, mock(), mock(), "--games", 1, "--max-moves", 3, *options, *more, "--log", log)
    first, second = commands_sent(log, 1), commands_sent(log, 2)
    assert first[1:4] == [
        "setoption name OwnBook value false",
        "setoption name Hash value 32",
        "setoption name Own Style value Very Risky",
    ]
    assert second[3] == "setoption name Clear Hash"
    assert {line for line in second if line.startswith("go")} == {"go nodes 500 depth 3"}
    searches = [line for line in first if line.startswith("go")]
    assert searches[0] == "go wtime 60000 winc 1000 btime 60000 binc 1000 movestogo 2"
    assert [line.split()[-1] for line in searches] == ["2", "1", "2"]
    assert 100000 < int(searches[2].split()[2]) < 122000


@pytest.mark.lengthy
def test_the_ranks_asked_for_are_not_cut_to_the_processors(run_json, tmp_path):
    log, one = tmp_path / "log", {min(os.sched_getaffinity(0))}
    flags = ("--engine2", mock(), "--ranks", 2, "--depth", 1, "--games", 1, "--max-moves", 1)
    run_json("match", *flags, "--log", log, preexec_fn=lambda: os.sched_setaffinity(0, one))
    assert "setoption name Threads value 2" in commands_sent(log, 1)
    assert "want of processors" not in log.read_text()


@pytest.mark.parametrize("model", ["logistic", "normalised"])
def test_sprt_stops_once_it_decides(zaffre, model):
    flags = ("--depth", 1, "--resign", "300,1", "--sprt", "0,200", "--concurrency", 2)
    report = play(zaffre, mock("--greedy"), mock(), *flags, "--sprt-model", model)
    assert report["sprt"]["model"] == model
    assert report["normalised_elo"] > report["normalised_elo_error"]
    assert report["sprt"]["verdict"] == "H1"
    assert report["sprt"]["llr"] >= report["sprt"]["upper"]
    assert report["endings"]["adjudicated_win"] > 0
    assert report["finished"]
    assert report["games"] < 60
    assert report["elo"] > 200


def test_annotated_openings_are_read_as_python_chess_wrote_them(zaffre, tmp_path):
    chance = random.Random(5)
    games = [chess.pgn.Game() for _ in range(10)]
    for game in games:
        node = game
        for _ in range(16):
            moves = list(node.board().legal_moves)
            node.add_variation(chance.choice(moves), comment="(é) 1-0 [", nags=[2, 18])
            side = node.add_variation(chance.choice(moves), starting_comment=") e4")
            for reply in list(side.board().legal_moves)[:2]:
                side.add_variation(reply)
            node = node.variations[0]
    book, pgn = tmp_path / "book.txt", tmp_path / "games.pgn"
    text = "\n".join(["My openings", *map(str, games), '[Event "Bad"]', "1. e5 *"])
    book.write_text(text, encoding="latin-1", newline="\r\n")
    flags = ("--openings", book, "--in-order", "--games", 20, "--max-moves", 1, "--pgn", pgn)
    done = attempt(zaffre, mock(), mock(), *flags)
    assert f"{book}:{len(text.splitlines())}: White's move 1" in done.stderr
    played = [opening_of(game) for game in read_games(pgn)[::2]]
    assert played == [list(game.mainline_moves()) for game in games]


def test_the_seed_shuffles_an_epd_file(zaffre, tmp_path):
    fens = [f"4k3/8/8/8/8/8/{file or ''}P{7 - file or ''}/4K3 b - - 0 1" for file in range(8)]
    book = tmp_path / "positions"
    book.write_text("\n".join(fens))
    orders = []
    for seed in (1, 2, 1):
        pgn = tmp_path / f"{len(orders)}.pgn"
        flags = ("--openings", book, "--seed", seed, "--games", 16, "--max-moves", 1, "--pgn", pgn)
        play(zaffre, mock(), mock(), *flags)
        orders.append([game.headers["FEN"] for game in read_games(pgn)[::2]])
    assert sorted(orders[0]) == sorted(orders[1]) == sorted(fens)
    assert orders[0] == orders[2] != orders[1]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--tc", "3:00"], "not a time control"),
        (["--tc", "1", "--movetime", "5"], "not both"),
        (["--nodes1", "5"], "give engine 2 one too"),
        (["--sprt", "5,0"], "rising Elo"),
        (["--sprt", "0,300", "--sprt-model", "Normalized"], "within 200"),
        (["--sprt", "0,5", "--sprt-model", "bayes"], "logistic or normalised"),
        (["--sprt-model", "normalised"], "needs --sprt"),
        (["--resign", "600"], "centipawns and moves"),
        (["--draw", "0.1,8,40"], "--draw takes"),
        (["--openings", "/dev/null"], "no playable opening"),
        (["--engine1", "/no/such/engine"], "cannot run /no/such/engine: No such file"),
        (["--engine1", "'open"], "quote"),
        (["--engine1", "sleep 60", "--timeout", "0.1"], "no uciok"),
        (["--option2", "Hsah=1"], 'no option "Hsah"'),
        (["--option", "Hsah=1"], 'no option "Hsah"'),
        (["--option1", "Hash=0"], "min 1 max 1024"),
        (["--option1", "Hash=1\nquit"], "one line"),
    ],
)
def test_bad_input_names_its_cause(zaffre, tmp_path, flags, words):
    done = attempt(zaffre, mock(), mock(), *flags, "--pgn", tmp_path / "games.pgn")
    assert done.returncode == 2
    assert words in done.stderr
    assert not list(tmp_path.iterdir())

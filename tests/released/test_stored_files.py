"""The files that release 20c5afd stored open whole, and their work goes on. README.md has the
commands that wrote them. The exhibition is resumed in tests/exhibition."""

import os
import shutil
from pathlib import Path

import chess
import chess.polyglot
import pytest
from exhibition_support import read_games

RELEASE = Path(__file__).with_name("20c5afd")


@pytest.fixture
def files(tmp_path):
    return shutil.copytree(RELEASE, tmp_path / "copy")


def has_grown(files, name):
    before, after = ((folder / name).read_bytes() for folder in (RELEASE, files))
    return after.startswith(before) and after != before


def test_a_match_resumes(zaffre, run_json, files):
    found = os.environ | {"PATH": f"{Path(zaffre).parent}:{os.environ['PATH']}"}
    match = ("match", "--engine1", "zaffre", "--engine2", "zaffre", "--nodes", 300, "--games", 6)
    report = run_json(*match, "--journal", "match.journal", "--pgn", "m.pgn", cwd=files, env=found)
    assert (report["resumed_games"], report["games"]) == (4, 6)
    assert has_grown(files, "match.journal")
    records = [line for line in (RELEASE / "match.journal").open() if " game " in line]
    for record, game in zip(records, read_games(files / "m.pgn")[:4], strict=True):
        assert game.headers["Result"] == record.split()[3]
        stored = [move.split(",")[0] for move in record.split("|")[2].split()]
        assert [move.uci() for move in game.mainline_moves()] == stored


def test_selfplay_resumes(run_json, files):
    command = ("tune", "selfplay", "--games", 7, "--nodes", 300, "-o", files / "selfplay.pgn")
    assert run_json(*command)["games"] == 7
    assert has_grown(files, "selfplay.pgn")


def test_the_book_has_its_moves(run_json):
    with chess.polyglot.open_reader(RELEASE / "book.bin") as book:
        stored = {entry.move.uci(): entry.weight for entry in book.find_all(chess.Board())}
    shown = run_json("book", "show", RELEASE / "book.bin")["moves"]
    assert len(stored) > 1
    assert {move["move"]: move["weight"] for move in shown} == stored


def test_the_weights_give_the_same_evaluation(run_json):
    fen = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP3PPP/R2QKB1R w KQ - 0 9"
    values = run_json("eval", "--weights", RELEASE / "tuned.weights", "--fen", fen)
    # As the release gave; but the core's network is converted, as test_core_network.c checks.
    assert values["total_cp"] == -289
    assert values["chip_cp"] == pytest.approx(-261, abs=20)


def test_highlander_resumes(run_json, files):
    command = ("tune", "highlander", "material", "--children", 3, "--nodes", 100)
    run_json(*command, "--generations", 1, "-o", files / "tuned.weights")
    # The core's weights are not tuned, and come from today's built-in ones.
    ours, theirs = ((folder / "tuned.weights").read_text() for folder in (files, RELEASE))
    ours, theirs = (text.partition("\n")[2].split("chip.material")[0] for text in (ours, theirs))
    assert ours == theirs
    report = run_json(*command, "--generations", 2, "-o", files / "tuned.weights")
    assert (report["resumed_from"], report["generations"]) == (1, 2)
    assert has_grown(files, "tuned.weights.journal")


@pytest.mark.lengthy
def test_regression_resumes(run, files):
    command = ("tune", "regression", "selfplay.pgn", "--epochs", 150)
    done = run(*command, "-o", "interrupted.weights", cwd=files)
    assert done.returncode == 0, done.stderr
    assert "resuming after epoch 24" in done.stderr
    assert run("eval", "--weights", files / "interrupted.weights").returncode == 0


def test_the_baseline_is_read(run):
    done = run("regress", "--baseline", RELEASE / "regress.baseline", "--only", "perft", "--json")
    assert '"name":"perft.start"' in done.stdout.replace(" ", ""), done.stderr
    assert '"baseline_cycles":228873' in done.stdout.replace(" ", "")

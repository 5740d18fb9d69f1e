"""`zaffre play`, and `zaffre audit` on the log that it leaves."""

import json
import random
import shutil
from pathlib import Path

import pytest
from exhibition_support import read_games, read_log, write_log

QUICK = ["--movetime", 20, "--hash", 1]
# No reply can stop these moves.
TYPED = "\ufeff1. a3\r\nKe2\r\nnonsense\r\nh2-h3\r\nundo\r\nnf3\r\nmoves\r\ndraw\r\nRESIGN\r\n"


@pytest.fixture(scope="module")
def played(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    done = run("play", "--dir", folder, "--no-book", "--player", "Ann", *QUICK, input=TYPED)
    assert done.returncode == 0, done.stderr
    return folder, done.stdout


@pytest.fixture
def copy(played, tmp_path):
    return shutil.copytree(played[0], tmp_path / "copy")


def test_moves_are_typed_as_people_type_them(played):
    folder, shown = played
    (game,) = read_games(folder / "match.pgn")
    assert [node.san() for node in game.mainline()][::2] == ["a3", "Nf3"]
    assert game.headers["Result"] == "0-1"
    for text in [
        "1  R  N  B  Q  K  B  N  R    Ann  1",
        "illegal",
        "Zaffre declines",
        "Ann 0, Zaffre 1",
    ]:
        assert text in shown


def test_the_same_command_resumes_a_match_until_it_is_over(run_json, tmp_path):
    def play(typed, *flags):
        summary = run_json("play", "--tc", "none", *QUICK, *flags, input=typed, cwd=tmp_path)
        return summary["dir"], summary["finished"]

    assert play("a3\n") == ("zaffre-match-1", False)
    assert play("quit\n", "--player", "Bo") == ("zaffre-match-2", False)
    assert play("h3\nresign\n") == ("zaffre-match-1", True)
    assert play("") == ("zaffre-match-3", False)
    (game,) = read_games(tmp_path / "zaffre-match-1" / "match.pgn")
    assert [node.san() for node in game.mainline()][::2] == ["a3", "h3"]


def test_an_audit_reports_the_moves_and_what_the_operator_did(run, run_json, copy):
    log = read_log(copy)
    report = run_json("audit", copy, "--depth", 6, "--head", log[5]["hash"][:12].upper())
    assert (report["intact"], report["head"]) == (True, log[-1]["hash"])
    assert (report["moves"], report["searched"]) == (6, 3)
    assert run("audit", copy, "--no-search").stdout.count("the operator's takeback") == 2
    # As a copy between systems may leave it, and without the files beside it.
    alone = copy.parent / "alone.jsonl"
    alone.write_bytes(
        b"\xef\xbb\xbf" + (copy / "log.jsonl").read_bytes().replace(b"\n", b"\r\n \r\n")
    )
    assert run_json("audit", alone, "--no-search")["head"] == log[-1]["hash"]
    assert run("audit", copy / "missing").returncode == 2


def place_of(log, number):
    """What an audit must call the record that follows the first `number`."""
    earlier = log[:number]
    if not any(record["type"] == "game" for record in earlier):
        return "before move 1"
    if any(record["type"] == "result" for record in earlier):
        return "after its last move, 2..."
    ply = sum({"move": 1, "takeback": -1}.get(record["type"], 0) for record in earlier)
    return f"{['White', 'Black'][ply % 2]}'s move {ply // 2 + 1}"


def test_a_changed_byte_or_a_cut_fails_the_audit_at_its_move(run, copy, how_many):
    generator = random.Random(5)
    path, log = copy / "log.jsonl", read_log(copy)
    whole = path.read_bytes()
    line_ends = [at for at, byte in enumerate(whole) if byte == ord("\n")]
    spots = [
        0,
        10,
        *line_ends[::4],
        line_ends[-1],
        *generator.sample(range(len(whole)), how_many(10, 1000)),
    ]
    damages = [
        (at, whole[:at] + bytes([whole[at] ^ generator.randrange(1, 256)]) + whole[at + 1 :])
        for at in spots
    ]
    damages += [(at, whole[:at]) for at in [*spots, *(end + 1 for end in line_ends[:-1])]]
    for at, damaged in damages:
        path.write_bytes(damaged)
        done = run("audit", copy, "--no-search")
        sound = whole[:at].count(b"\n") + (len(damaged) == at and at in line_ends)
        assert (done.returncode, place_of(log, sound) in done.stderr) == (1, True), (
            at,
            done.stderr,
        )
    for name in ["log.head", "match.pgn"]:
        (copy / name).unlink()
    done = run("audit", copy, "--no-search", "--json")
    assert (done.returncode, json.loads(done.stdout)["intact"]) == (1, False)


def test_a_log_written_anew_is_caught_by_a_head_or_by_its_moves(run, run_json, copy):
    log = read_log(copy)
    first_move = next(i for i, record in enumerate(log) if record["type"] == "move")
    write_log(copy, [*log[:first_move], log[first_move] | {"spent_ms": 77}, *log[first_move + 1 :]])
    for name in ["log.head", "match.pgn"]:
        assert f"that {name} gives" in run("audit", copy, "--no-search").stderr
        (copy / name).unlink()
    assert run("audit", copy, "--no-search").returncode == 0
    assert run("audit", copy, "--no-search", "--head", log[-1]["hash"]).returncode == 1

    write_log(copy, [*log[:first_move], log[first_move] | {"move": "e2e5"}, log[-1]])
    assert "does not follow" in run("audit", copy).stderr
    write_log(copy, [log[0] | {"version": 3}, log[-1]])
    assert "newer" in run("audit", copy).stderr

    fen = "4k3/8/8/3q4/4P3/8/8/4K3 b - - 0 1"
    blunder = log[first_move + 1] | {"fen": fen, "move": "d5f5"}
    write_log(copy, [*(record | {"fen": fen} for record in log[:first_move]), blunder, log[-1]])
    report = run_json("audit", copy, "--depth", 6)
    assert (report["same"], report["worst_loss_cp"] > 500) == (0, True)


def test_a_log_of_version_1_is_audited_and_resumed(run_json, tmp_path):
    shutil.copy(Path(__file__).parent / "released" / "exhibition-1.jsonl", tmp_path / "log.jsonl")
    assert run_json("audit", tmp_path, "--no-search")["moves"] == 6
    assert run_json("play", "--dir", tmp_path, *QUICK)["engine_points"] == 1
    (game,) = read_games(tmp_path / "match.pgn")
    assert [node.san() for node in game.mainline()][::2] == ["e4", "d3"]

"""Long work finds out at its start that it cannot write, and shares no output with another run."""

import fcntl
import subprocess
from pathlib import Path

import pytest
from exhibition_support import read_games, wait_for

GAMES = Path(__file__).resolve().parents[1] / "released" / "20c5afd" / "selfplay.pgn"
SELFPLAY = ["tune", "selfplay", "--nodes", 100]
CORE = ["tune", "core", GAMES, "--epochs", 100000, "-o"]
REGRESSION = ["tune", "regression", GAMES, "--epochs", 100000, "-o"]
HIGHLANDER = ["tune", "highlander", "material", "--nodes", 10**9]
# Each would run for hours before its first write, or else print something.
LONG_WORK = [
    CORE,
    REGRESSION,
    ["tune", "selfplay", "--nodes", 10**9, "-o"],
    [*HIGHLANDER, "--journal", "journal", "-o"],
    [*HIGHLANDER, "-o", "weights", "--plot"],
    [*HIGHLANDER, "-o", "weights", "--journal"],
    ["bench", "--hardware", "--accel", "model", "--plot"],
    ["scale", "--seconds", 1000, "--plot"],
    ["book", "grow", "--depth", 99, "-o"],
    ["book", "check", "--depth", 99, "--prune"],
    *(["analyse", GAMES, "--depth", 99, flag] for flag in ("-o", "--html")),
    ["tune", "network", "labels", "-o"],
    ["tune", "spsa", "FutilityMargin", "--journal"],
    ["regress", "--save"],
    ["regress", "--junit"],
    *(["match", "--depth", 99, flag] for flag in ("--pgn", "--journal", "--log")),
]


@pytest.mark.parametrize("command", LONG_WORK, ids=lambda words: f"{words[:2]} {words[-1]}")
@pytest.mark.parametrize("output", ["missing/output", "."])
def test_an_output_that_cannot_be_written_is_refused_at_once(run, tmp_path, command, output):
    done = run(*command, output, cwd=tmp_path, timeout=60)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith(f"zaffre: cannot write {output}: ")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "command", [[*SELFPLAY, "-o"], CORE, REGRESSION, [*HIGHLANDER, "-o"]], ids=lambda c: c[1]
)
def test_a_second_run_on_one_output_is_refused(zaffre, run, tmp_path, command):
    output = tmp_path / "output"
    with subprocess.Popen([zaffre, *map(str, command), output], stderr=subprocess.PIPE) as first:
        try:
            wait_for(lambda: has_lock(first.pid), "the first run's lock")
            second = run(*command, output)
        finally:
            first.kill()
    assert second.returncode == 2
    assert f"{output} is in use" in second.stderr


def has_lock(pid):
    try:
        return any(
            link.readlink().suffix == ".lock"
            and "FLOCK" in Path(f"/proc/{pid}/fdinfo/{link.name}").read_text()
            for link in Path(f"/proc/{pid}/fd").iterdir()
        )
    except FileNotFoundError:
        return False


def test_the_next_run_tidies_after_a_kill(run_json, tmp_path):
    output = tmp_path / "games.pgn"
    left = ["games.pgn.123.tmp", "games.pgn.lock"]
    kept = ["games.pgn.456.tmp", "games.pgn.old.tmp", "other.pgn.123.tmp"]
    for name in left + kept:
        (tmp_path / name).write_text("[Event")
    with (tmp_path / kept[0]).open() as still_being_written:
        fcntl.flock(still_being_written, fcntl.LOCK_EX)
        for games in (2, 3):
            run_json(*SELFPLAY, "--games", games, "-o", output)
    assert sorted(path.name for path in tmp_path.iterdir()) == [output.name, *kept]
    assert [game.headers["Round"] for game in read_games(output)] == ["1", "2", "3"]

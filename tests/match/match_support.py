"""What the tests of `zaffre match` share."""

import json
import shlex
import subprocess
import sys
import time
from pathlib import Path

import chess.pgn


def mock(*flags):
    script = Path(__file__).with_name("mock_engine.py")
    return shlex.join([sys.executable, str(script), *map(str, flags)])


def command(zaffre, first, second, *flags):
    return [str(zaffre), "match", "--engine1", first, "--engine2", second, *map(str, flags)]


def attempt(zaffre, first, second, *flags, **options):
    words = command(zaffre, first, second, *flags)
    return subprocess.run(
        words, capture_output=True, text=True, timeout=120, check=False, **options
    )


def play(zaffre, first, second, *flags):
    done = attempt(zaffre, first, second, *flags, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def read_games(path):
    games = []
    with path.open(encoding="utf-8") as stream:
        while (game := chess.pgn.read_game(stream)) is not None:
            assert not game.errors
            games.append(game)
    return sorted(games, key=lambda game: int(game.headers["Round"]))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False

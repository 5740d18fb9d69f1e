"""Does python-chess read what `zaffre analyse` writes for the shared games, with every comment and
variation that they had? And does memory stay the same, however long the file?

The search is as short as can be, since only the files are judged. It exits with status 1 if
anything is lost, or if the longest file takes a MiB more than a file of 200 games does.
"""

import argparse
import io
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import chess.pgn

ROOT = Path(__file__).resolve().parents[2]
SMALL_FILE = "morphy-bom.pgn"
GROWTH_BAR_MIB = 1


def analyse(program: str, path: Path, folder: Path) -> float:
    """Writes all three outputs, and returns the peak memory in MiB."""
    command = [program, "analyse", str(path), "-o", "out.pgn", "--html", "out.html", "--json"]
    command += ["--nodes", "1", "--hash", "1"]
    peak_kib = 0
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                if line.startswith("VmHWM:"):
                    peak_kib = int(line.split()[1])
            time.sleep(0.02)
    if process.returncode != 0:
        sys.exit(f"{path} was not reviewed")
    return peak_kib / 1024


def games_in(path: Path) -> Iterator[chess.pgn.Game]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = path.read_text(encoding="cp1252")
    stream = io.StringIO(text)
    # python-chess takes a result that follows a blank line for a game of its own.
    games = iter(lambda: chess.pgn.read_game(stream), None)
    return (game for game in games if game.variations or game.comments or game.errors)


def comments(node: chess.pgn.GameNode) -> set[str]:
    before = node.starting_comments if isinstance(node, chess.pgn.ChildNode) else []
    return {comment.strip() for comment in [*before, *node.comments]} - {""}


def is_kept(original: chess.pgn.Game, reviewed: chess.pgn.Game) -> bool:
    pairs: list[tuple[chess.pgn.GameNode, chess.pgn.GameNode]] = [(original, reviewed)]
    for old, new in pairs:
        if old.move != new.move or len(old.variations) > len(new.variations):
            return False
        if not (comments(old) <= comments(new) and old.nags <= new.nags):
            return False
        pairs += zip(old.variations, new.variations, strict=False)
    return not reviewed.errors


def count_faults(path: Path, output: Path) -> tuple[int, int]:
    """A game that python-chess cannot read in the original is to be skipped."""
    originals = (game for game in games_in(path) if not game.errors)
    kept = [is_kept(*pair) for pair in zip(originals, games_in(output), strict=True)]
    return len(kept), kept.count(False)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--zaffre", type=Path, default=ROOT / "build" / "zaffre")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    parser.add_argument("--all", action="store_true", help="with the players' collections")
    options = parser.parse_args()
    if not options.data.is_dir():
        print(f"skipped: there are no games in {options.data}")
        return 0
    patterns = ["pgn-variants/*.pgn", "games/**/*.pgn" if options.all else "games/*.pgn"]
    peaks, faults = {}, 0
    for path in (path for pattern in patterns for path in sorted(options.data.glob(pattern))):
        with tempfile.TemporaryDirectory() as folder:
            peak = analyse(str(options.zaffre.resolve()), path.resolve(), Path(folder))
            games, lost = count_faults(path, Path(folder, "out.pgn"))
        print(f"{path.name:32} {games:5} games, {lost} with a loss, {peak:.1f} MiB", flush=True)
        peaks[path.name] = peak
        faults += lost
    growth = max(peaks.values()) - peaks[SMALL_FILE]
    print(f"{faults} games lost something; memory grew by {growth:.1f} MiB")
    return 0 if faults == 0 and growth < GROWTH_BAR_MIB else 1


if __name__ == "__main__":
    sys.exit(main())

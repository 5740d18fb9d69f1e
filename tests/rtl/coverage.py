"""Runs test programs that hold a core built for coverage, and reports what they left out.

Usage: coverage.py PROGRAM...
"""

import math
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

LINE_PERCENT_MIN = 98
SIGNALS_SHOWN = 25


class Point(NamedTuple):
    """All instances of a module count as one."""

    kind: str  # "line", for blocks and branches, or "toggle"
    file: str
    line: int
    column: str
    name: str


def count_points(program: Path, counts: Counter[Point]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run([program], cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(done.stdout + done.stderr)
        keyed: Counter[str] = Counter()
        for path in Path(folder).glob("*.dat"):
            for record in path.read_text().split("\n")[1:-1]:
                key, _, count = record.removeprefix("C '\x01").rpartition("' ")
                keyed[key] += int(count)
    for key, total in keyed.items():
        fields = dict(field.split("\x02", 1) for field in key.split("\x01"))
        if fields["f"].endswith("watched_core.sv"):
            continue
        kind = "toggle" if fields["page"].startswith("v_toggle") else "line"
        counts[Point(kind, Path(fields["f"]).name, int(fields["l"]), fields["n"], fields["o"])] += (
            total
        )


def percent(counts: Counter[Point], kind: str, file: str | None = None) -> float:
    reached = [n > 0 for at, n in counts.items() if at.kind == kind and file in (None, at.file)]
    return 100 * sum(reached) / len(reached) if reached else math.nan


def main() -> None:
    counts: Counter[Point] = Counter()
    for program in sys.argv[1:]:
        count_points(Path(program).resolve(), counts)
    if not counts:
        sys.exit("The programs counted nothing.")
    print(f"{'':24} {'line':>7} {'toggle':>7}")
    for file in [*sorted({at.file for at in counts}), None]:
        line, toggle = percent(counts, "line", file), percent(counts, "toggle", file)
        print(f"{file or 'the core':24} {line:6.1f}% {toggle:6.1f}%".replace("nan%", "   -"))
    print(f"\nPoints: {dict(Counter(at.kind for at in counts))}")
    for at in sorted(at for at, n in counts.items() if n == 0 and at.kind == "line"):
        print(f"Not reached: {at.file}:{at.line} ({at.name})")
    still = Counter(
        (at.file, at.name.split("[")[0])
        for at, n in counts.items()
        if n == 0 and at.kind == "toggle"
    )
    for (file, signal), bits in still.most_common(SIGNALS_SHOWN):
        print(f"Never changed: {bits} bits of {signal} in {file}")
    if percent(counts, "line") < LINE_PERCENT_MIN:
        sys.exit(f"Line coverage is under {LINE_PERCENT_MIN}%.")


if __name__ == "__main__":
    main()

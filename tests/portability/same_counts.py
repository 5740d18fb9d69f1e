"""Checks that two builds count the same nodes, as one for another processor must.

Usage: same_counts.py PROGRAM OTHER_COMMAND...
"""

import json
import subprocess
import sys

CASTLING_AND_PINS = "r3k2r/1P3pp1/8/2b1P3/6B1/8/1Pp3P1/R3K2R b KQkq - 0 1"
TRIALS = [
    ["perft", "--depth", "5"],
    ["perft", "--depth", "4", "--fen", CASTLING_AND_PINS],
    ["perft", "--depth", "3", "--fen", CASTLING_AND_PINS, "--accel", "model"],
    ["bench", "--depth", "9"],
    ["bench", "--depth", "5", "--accel", "model"],
]


def nodes(command: list[str]) -> int:
    output = subprocess.check_output([*command, "--json"], text=True)
    return int(json.loads(output.splitlines()[-1])["nodes"])


def main() -> None:
    program, *other = sys.argv[1:]
    differences = 0
    for trial in TRIALS:
        ours, theirs = nodes([program, *trial]), nodes([*other, *trial])
        print(f"{ours:>10} {'==' if ours == theirs else '!='} {theirs:<10} {' '.join(trial)}")
        differences += ours != theirs
    sys.exit("The two builds count differently." if differences else None)


if __name__ == "__main__":
    main()

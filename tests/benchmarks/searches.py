"""Searches from positions of the built-in book, and how their times compare."""

import json
import math
import random
import statistics
import subprocess
from pathlib import Path
from typing import Any

ZAFFRE = Path(__file__).resolve().parents[2] / "build" / "zaffre"
BOOK_PLIES = 12


def ask(*arguments: object) -> Any:
    command = [str(ZAFFRE), *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def book_line(generator: random.Random) -> str:
    line = ""
    for _ in range(BOOK_PLIES):
        if moves := ask("book", "show", "--moves", line)["moves"]:
            line += " " + generator.choice(moves)["move"]
    return line


def book_lines(generator: random.Random, count: int) -> list[str]:
    lines: set[str] = set()
    while len(lines) < count:
        lines.add(book_line(generator))
    return sorted(lines)


def describe_gain(log_ratios: list[float]) -> str:
    mean = statistics.mean(log_ratios)
    error = 2 * statistics.stdev(log_ratios) / math.sqrt(len(log_ratios))
    low, high = math.exp(mean - error), math.exp(mean + error)
    return f"{math.exp(mean):.2f} times sooner ({low:.2f} to {high:.2f})"

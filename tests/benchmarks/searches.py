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
DRAWS_PER_LINE = 20
PLAY_ON_NODES = 20_000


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
    for _ in range(DRAWS_PER_LINE * count):
        lines.add(book_line(generator))
        if len(lines) == count:
            return sorted(lines)
    raise SystemExit(f"the book gave only {len(lines)} different lines, not {count}")


def play_on(line: str, plies: int) -> str:
    for _ in range(plies):
        found = ask("search", "--moves", line, "--nodes", PLAY_ON_NODES)
        if "mate" in found or not found["pv"]:
            raise SystemExit(f"the game is decided after{line}; play on for fewer plies")
        line += " " + found["bestmove"]
    return line


def describe_gain(log_ratios: list[float]) -> str:
    mean = statistics.mean(log_ratios)
    error = 2 * statistics.stdev(log_ratios) / math.sqrt(len(log_ratios))
    low, high = math.exp(mean - error), math.exp(mean + error)
    return f"{math.exp(mean):.2f} times sooner ({low:.2f} to {high:.2f})"

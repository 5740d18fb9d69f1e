#!/usr/bin/env python3
"""Measures how soon `stop` is answered, and the memory that a rank needs beside its hash table.

Run it on an idle machine. It exits with status 1 if a bar is missed.
"""

import argparse
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

STOP_BAR_MS = 20
MEMORY_BAR_MIB = 64
HASH_MIB = 16


def family(pid: int) -> list[int]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for each in lists for child in each.read_text().split()]
    return [pid, *(member for child in children for member in family(child))]


def peak_mib(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def measure(program: str, accel: str, ranks: int, stops: int) -> tuple[list[float], float]:
    """Each stop's delay in milliseconds, and the largest process's peak memory."""
    pipe = subprocess.PIPE
    pauses = random.Random(1)
    with subprocess.Popen([program], stdin=pipe, stdout=pipe, text=True, bufsize=1) as engine:

        def ask(commands: str, answer: str) -> None:
            assert engine.stdin and engine.stdout
            engine.stdin.write(commands + "\n")
            next(line for line in engine.stdout if line.startswith(answer))

        for name, value in {"Hash": HASH_MIB, "Threads": ranks, "Accelerator": accel}.items():
            ask(f"setoption name {name} value {value}\nisready", "readyok")
        ask("position startpos moves e2e4 c7c5 g1f3 d7d6\ngo movetime 2000", "bestmove")
        delays = []
        for _ in range(stops):
            ask("go infinite\nisready", "readyok")
            time.sleep(pauses.uniform(0, 0.1))
            start = time.perf_counter()
            ask("stop", "bestmove")
            delays.append((time.perf_counter() - start) * 1000)
        return delays, max(map(peak_mib, family(engine.pid)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--zaffre", default=str(Path(__file__).parents[2] / "build/zaffre"))
    parser.add_argument("--stops", type=int, default=100)
    options = parser.parse_args()
    print("accel ranks  stop: median ms  worst ms   MiB beside the hash table")
    all_met = True
    for accel in ("none", "model", "sim"):
        for ranks in (1, 2):
            delays, peak = measure(options.zaffre, accel, ranks, options.stops)
            is_met = max(delays) <= STOP_BAR_MS and peak - HASH_MIB < MEMORY_BAR_MIB
            print(
                f"{accel:5} {ranks:5} {statistics.median(delays):16.1f} {max(delays):9.1f}"
                f" {peak - HASH_MIB:27.0f} {'met' if is_met else 'MISSED'}"
            )
            all_met &= is_met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Measures Zaffre's speed beside Stockfish's, in turns, and checks the ratios against their bars.

Run it on an idle machine. It exits with status 1 if a bar is missed.
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

PERFT_CASES = [
    ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6),
    ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5),
]
PERFT_BAR = 1.0
SEARCH_BAR = 1.0
TRAINED_POSITIONS_PER_SECOND_BAR = 1_000_000
SIMULATED_NODES_PER_SECOND_BAR = 100_000


def zaffre_json(program: str, *arguments: str) -> dict[str, Any]:
    command = [program, *arguments, "--json"]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return dict(json.loads(output.splitlines()[-1]))


def zaffre_perft_speed(program: str) -> float:
    runs = [
        zaffre_json(program, "perft", "--fen", fen, "--depth", str(depth))
        for fen, depth in PERFT_CASES
    ]
    return float(sum(run["nodes"] for run in runs) / sum(run["seconds"] for run in runs))


def simulated_core_speed(program: str) -> float:
    run = zaffre_json(program, "bench", "--accel", "sim")
    return float(run["chip_nodes"] / run["seconds"])


def trainer_speed(program: str, stockfish: str) -> float:
    """At 128 neurons on one thread, with the reading and shuffling."""
    with tempfile.TemporaryDirectory() as folder:
        label = ["tune", "label", "-o", folder, "--teacher", stockfish]
        zaffre_json(program, *label, "--positions", "200000")
        train = ["tune", "network", folder, "-o", f"{folder}/network", "--width", "128"]
        return float(zaffre_json(program, *train, "--epochs", "30")["positions_per_second"])


def stockfish_perft_speed(program: str) -> float:
    """Times the counting alone, with start-up left out."""
    nodes, seconds = 0, 0.0
    pipe = subprocess.PIPE
    with subprocess.Popen([program], stdin=pipe, stdout=pipe, text=True, bufsize=1) as engine:

        def ask(commands: str, answer: str) -> str:
            assert engine.stdin and engine.stdout
            engine.stdin.write(commands + "\n")
            return next(line for line in engine.stdout if line.startswith(answer))

        for fen, depth in PERFT_CASES:
            ask(f"setoption name Use NNUE value false\nposition fen {fen}\nisready", "readyok")
            start = time.perf_counter()
            nodes += int(ask(f"go perft {depth}", "Nodes searched").split()[-1])
            seconds += time.perf_counter() - start
    return nodes / seconds


def stockfish_search_speed(program: str, positions: str) -> float:
    command = [program, "bench", "16", "1", "13", positions, "depth", "classical"]
    log = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    return float(re.findall(r"Nodes/second\s*:\s*(\d+)", log)[-1])


def in_turns(rounds: int, *measures: Callable[[], float]) -> list[float]:
    """Each measure's median. Taking turns spreads the machine's slow spells over all of them."""
    samples = [[measure() for measure in measures] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*samples, strict=True)]


def report(name: str, ours: float, theirs: float, bar: float) -> bool:
    ratio = ours / theirs
    verdict = "met" if ratio >= bar else "MISSED"
    print(f"{name:42} {ours:13,.0f} {theirs:13,.0f} {ratio:6.2f} {bar:4.1f} {verdict}")
    return ratio >= bar


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--zaffre", default=str(Path(__file__).parents[2] / "build/zaffre"))
    parser.add_argument("--stockfish", default=shutil.which("stockfish") or "/usr/games/stockfish")
    parser.add_argument("--rounds", type=int, default=11)
    options = parser.parse_args()
    zaffre, stockfish = options.zaffre, options.stockfish
    for program in (zaffre, stockfish):
        if not shutil.which(program):
            parser.error(f"{program} was not found")

    with tempfile.NamedTemporaryFile("w") as positions:
        positions.write("\n".join(zaffre_json(zaffre, "bench", "--depth", "1")["positions"]))
        positions.flush()
        perft, their_perft, search, on_its_own, on_ours, simulated = in_turns(
            options.rounds,
            lambda: zaffre_perft_speed(zaffre),
            lambda: stockfish_perft_speed(stockfish),
            lambda: zaffre_json(zaffre, "bench")["nps"],
            lambda: stockfish_search_speed(stockfish, "default"),
            lambda: stockfish_search_speed(stockfish, positions.name),
            lambda: simulated_core_speed(zaffre),
        )
    trained = trainer_speed(zaffre, stockfish)
    print(f"{'nodes/s':42} {'Zaffre':>13} {'against':>13} {'ratio':>6} {'bar':>4}")
    met = [
        report("perft, against Stockfish", perft, their_perft, PERFT_BAR),
        report("bench, against Stockfish's own bench", search, on_its_own, SEARCH_BAR),
        report("bench, against Stockfish on our positions", search, on_ours, SEARCH_BAR),
        report("one Verilated core", simulated, SIMULATED_NODES_PER_SECOND_BAR, 1.0),
        report("positions trained on", trained, TRAINED_POSITIONS_PER_SECOND_BAR, 1.0),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Stops or kills one of the engine's own ranks at random moments. Every `go` must still bring a
searched move within its clock. It exits with status 1 if one does not.

Usage: lost_ranks.py [TRIALS [PROGRAM]]
"""

import os
import random
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from footprint import family

# Only one move takes the queen. The two take turns, so a move left from an earlier search is wrong.
PROBLEMS = [
    ("r1b1k2r/ppp1bppp/2n5/8/6q1/2N2N1P/PPP1QPP1/R3KB1R w KQkq - 0 1", "h3g4"),
    ("r3kb1r/ppp1qpp1/2n2n1p/6Q1/8/2N5/PPP1BPPP/R1B1K2R b KQkq - 0 1", "h6g5"),
]
CLOCK_SECONDS = 8
CLOCKS = f"wtime {CLOCK_SECONDS}000 btime {CLOCK_SECONDS}000"
# Each search, and the command that must follow it.
SEARCHES = [
    (f"go {CLOCKS}", ""),
    (f"go ponder {CLOCKS}", "ponderhit"),
    ("go movetime 200", ""),
    ("go infinite", "stop"),
    ("go depth 9", ""),
]
RANKS = 2
HANG_SECONDS = 60


class Engine:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin and process.stdout
        self.process, self.input, self.output = process, process.stdin, process.stdout

    def send(self, commands: str) -> None:
        self.input.write(commands + "\n")

    def ask(self, commands: str, answer: str) -> list[str]:
        self.send(commands)
        watchdog = threading.Timer(HANG_SECONDS, self.process.kill)
        watchdog.start()
        try:
            lines = []
            for line in self.output:
                lines.append(line.strip())
                if line.startswith(answer):
                    return lines
        finally:
            watchdog.cancel()
        raise EOFError(f"the engine hung or ended, after {lines[-3:]}")

    def ready_ranks(self) -> list[int]:
        self.ask(f"setoption name Threads value {RANKS}\nisready", "readyok")
        commands = {pid: Path(f"/proc/{pid}/cmdline") for pid in family(self.process.pid)}
        ranks = [pid for pid in commands if commands[pid].read_text().split("\0")[1:2] == ["rank"]]
        assert len(ranks) == RANKS
        return sorted(ranks)


@dataclass
class Trial:
    name: str
    ranks: list[int]
    slowest_seconds: float
    faults: list[str]


def is_searched(lines: list[str], best: str) -> bool:
    reported = any(line.startswith("info depth") and f" pv {best}" in line for line in lines)
    return reported and lines[-1].split()[1] == best


def run_trial(engine: Engine, number: int, chance: random.Random) -> Trial:
    """The search in which the rank is lost, and the next, which may be the first to notice."""
    go, follower = SEARCHES[number % len(SEARCHES)]
    harm = [signal.SIGSTOP, signal.SIGKILL][number % 2]
    ranks = engine.ready_ranks()
    victim = chance.choice(ranks)
    delay = None if chance.random() < 0.25 else 0.2 * chance.random() ** 3
    (fen, best), (next_fen, next_best) = chance.sample(PROBLEMS, 2)

    engine.send(f"position fen {fen}")
    if delay is None:
        os.kill(victim, harm)
    began = time.monotonic()
    engine.send(go)
    if delay is not None:
        time.sleep(delay)
        os.kill(victim, harm)
    if follower:
        time.sleep(chance.choice([0, 0.1]))
        began = time.monotonic()
    first = engine.ask(follower, "bestmove")
    between = time.monotonic()
    second = engine.ask(f"position fen {next_fen}\ngo movetime 200", "bestmove")
    slowest = max(between - began, time.monotonic() - between)

    checks = {
        "a move was late": slowest < CLOCK_SECONDS,
        "a move was not searched": is_searched(first, best) and is_searched(second, next_best),
        "the loss was not reported": any("a rank" in line for line in first + second),
    }
    moment = "just before" if delay is None else f"{1000 * delay:.0f} ms after"
    faults = [fault for fault, holds in checks.items() if not holds]
    return Trial(f"{harm.name} {moment} {go}", ranks, slowest, faults)


def run_trials(program: str, count: int) -> Iterator[Trial]:
    chance = random.Random(1)
    pipe = subprocess.PIPE
    with subprocess.Popen([program], stdin=pipe, stdout=pipe, text=True, bufsize=1) as process:
        engine = Engine(process)
        for number in range(count):
            yield run_trial(engine, number, chance)
        engine.send("quit")
        assert process.wait(HANG_SECONDS) == 0


def main() -> int:
    count = int(sys.argv[1]) if sys.argv[1:] else 50
    program = sys.argv[2] if sys.argv[2:] else str(Path(__file__).parents[2] / "build/zaffre")
    trials = []
    for trial in run_trials(program, count):
        print(f"{trial.slowest_seconds:5.2f} s  {trial.name}", *trial.faults, sep="; ", flush=True)
        trials.append(trial)
    failed = sum(bool(trial.faults) for trial in trials)
    slowest = max(trial.slowest_seconds for trial in trials)
    print(f"{failed} of {count} trials failed; the slowest move took {slowest:.2f} s.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())

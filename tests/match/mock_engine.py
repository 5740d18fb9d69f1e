"""A UCI engine that plays simply, and misbehaves on request."""

import argparse
import os
import random
import signal
import sys
import time
from pathlib import Path

import chess

VALUES = [0, 100, 300, 300, 500, 900, 0]
GREETING = """id name Mock
option name Hash type spin default 16 min 1 max 1024
option name Own Style type combo default Solid var Solid var Very Risky
option name OwnBook type check default true
option name Clear Hash type button
uciok"""


def say(text: str) -> None:
    print(text, flush=True)


def set_up(words: list[str]) -> chess.Board:
    board = chess.Board() if words[1] == "startpos" else chess.Board(" ".join(words[2:8]))
    for move in words[words.index("moves") + 1 :] if "moves" in words else []:
        board.push(chess.Move.from_uci(move))
    return board


def material(board: chess.Board) -> int:
    return sum(
        VALUES[piece.piece_type] * (1 if piece.color == board.turn else -1)
        for piece in board.piece_map().values()
    )


def choose(board: chess.Board, greedy: bool) -> chess.Move:
    """Depends on the position alone, so a match can be repeated."""
    moves = list(board.legal_moves)
    random.Random(board.fen()).shuffle(moves)
    if greedy:
        return max(moves, key=lambda move: VALUES[board.piece_type_at(move.to_square) or 0])
    return min(moves, key=board.is_capture)


def misbehave(fault: str) -> None:
    if fault == "exit":
        sys.exit(3)
    elif fault == "signal":
        os.kill(os.getpid(), signal.SIGKILL)
    elif fault == "hang":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        time.sleep(600)
    elif fault == "chatter":
        while True:
            say("info string still thinking")
    elif fault == "await-stop":
        sys.stdin.readline()
    else:
        say(f"bestmove {fault}")


def take_fault(marker: Path | None) -> bool:
    """With a marker file, the fault happens once, however often the engine is started."""
    if marker is None:
        return True
    is_first = not marker.exists()
    marker.touch()
    return is_first


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--greedy", action="store_true")
    parser.add_argument("--delay", type=float, default=0, help="seconds for each move")
    parser.add_argument("--last-score", help="the score of a second info line")
    parser.add_argument("--fault", help="a kind, or the text of a bad move")
    parser.add_argument("--on", default="go", help="the command that brings the fault on")
    parser.add_argument("--once", type=Path)
    parser.add_argument("--no-restart", action="store_true")
    parser.add_argument("--pids", type=Path, help="add the process id to this file")
    options = parser.parse_args()
    if options.no_restart and options.once.exists():
        return
    if options.pids:
        with options.pids.open("a") as pids:
            print(os.getpid(), file=pids)
    board = chess.Board()
    for line in sys.stdin:
        words = line.split()
        if options.fault and words[0] == options.on and take_fault(options.once):
            misbehave(options.fault)
        if words[0] == "uci":
            say(GREETING)
        elif words[0] == "isready":
            say("readyok")
        elif words[0] == "position":
            board = set_up(words)
        elif words[0] == "go":
            time.sleep(options.delay)
            say(f"info depth 1 score cp {material(board)} nodes 20")
            if options.last_score:
                say(f"info depth 2 score {options.last_score}")
            say(f"bestmove {choose(board, options.greedy)}")
        elif words[0] == "quit":
            return


if __name__ == "__main__":
    main()

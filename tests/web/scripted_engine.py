"""Stands in for the engine, under `serve --launcher`, so that a test decides what is said.

Usage: scripted_engine.py SCRIPT.json [the engine's own command, which is ignored]

The script is read at each `go`. Its keys, all optional:
  moves   those to play where they are legal; otherwise it plays the first in the alphabet
  score   such as "cp 30" or "mate 2"
  doubt   if true, another move leads until a last iteration that is only a lower bound
  book    if true, its moves come from the book
  ranks, cores   how many it claims to have
  dated   if true, its count of nodes is the time of day in milliseconds, as its `depth` always is
"""

import json
import select
import sys
import time
from pathlib import Path

import chess

PONDER_SECONDS = 0.2


def say(line):
    print(line, flush=True)


def choose(board, script, allowed=None):
    legal = sorted(allowed or (move.uci() for move in board.legal_moves))
    return [move for move in script.get("moves", []) if move in legal] + legal


def line_of(board, move, script):
    after = board.copy(stack=False)
    after.push_uci(move)
    return [move, *choose(after, script)[:1]]


def report(board, script, allowed):
    now = int(time.time() * 1000)
    ranks, cores = script.get("ranks", 1), script.get("cores", 0)
    chips = f" chip_nodes {cores * 5000} core_nodes{' 5000' * cores}" if cores else ""
    best, *others = choose(board, script, allowed)
    info = f"info depth {now} score {script.get('score', 'cp 0')}"
    if script.get("doubt"):
        say(f"{info} pv {' '.join(line_of(board, others[-1], script))}")
        say(f"{info} lowerbound pv {best}")
    else:
        say(f"{info} pv {' '.join(line_of(board, best, script))}")
    for rank in range(0 if script.get("book") else ranks):
        nodes = now if script.get("dated") else 900_000
        say(f"info string rank {rank} of {ranks} time 999 host_nodes {nodes}{chips}")
    if script.get("book"):
        say("info string book move")
    return line_of(board, best, script)


def go(words, board, commands):
    script = json.loads(Path(sys.argv[1]).read_text())
    allowed = words[words.index("searchmoves") + 1 :] if "searchmoves" in words else None
    line = ["0000"] if not any(board.legal_moves) else report(board, script, allowed)
    if {"ponder", "infinite"} & set(words):
        while not select.select([commands], [], [], PONDER_SECONDS)[0]:
            line = line if line == ["0000"] else report(board, script, allowed)
        commands.readline()
    say("bestmove " + " ponder ".join(line))


def main():
    commands = open(0, "rb", buffering=0)  # noqa: SIM115
    board = chess.Board()
    while (words := commands.readline().decode().split()) and words != ["quit"]:
        if words[0] == "isready":
            say("readyok")
        elif words[0] == "position":
            end = words.index("moves") if "moves" in words else len(words)
            board = chess.Board(" ".join(words[2:end]) or chess.STARTING_FEN)
            for move in words[end + 1 :]:
                board.push_uci(move)
        elif words[0] == "go":
            go(words, board, commands)


if __name__ == "__main__":
    main()

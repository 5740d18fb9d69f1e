"""A display of 16 boards on two ranks, watched by 500, whose server is killed ten times.

The people are simulated: each plays random moves within a second or two, and then resigns.
"""

import argparse
import http.client
import json
import random
import selectors
import socket
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from spectators import ZAFFRE, ask

BOARDS, SPECTATORS, KILLS = 16, 500, 10
PATIENCE_SECONDS = 60

Move = tuple[int, int, str]  # game, ply, SAN


class Crowd(threading.Thread):
    """Half watch the hall and half a board. Each comes back when its stream ends."""

    def __init__(self, port: int) -> None:
        super().__init__(daemon=True)
        self.port = port
        self.waiting = list(range(SPECTATORS))
        self.saw_the_end: set[int] = set()

    def connect(self, streams: selectors.BaseSelector) -> None:
        while self.waiting:
            number = self.waiting[-1]
            board = "all" if number % 2 else number // 2 % BOARDS + 1
            try:
                stream = socket.create_connection(("127.0.0.1", self.port))
                stream.sendall(f"GET /api/events?board={board} HTTP/1.0\r\n\r\n".encode())
            except OSError:
                return
            streams.register(stream, selectors.EVENT_READ, (self.waiting.pop(), stream))

    def run(self) -> None:
        streams = selectors.DefaultSelector()
        while True:
            time.sleep(0.5)
            self.connect(streams)
            for key, _ in streams.select(0):
                number, stream = key.data
                try:
                    text = stream.recv(1 << 20)
                except OSError:
                    text = b""
                if b'"log_open":true' in text and b'"ending":"' in text:
                    self.saw_the_end.add(number)
                if not text:
                    streams.unregister(stream)
                    stream.close()
                    self.waiting.append(number)


def play(link: str, moves: int, seen: set[Move], generator: random.Random) -> None:
    """Notes every move that the server has shown, which it must never lose."""
    while True:
        time.sleep(0.5 + generator.random())
        try:
            state = ask(link, "state")
            game = state["game"]
            if game and not game["ending"] and state["fen"].split()[1] == game["color"][0]:
                move = generator.choice(game["legal"])
                action = "move" if game["ply"] < 2 * moves else "resign"
                game = ask(link, action, move=move, ply=game["ply"])["game"]
            game = game or ask(link, "start")["game"]
        except (OSError, http.client.HTTPException):
            continue  # the server is down
        seen.update((game["number"], ply, san) for ply, san in enumerate(game["moves"]))
        if game["ending"]:
            return


def start(command: list[str], port: int) -> tuple["subprocess.Popen[bytes]", Any]:
    server = subprocess.Popen([*command, "--port", str(port)], stdout=subprocess.PIPE)
    assert server.stdout
    return server, json.loads(server.stdout.readline())


def give_display(command: list[str], moves: int) -> tuple[set[Move], int, int]:
    """Returns the moves shown, the kills during play, and how many spectators saw the end."""
    server, links = start(command, 0)
    port = urlsplit(links["spectator"]).port or 0
    crowd, seen, kills = Crowd(port), set[Move](), 0
    crowd.start()
    people = ThreadPoolExecutor(BOARDS)
    games = [
        people.submit(play, link, moves, seen, random.Random(i))
        for i, link in enumerate(links["players"])
    ]
    generator = random.Random(1)
    try:
        while not all(game.done() for game in games):
            time.sleep(0.3 + generator.random())
            if kills < KILLS and len(seen) > (kills + 1) * BOARDS * moves / KILLS:
                server.kill()
                server.wait()
                kills += 1
                server, _ = start(command, port)
        for game in games:
            game.result()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while len(crowd.saw_the_end) < SPECTATORS and time.monotonic() < deadline:
            time.sleep(0.2)
    finally:
        server.terminate()
        server.communicate()
    return seen, kills, len(crowd.saw_the_end)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tc", default="900+10", help="the people's clocks")
    parser.add_argument("--engine-tc", default="300+3", help="the engine's clocks")
    parser.add_argument("--moves", type=int, default=12, help="after which a person resigns")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        command = [str(ZAFFRE), "serve", "--dir", folder, "--simul", str(BOARDS), "--ranks", "2"]
        command += ["--tc", options.tc, "--engine-tc", options.engine_tc, "--json"]
        began = time.monotonic()
        seen, kills, watchers = give_display(command, options.moves)
        seconds = time.monotonic() - began
        log = [json.loads(line) for line in Path(folder, "log.jsonl").read_text().splitlines()]
        audit = subprocess.run(
            [ZAFFRE, "audit", folder, "--no-search", "--json"], capture_output=True, check=False
        )
    moves = [record for record in log if record["type"] == "move"]
    lost = seen - {(move["game"], move["ply"], move["san"]) for move in moves}
    flags = sum(record.get("ending") == "flag" for record in log)
    print(
        f"{BOARDS} boards, {len(moves)} moves in {seconds:.0f} s, {kills} kills. Moves lost:"
        f" {len(lost)}. Flags fallen: {flags}; the engine's lowest clock was"
        f" {min(move['white_ms'] for move in moves) / 1000:.0f} s. {watchers} of {SPECTATORS}"
        f" spectators saw the end. The audit {'failed' if audit.returncode else 'passed'}, with"
        f" {json.loads(audit.stdout)['incidents']} incidents."
    )
    sys.exit(bool(lost or flags or audit.returncode or kills < KILLS or watchers < SPECTATORS))


if __name__ == "__main__":
    main()

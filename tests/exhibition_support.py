"""A running `zaffre serve`, and independent readers of what it stores."""

import hashlib
import http.client
import json
import signal
import socket
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

import chess.pgn

PATIENCE_SECONDS = 120
AWKWARD_NAME = "<b>\"O'Neil\\"


def wait_for(probe, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := probe()):
        assert time.monotonic() < deadline, f"never saw {what}"
        time.sleep(0.01)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def children(pid):
    try:
        tasks = Path(f"/proc/{pid}/task").glob("*/children")
        return [int(child) for task in tasks for child in task.read_text().split()]
    except OSError:
        return []


def read_log(folder):
    """Checks the chain as docs/exhibition.md describes it."""
    last, records = "0" * 64, []
    for line in (folder / "log.jsonl").read_bytes().splitlines():
        records.append(json.loads(line))
        own = records[-1]["hash"]
        assert hashlib.sha256(line.replace(own.encode(), last.encode(), 1)).hexdigest() == own
        last = own
    return records


def write_log(folder, records):
    """Makes a sound chain of any records, as a forger could."""
    last, lines = "0" * 64, []
    for record in records:
        fields = {"hash": last} | {key: value for key, value in record.items() if key != "hash"}
        line = json.dumps(fields, separators=(",", ":"))
        own = hashlib.sha256(line.encode()).hexdigest()
        lines.append(line.replace(last, own, 1) + "\n")
        last = own
    (folder / "log.jsonl").write_text("".join(lines))


def read_games(path):
    with path.open(encoding="utf-8") as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert not any(game.errors for game in games)
    return games


class Events:
    def __init__(self, server, role):
        self.connection = server.connect()
        key = server.keys[role]
        self.connection.request("GET", "/api/events" + (f"?key={key}" if key else ""))
        self.response = self.connection.getresponse()
        assert self.response.status == 200
        self.seen = []

    def next(self):
        event, data, _ = (self.response.readline().decode() for _ in range(3))
        return event.removeprefix("event:").strip(), json.loads(data[5:])

    def until(self, name, test=lambda view: True):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            self.seen.append(self.next())
            if self.seen[-1][0] == name and test(self.seen[-1][1]):
                return self.seen[-1][1]
        raise AssertionError(f"no such {name} event came")


class Server:
    def __init__(self, command, folder, *flags):
        self.folder = folder
        self.command = [*command, "serve", "--dir", folder, "--json", "--hash", 1, *flags]
        self.port = free_port() if "--url" in flags else 0
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            [str(word) for word in [*self.command, "--port", self.port]],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read()
        self.links = json.loads(line)
        seats = enumerate(self.links.pop("players", []), 1)
        self.links |= {f"board {number}": link for number, link in seats}
        self.keys = {role: urlsplit(link).fragment for role, link in self.links.items()}
        self.port = self.port or urlsplit(self.links["player"]).port

    def stop(self):
        """Returns what it wrote on standard error."""
        self.process.send_signal(signal.SIGTERM)
        _, errors = self.process.communicate(timeout=PATIENCE_SECONDS)
        assert self.process.returncode == 0, errors
        return errors

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        self.process.stderr.close()

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)

    def request(self, method, path, role="spectator", body=None, headers=None):
        key = self.keys.get(role, role)
        connection = self.connect()
        try:
            authorization = {"Authorization": f"Bearer {key}"} if key else {}
            connection.request(method, path, body, authorization | (headers or {}))
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def post(self, action, role="player", **arguments):
        status, text = self.request("POST", f"/api/{action}", role, json.dumps(arguments))
        return status, json.loads(text)

    def act(self, action, role="player", **arguments):
        status, answer = self.post(action, role, **arguments)
        assert status == 200, answer
        return answer

    def state(self, role="player"):
        return json.loads(self.request("GET", "/api/state", role)[1])

    def players_turn(self, role="player"):
        """The state once the engine has moved, or the game is over."""

        def probe():
            state = self.state(role)
            game = state["game"]
            return state if game["ending"] or state["fen"].split()[1] == game["color"][0] else None

        return wait_for(probe, "the engine's move")

    def play(self, move):
        self.act("move", move=move, ply=self.players_turn()["game"]["ply"])
        return self.players_turn()

    def enter(self, moves):
        """Has the operator play for both sides, with the game paused."""
        state = self.state()
        if not state["game"]["paused"]:
            state = self.act("pause", "operator")
        for move in moves.split():
            state = self.act("move", "operator", move=move, ply=state["game"]["ply"])
        return state

"""Nobody gets more than they are allowed, or gets it sooner."""

import contextlib
import json
import threading
import time
from datetime import datetime

import pytest
from exhibition_support import Events, read_games, read_log, wait_for


class Recorder(Events):
    """Keeps every event, with the time of day at which it came, until the server stops."""

    def __init__(self, server, role):
        super().__init__(server, role)
        self.heard = []
        self.thread = threading.Thread(target=self.listen, daemon=True)
        self.thread.start()

    def listen(self):
        with contextlib.suppress(ValueError, OSError):
            while True:
                name, view = self.next()
                self.heard.append((time.time(), name, view))

    def await_view(self, name, test):
        wait_for(lambda: any(n == name and test(view) for _, n, view in self.heard), name)


def made_at(record):
    return datetime.fromisoformat(record["time"]).timestamp()


def first_reached(log):
    """When each ply of each branch of play first stood on the board."""
    branch, ply, times = 0, 0, {}
    for record in log:
        branch += record["type"] in ("game", "takeback")
        ply += {"move": 1, "takeback": -1}.get(record["type"], 0)
        for earlier in range(ply + 1):
            times.setdefault((branch, earlier), made_at(record))
    return times


@pytest.mark.parametrize(
    ("is_real", "moves_late", "analysis_late"), [(True, 0, 1), (False, 1, 0), (False, 1, 2)]
)
def test_pondering_with_takebacks_pauses_and_delays(
    serve, stage, is_real, moves_late, analysis_late
):
    flags = ["--delay", moves_late]
    server = serve(*flags, "--no-book", movetime=60) if is_real else stage(*flags, dated=True)
    server.act("analysis", "operator", delay_seconds=analysis_late)
    player, spectator, operator = (
        Recorder(server, role) for role in ["player", "spectator", "operator"]
    )

    def guess(state):
        """What it ponders on, once the operator has been told."""
        game = state["game"]

        def is_guess(view):
            return (view.get("branch"), view.get("ply")) == (game["branch"], game["ply"])

        operator.await_view("analysis", is_guess)
        for role in ["player", "spectator"]:
            assert "%eval" not in server.request("GET", "/match.pgn", role)[1]
            assert server.request("GET", "/log.jsonl", role)[0] == 403
            assert server.request("GET", "/review.pgn?game=1", role)[0] == 404
            record = json.loads(server.request("GET", "/api/game?game=1", role)[1])
            assert (record.get("graph"), record.get("review")) == (None, None)
        return next(v["line"][0] for _, n, v in operator.heard if n == "analysis" and is_guess(v))

    server.act("start")
    state = server.play(guess(server.play("e4")))
    assert read_log(server.folder)[-1]["thought"]["ponder_hit"]
    guess(state)
    server.act("pause", "operator")
    server.act("resume", "operator")
    for _ in range(3):
        server.act("takeback", "operator")
    assert server.act("resume", "operator")["game"]["moves"] == ["e4"]
    guess(server.players_turn())
    last = server.play("a3")["game"]
    spectator.await_view(
        "analysis", lambda view: view.get("branch") == last["branch"] and len(view["graph"]) == 2
    )
    server.act("analysis", "operator", delay_seconds=-1)
    spectator.await_view("match", lambda view: view["analysis_delay_seconds"] == -1)
    guess(server.play("h3"))
    server.stop()
    for recorder in [player, spectator, operator]:
        recorder.thread.join()

    assert {name for _, name, _ in player.heard} == {"match", "clocks"}
    log = read_log(server.folder)
    reached, late, is_hidden = first_reached(log), max(moves_late, analysis_late), False
    for heard_at, name, view in spectator.heard:
        if name == "match":
            is_hidden = view["analysis_delay_seconds"] == -1
            assert (
                view["records"] == 1 or heard_at >= made_at(log[view["records"] - 1]) + moves_late
            )
        elif name == "analysis" and view:
            ply = max([view.get("ply", 0), *(at + 1 for at, _ in view["graph"])])
            assert not is_hidden
            assert heard_at >= reached[view["branch"], ply] + late
            assert is_real or heard_at >= view.get("depth", 0) / 1000 + late
        elif name == "machine" and view["ranks"] and not is_real:
            assert heard_at >= view["ranks"][0]["host_nps"] / 1000 + moves_late


def test_moves_are_held_back_on_every_route_and_across_a_restart(stage):
    server = stage("--delay", 3600)
    server.act("start")
    server.play("e4")
    server.act("resign")
    server.kill()
    server.start()
    assert server.state()["game"]["ply"] == 2
    assert server.state("spectator")["game"] is None
    assert server.request("GET", "/match.pgn") == (200, "")
    assert server.request("GET", "/api/games") == (200, '{"games":[]}')
    assert server.request("GET", "/api/game?game=1")[0] == 404
    assert server.request("GET", "/log.jsonl")[0] == 403
    assert '"game":null' in server.request("GET", "/api/events?once=1")[1]
    assert not (server.folder / "live.pgn").exists()
    server.stop()
    assert read_games(server.folder / "live.pgn")[0].headers["Result"] == "0-1"


def test_a_mistaken_result_does_not_reveal_hidden_analysis(stage):
    server = stage(score="cp 77")
    server.act("analysis", "operator", delay_seconds=-1)
    server.act("start")
    server.play("e4")
    server.act("result", "operator", result="1-0")
    for role in ["player", "spectator"]:
        assert "%eval" not in server.request("GET", "/match.pgn", role)[1]
        assert server.request("GET", "/log.jsonl", role)[0] == 403
        record = json.loads(server.request("GET", "/api/game?game=1", role)[1])
        assert (record["graph"], record["review"]) == (None, None)
    assert "%eval" not in (server.folder / "live.pgn").read_text()
    server.act("start")
    assert "[%eval -0.77" in server.request("GET", "/match.pgn")[1]

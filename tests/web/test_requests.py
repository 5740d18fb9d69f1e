import json
import socket
import time
from pathlib import Path

import pytest
from exhibition_support import AWKWARD_NAME, Events, read_games, read_log, wait_for


def test_bad_requests_are_refused_with_a_reason_and_change_nothing(serve):
    server = serve("--fixed-level", "--no-book", movetime=600_000)

    def refused(code, reason, action, role="player", body=None, headers=None, **arguments):
        before = server.state()["head"]
        body = json.dumps(arguments) if body is None else body
        status, text = server.request("POST", f"/api/{action}", role, body, headers)
        assert (status, reason in json.loads(text)["error"]) == (code, True), text
        assert server.state()["head"] == before

    refused(409, "no game", "move", move="e4", ply=0)
    refused(403, "level is fixed", "start", elo=1000)
    refused(400, "from 1000 to 2800", "start", "operator", elo=5)
    server.act("start")
    server.act("clocks", "operator", black_ms=300_000_000)
    refused(409, "under way", "start")
    refused(400, "illegal", "move", move="e2e5", ply=0)
    refused(400, "'move'", "move", move=7, ply=0)
    refused(400, "'ply'", "move", move="e4")
    refused(401, "secret", "move", "spectator", move="e4", ply=0)
    refused(401, "secret", "move", "0" * 32, move="e4", ply=0)
    refused(401, "secret", f"move?key={server.keys['player']}", "spectator", move="e4", ply=0)
    for origin in ["http://elsewhere.test", "null", f"http://127.0.0.1:{server.port + 1}"]:
        refused(403, "another site", "move", headers={"Origin": origin}, move="e4", ply=0)
    for action in ["pause", "resume", "takeback", "clocks", "result", "analysis"]:
        refused(403, "operator", action)
    for body in ["{", "[]", '{"ply":0,"ply":1}', "[" * 4000, b'{"move":"\xff"}']:
        refused(400, "JSON", "move", body=body)
    for body in [" " * 4097, " " * 5_000_000, iter([b" " * 3000] * 3)]:
        refused(413, "limit of 4096", "move", body=body)
    refused(413, "limit of 4096", "move", body="", headers={"Content-Length": str(1 << 40)})
    refused(404, "no such action", "castle")
    refused(409, "three times", "claim", ply=0)
    refused(403, "only at a fair", "abandon")
    refused(409, "no draw", "decline")
    refused(400, "white_ms", "clocks", "operator", white_ms=-1)
    refused(400, "1-0", "result", "operator", result="*")

    server.act("move", move="e4", ply=0)
    refused(409, "played already", "move", move="e4", ply=0)
    refused(409, "not your turn", "move", move="e5", ply=1)
    refused(409, "not the game", "move", move="e5", ply=1, game=2)
    server.act("pause", "operator")
    refused(409, "paused", "move", move="e5", ply=1)
    for path in ["/secret-keys", "/../secret-keys", "/%2e%2e/log.jsonl", "/api/move"]:
        assert server.request("GET", path)[0] == 404
    assert server.request("OPTIONS", "/api/move")[0] == 405


def test_a_name_stays_text_and_visitors_choose_their_own_game(serve):
    server = serve("--fair", "--event", AWKWARD_NAME)
    for bad in ["", " ", "two\nlines", "\x1b[2J", "\x9b2J", "x" * 101, 7]:
        assert server.post("start", player=bad)[0] == 400
    for name, color, elo in [(AWKWARD_NAME, "black", 1200), ("Zoë 王", "white", 0)]:
        server.act("start", player=name, color=color, elo=elo)
        server.players_turn()
        assert server.act("resign")["game"]["player"] == name
    server.stop()
    names = [record["player"] for record in read_log(server.folder) if record["type"] == "game"]
    assert names == [AWKWARD_NAME, "Zoë 王"]
    first, second = read_games(server.folder / "match.pgn")
    assert (first.headers["White"], second.headers["White"]) == ("Zaffre (level 1200)", "Zoë 王")
    assert '[Black "<b>\\"O\'Neil\\\\"]\n' in (server.folder / "match.pgn").read_text()
    for key in filter(None, server.keys.values()):
        assert key not in (server.folder / "log.jsonl").read_text()
    assert (server.folder / "secret-keys").stat().st_mode & 0o077 == 0


def test_the_player_gets_no_analysis_and_spectators_only_as_the_operator_allows(serve):
    server = serve("--no-book", "--no-ponder")
    player, spectator, operator = (
        Events(server, role) for role in ["player", "spectator", "operator"]
    )
    server.act("start")
    server.play("e4")
    assert spectator.until("analysis", lambda view: view.get("graph"))["line"]
    assert "%eval" in server.request("GET", "/match.pgn", "operator")[1]
    assert "%eval" not in server.request("GET", "/match.pgn", "player")[1]
    assert server.request("GET", "/log.jsonl", "player")[0] == 403

    server.act("analysis", "operator", delay_seconds=-1)
    spectator.until("analysis", lambda view: view == {})
    spectator.seen.clear()
    server.play("d3")
    operator.until("analysis", lambda view: len(view.get("graph", [])) == 2)
    server.act("analysis", "operator", delay_seconds=1)
    spectator.until("match", lambda view: view["analysis_delay_seconds"] == 1)
    assert not any(view for name, view in spectator.seen if name == "analysis")
    before_move = time.monotonic()
    server.play("Nc3")
    spectator.until("analysis", lambda view: len(view.get("graph", [])) == 3)
    assert time.monotonic() - before_move >= 1

    server.act("resign")
    player.until("match", lambda view: view["game"] and view["game"]["ending"])
    assert {name for name, _ in player.seen} == {"match", "clocks"}
    wait_for(lambda: "%eval" in server.request("GET", "/match.pgn")[1], "the scores")
    assert server.request("GET", "/log.jsonl") == (200, (server.folder / "log.jsonl").read_text())


@pytest.mark.lengthy
def test_a_move_reaches_500_spectators_while_one_is_stalled(serve):
    server = serve()
    with socket.create_connection(("127.0.0.1", server.port)) as stalled:
        stalled.sendall(b"GET /api/events HTTP/1.1\r\nHost: here\r\n\r\n")
        crowd = [Events(server, "spectator") for _ in range(499)]
        server.act("start")
        server.play("e4")
        for spectator in crowd:
            view = spectator.until("match", lambda view: view["game"] and view["game"]["ply"] == 2)
            assert view["game"]["moves"][0] == "e4"
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        assert int(status.split("VmHWM:")[1].split()[0]) < 128 * 1024
        server.stop()


def test_it_listens_on_loopback_and_refuses_bad_settings_before_it_makes_anything(
    serve, run, tmp_path
):
    server = serve("--games", 3)
    assert f"0100007F:{server.port:04X} 00000000:0000 0A" in Path("/proc/net/tcp").read_text()
    for flags, reason in [
        (["--port", server.port], "choose another with --port"),
        (["--listen", "the hall"], "not an address"),
        (["--tc", "soon"], "not a time control"),
        (["--player", "a\nb"], "'player' must be one line"),
        (["--odds", "bishop"], "pawn, knight, rook or queen"),
        (["--odds", "queen", "--fen", "k7/p7/8/8/8/8/P7/K7 w"], "no queen to give"),
        (["--simul", 33], "32"),
        (["--url", "hall/chess"], "--url is an address"),
        (["--color", "red"], "white or black"),
        (["--fen", "k7/8/8/8/8/8/8/K7 w"], "game is over"),
        (["--dir", server.folder], "another program"),
    ]:
        done = run("serve", "--port", 0, *flags, cwd=tmp_path)
        assert (done.returncode, reason in done.stderr) == (2, True), done.stderr
    assert [path.name for path in tmp_path.iterdir()] == [server.folder.name]
    server.stop()
    done = run("serve", "--port", 0, "--dir", server.folder, "--games", 4)
    assert (done.returncode, "'games' is 3" in done.stderr) == (2, True), done.stderr
    done = run("serve", "--port", 0, "--book", tmp_path / "none.bin", cwd=tmp_path)
    assert (done.returncode, "none.bin" in done.stderr) == (1, True), done.stderr

"""Every flag, JSON key, UCI option and route that a release offered is still there."""

import collections
import re
import shutil
from pathlib import Path

import pytest
from exhibition_support import Server

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.txt"))
# A quick command for each family of JSON keys.
COMMANDS = {
    "bench": ["bench", "--depth", 1],
    "book": ["book", "show", RELEASES[0] / "book.bin"],
    "eval": ["eval"],
    "match": ["match", "--games", 1, "--nodes", 50, "--max-moves", 1],
    "perft": ["perft", "--depth", 1],
    "search": ["search", "--depth", 2],
    "verify": ["verify", "--jobs", 2],
    "audit": ["audit", "--dir", RELEASES[0] / "exhibition", "--depth", 1],
}


@pytest.fixture(scope="module")
def offered():
    names = collections.defaultdict(set)
    for release in RELEASES:
        for line in (release / "interface.txt").read_text().splitlines():
            kind, name = line.split(" ", 1)
            names[kind].add(name)
    assert set(names) == {"flag", "json", "option", "route"}
    assert {name.split(".")[0] for name in names["json"]} == {*COMMANDS, "state"}
    return names


@pytest.fixture
def server(zaffre, tmp_path):
    folder = shutil.copytree(RELEASES[0] / "exhibition", tmp_path / "copy")
    running = Server([zaffre], folder)
    yield running
    running.stop()


def paths_in(value, path):
    """Such as "search.by_rank.nodes"; a list adds nothing to a path."""
    if isinstance(value, list):
        return {found for item in value for found in paths_in(item, path)} | {path}
    if isinstance(value, dict):
        inner = (paths_in(item, f"{path}.{key}") for key, item in value.items())
        return {path}.union(*inner)
    return {path}


def missing_keys(offered, family, value):
    wanted = {name for name in offered["json"] if name.startswith(f"{family}.")}
    return wanted - paths_in(value, family)


def test_flags(run, offered):
    flags = collections.defaultdict(set)
    for name in offered["flag"]:
        *command, flag = name.split()
        flags[tuple(command)].add(flag)
    for command, wanted in flags.items():
        listed = re.findall(r"^  (-[\w-]+)", run(*command, "--help").stdout, re.MULTILINE)
        assert not wanted - set(listed), command


def test_uci_options(run, offered):
    listed = re.findall(r"^option name (.*?) type ", run(input="uci\n").stdout, re.MULTILINE)
    assert not offered["option"] - set(listed)


@pytest.mark.parametrize("family", COMMANDS)
def test_json_keys(run_json, offered, family):
    assert not missing_keys(offered, family, run_json(*COMMANDS[family]))


def test_the_keys_of_a_served_state(server, offered):
    assert not missing_keys(offered, "state", server.state())


def test_routes(server, offered):
    """An action may be refused as untimely or incomplete, but not as unknown."""
    assert server.post("no-such-action", "operator")[0] == 404
    for route in sorted(offered["route"]):
        method, name = route.split()
        if method == "GET":
            assert server.request(method, name, "operator")[0] == 200, route
        else:
            assert server.post(name, "operator")[0] in (200, 400, 403, 409), route

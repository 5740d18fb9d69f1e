"""The cluster simulated by SimGrid."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest


def test_more_hosts_search_more_nodes_in_a_simulated_second(zaffre, run, tmp_path):
    if not list(Path(zaffre).parent.glob("*zaffre-cluster*")):
        pytest.skip("the simulated cluster is not built, as under sanitizers")
    flags = ["--hosts", "1,3", "--positions", 2, "--seconds", 0.03, "--plot", tmp_path / "plot.svg"]
    done = run("scale", *flags, "--concurrency", 2, "--json")
    assert done.returncode == 0, done.stderr
    runs = json.loads(done.stdout.splitlines()[-1])["runs"]
    assert [(each["chips_per_host"], each["hosts"]) for each in runs] == [
        (0, 1),
        (0, 3),
        (16, 1),
        (16, 3),
    ]
    assert all(1 < 3 * each["efficiency"] < 4 for each in runs[1::2])
    assert ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}polyline")

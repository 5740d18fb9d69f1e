"""A change that moves these counts has changed the search, and is judged by games."""

import pytest


@pytest.mark.parametrize("uses_network, nodes", [("true", 4128567), ("false", 4551648)])
def test_bench_searches_the_same_nodes(run_json, uses_network, nodes):
    assert run_json("bench", "--set", f"UseNetwork={uses_network}")["nodes"] == nodes

"""The commands that drive the Verilated core."""

import pytest


def test_verify_finds_no_mismatch(run_json):
    report = run_json("verify", "--jobs", 500, "--seed", 11)
    assert (report["jobs"], report["mismatches"], report["reproduce"]) == (500, 0, None)
    assert report["chip_nodes"] > 500


def test_the_seed_alone_picks_the_jobs(run_json):
    nodes = [run_json("verify", "--jobs", 40, "--seed", seed)["chip_nodes"] for seed in (3, 3, 4)]
    assert nodes[0] == nodes[1] != nodes[2]


def test_a_trace_is_a_finished_fst_file(run_json, tmp_path):
    path = tmp_path / "core wave.fst"
    report = run_json("verify", "--jobs", 2, "--trace", path)
    # The header block: its type, its length, and the first and last times.
    header = path.read_bytes()[:25]
    assert header[:9] == bytes([0]) + (329).to_bytes(8, "big")
    assert int.from_bytes(header[17:], "big") > 2 * report["chip_cycles"]


def test_an_unwritable_trace_is_named(run, tmp_path):
    path = tmp_path / "missing" / "core.fst"
    done = run("verify", "--jobs", 1, "--trace", path)
    assert done.returncode == 2
    assert str(path) in done.stderr


@pytest.mark.parametrize("arguments", [("--jobs", 0), ("--jobs", "many"), ("--seed", -1)])
def test_bad_numbers_are_refused(run, arguments):
    done = run("verify", *arguments)
    assert done.returncode == 2
    assert arguments[0] in done.stderr

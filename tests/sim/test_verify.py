"""The commands that drive the Verilated core."""

import re

import pytest


def test_verify_finds_no_mismatch(run_json):
    report = run_json("verify", "--jobs", 500, "--seed", 11)
    assert (report["jobs"], report["mismatches"], report["reproduce"]) == (500, 0, None)
    assert report["chip_nodes"] > 500 and report["sharing_jobs"] > 250 and report["entries"] > 500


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


def test_a_trace_named_vcd_is_vcd_and_shows_each_turn(run_json, tmp_path):
    path = tmp_path / "core.VCD"
    report = run_json("verify", "--replay", 1, "--trace", path)
    text = path.read_text()
    code = re.search(r"\$var wire +32 (\S+) number_o", text)[1]
    numbers = {int(bits, 2) for bits in re.findall(rf"^b([01]+) {re.escape(code)}$", text, re.M)}
    assert report["jobs"] == 1 and numbers >= set(range(1, report["chip_cycles"]))


def test_the_two_agree_in_every_turn(run_json):
    report = run_json("verify", "--every-turn", "--jobs", 150, "--seed", 5)
    assert (report["jobs"], report["mismatches"], report["turn"]) == (150, 0, None)


def test_the_jobs_take_the_given_positions_in_turn(run, run_json, tmp_path):
    mated = "R5k1/5ppp/8/8/8/8/8/4K3 b - -"
    assert run_json("verify", "--fen", mated, "--jobs", 30)["chip_nodes"] <= 30
    path = tmp_path / "own.epd"
    path.write_text(f"\ufeff{mated}\r\n\r\n4k3/pp6/8/8/8/8/6PP/R3K3 w Q - id 2;\r\n")
    report = run_json("verify", "--epd", path, "--fen", mated, "--jobs", 30)
    assert (report["positions"], report["mismatches"]) == (3, 0) and report["chip_nodes"] > 60

    path.write_text(f"{mated}\nno position\n")
    done = run("verify", "--epd", path)
    assert (done.returncode, done.stdout) == (2, "") and "own.epd:2" in done.stderr
    done = run("verify", "--fen", "1r2k3/8/8/8/8/8/8/1R2K3 w Bb - 0 1")
    assert done.returncode == 2 and "Chess960" in done.stderr


def test_an_unwritable_trace_is_named(run, tmp_path):
    path = tmp_path / "missing" / "core.fst"
    done = run("verify", "--jobs", 1, "--trace", path)
    assert done.returncode == 2
    assert str(path) in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [("--jobs", 0), ("--jobs", "many"), ("--seed", -1), ("--replay", "3,2"), ("--replay", 500)],
)
def test_bad_numbers_are_refused(run, arguments):
    done = run("verify", *arguments)
    assert done.returncode == 2
    assert arguments[0] in done.stderr

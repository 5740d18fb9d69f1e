"""`tune spsa`, and the one table of numbers behind it."""

import re
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "search-numbers.md"
QUICK = ["tune", "spsa", "futilitymargin", "ReductionQuiet*", "--nodes", 200, "--rate", 0.05]
QUICK += ["--pairs", 32, "--set", "MateProofs=false"]


def spins(run, *flags):
    found = re.findall(
        r"option name (.+) type spin default (\S+) min (\S+) max (\S+)",
        run("uci", *flags, input="uci\n").stdout,
    )
    return {name: tuple(map(int, numbers)) for name, *numbers in found}


def test_the_manual_has_the_table(run):
    assert MANUAL.read_text().endswith(run("tune", "spsa", "--list").stdout)


def test_openbench_is_told_what_uci_offers(run):
    usual, tunable = spins(run), spins(run, "--tunable")
    rows = [line.split(", ") for line in run("tune", "spsa", "--openbench").stdout.splitlines()]
    assert len(rows) > 84 and "FutilityMargin" in usual and "ReductionKiller" not in usual
    assert set(tunable) == set(usual) | {row[0] for row in rows}
    for name, kind, value, low, high, step, rate in rows:
        assert (kind, rate) == ("int", "0.002") and " " not in name
        assert tunable[name] == (int(value), int(low), int(high))
        assert int(low) <= int(value) <= int(high) and 0 < int(step) < int(high) - int(low)


def test_a_number_that_is_not_listed_can_be_set(run, run_json):
    def nodes(*flags):
        return run_json("search", "--depth", 8, *flags)["nodes"]

    assert nodes("--set", "reductionquietbase=-128") > nodes()
    done = run("search", "--set", "ReductionQuietBase=999")
    assert done.returncode == 2 and "from -128 to 384" in done.stderr


@pytest.mark.lengthy
def test_it_resumes_on_two_ranks_as_if_never_stopped(run, run_json, tmp_path):
    journal, plot = tmp_path / "journal", tmp_path / "plot.svg"
    whole = run_json(*QUICK, "--journal", journal)
    assert set(whole["values"]) == {"FutilityMargin", "ReductionQuietBase", "ReductionQuietScale"}
    assert list(whole["values"].values()) != [80, 100, 54] and whole["resumed_from"] == 0
    journal.write_bytes(journal.read_bytes()[:-5])
    resumed = run_json(*QUICK, "--journal", journal, "--ranks", 2, "--plot", plot)
    assert resumed == {**whole, "resumed_from": 16}
    assert "FutilityMargin" in "".join(ET.parse(plot).getroot().itertext())
    other = run(*QUICK, "--journal", journal, "--seed", 2)
    assert other.returncode == 2 and "another run" in other.stderr


def test_it_tunes_the_use_of_a_clock(run_json, tmp_path):
    flags = ["--tc", "0.2+0.002", "--set", "NodeNanoseconds=100000", "--set", "Move Overhead=0"]
    tuned = run_json(
        "tune", "spsa", "TimeMovesLeft", "--pairs", 1, *flags, "--journal", tmp_path / "journal"
    )
    assert tuned["pairs"] == 16 and tuned["values"]["TimeMovesLeft"] != 24


def test_an_unknown_name_is_refused(run, tmp_path):
    done = run("tune", "spsa", "Futile*", "--journal", tmp_path / "journal")
    assert done.returncode == 2 and "'Futile*'" in done.stderr and not list(tmp_path.iterdir())

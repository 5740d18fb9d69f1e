"""Highlander's outcome depends on its seed alone: not on ranks, nor on being killed."""

import os
import subprocess
from xml.etree import ElementTree

TUNE = ["tune", "highlander", "material", "FutilityMargin"]
QUICK = ["--generations", "4", "--children", "3", "--nodes", "20"]


def test_killed_and_restarted_on_more_ranks_it_ends_the_same(zaffre, run, run_json, tmp_path):
    whole = run_json(*TUNE, *QUICK, "-o", tmp_path / "whole", "--plot", tmp_path / "plot.svg")
    assert ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}polyline")
    command = [*TUNE, *QUICK, "-o", str(tmp_path / "cut")]
    with subprocess.Popen([zaffre, *command], stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("generation   1"))
        process.kill()
    with open(tmp_path / "cut.journal", "a") as journal:
        journal.write("torn li")
    lenient = os.environ | {"ASAN_OPTIONS": "detect_leaks=0"}  # Open MPI leaks at exit
    resumed = run_json(*command, "--ranks", 2, env=lenient)
    assert resumed["resumed_from"] >= 1 and resumed["values"] == whole["values"]
    assert (tmp_path / "cut").read_text() == (tmp_path / "whole").read_text()
    other = run(*command, "--seed", 2)
    assert other.returncode == 2 and "cut.journal" in other.stderr


def test_an_unknown_name_is_refused(run, tmp_path):
    done = run("tune", "highlander", "luck", "-o", tmp_path / "weights")
    assert done.returncode == 2 and "luck" in done.stderr

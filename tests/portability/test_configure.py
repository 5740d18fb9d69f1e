"""What the build does with other systems' tools."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.lengthy
def test_an_old_verilator_leaves_the_simulator_out_and_says_why(tmp_path):
    verilator = tmp_path / "verilator"
    verilator.write_text("#!/bin/sh\necho Verilator 4.038 2020-07-11 rev v4.036-114-g0cd4a57ad\n")
    verilator.chmod(0o755)
    command = ["cmake", "-S", ROOT, "-B", tmp_path / "b", f"-DVERILATOR={verilator}", "-DNPM=OFF"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert re.search(r"5\.006 or later, and \S+ is 4\.038", " ".join(done.stderr.split()))
    compiled = (tmp_path / "b/compile_commands.json").read_text()
    assert "host/accel/accel.c" in compiled and "sim/backend.c" not in compiled


def test_only_a_build_for_testing_has_assertions(zaffre):
    cache = Path(zaffre).with_name("CMakeCache.txt").read_text()
    is_for_testing = re.search(
        r"ZAFFRE_(ASSERTIONS|SANITIZE):BOOL=ON|BUILD_TYPE:\w+=(?!Rel)", cache
    )
    assert (b"device->in_flight == 0" in Path(zaffre).read_bytes()) == bool(is_for_testing)


def test_bench_ends_as_openbench_reads_it(run, run_json):
    last = run("bench", "--depth", 4).stdout.splitlines()[-1]
    assert re.fullmatch(rf"{run_json('bench', '--depth', 4)['nodes']} nodes [1-9]\d* nps", last)

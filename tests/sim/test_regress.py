from pathlib import Path
from xml.etree import ElementTree

import pytest

BASELINE = Path(__file__).parents[2] / "sim" / "baseline.txt"


@pytest.mark.lengthy
def test_the_core_matches_the_shipped_baseline(run_json, tmp_path):
    report = run_json("regress", "--junit", tmp_path / "report.xml", "--save", tmp_path / "new.txt")
    for case in report["cases"]:
        assert case["cycles"] == pytest.approx(case["baseline_cycles"], rel=0.02), case
    suite = ElementTree.parse(tmp_path / "report.xml").find("testsuite")
    assert (int(suite.get("tests")), suite.get("failures")) == (report["passed"], "0")
    assert {case.get("classname") for case in suite} == {"perft", "verify", "tactics", "cycles"}
    assert run_json("regress", "--only", "perft", "--baseline", tmp_path / "new.txt")["failed"] == 0


def test_a_slower_or_unknown_case_fails_and_the_report_says_why(run, tmp_path):
    cycles = dict(line.split() for line in BASELINE.read_text().splitlines()[2:])
    cycles["perft.start"] = int(cycles["perft.start"]) * 10 // 11
    del cycles["perft.checks"]
    lines = ["\ufeffzaffre-baseline 2", "", *(f"{name.upper()}\t{n}" for name, n in cycles.items())]
    (tmp_path / "old.txt").write_text("\r\n".join(lines))
    done = run(
        "regress", "--only", "perft", "--baseline", "old.txt", "--junit", "r.xml", cwd=tmp_path
    )
    assert done.returncode == 1
    failures = {
        case.get("name"): case.find("failure").get("message")
        for case in ElementTree.parse(tmp_path / "r.xml").findall(".//testcase[failure]")
    }
    assert failures == {
        "start": "it takes 10.0% more cycles than the baseline",
        "checks": "it is not in the baseline",
    }


@pytest.mark.lengthy
def test_version_1_holds_only_the_cycles_that_were_the_cores_alone(run, tmp_path):
    old = tmp_path / "old.txt"
    names = [line.split()[0] for line in BASELINE.read_text().splitlines()[2:]]
    for version, group, status in [(1, "cycles", 0), (2, "cycles", 1), (1, "perft", 1)]:
        old.write_text(f"zaffre-baseline {version}\n" + "".join(f"{name} 1\n" for name in names))
        done = run("regress", "--only", group, "--baseline", old)
        assert (done.returncode, "--save renews it" in done.stderr) == (status, status == 0)


def test_another_file_is_neither_read_as_a_baseline_nor_replaced(run, tmp_path):
    notes = tmp_path / "notes.txt"
    for text in ["my notes\n", "zaffre-baseline 3\na 1\n", "zaffre-baseline 1\na many\n"]:
        notes.write_text(text)
        for flag in ["--baseline", "--save"]:
            done = run("regress", flag, notes)
            assert (done.returncode, "notes.txt:" in done.stderr, notes.read_text()) == (
                2,
                True,
                text,
            )

"""`bench --hardware` on virtual boards, whose clock is counted, so that its figures repeat."""

import csv
import itertools
import json

import pytest

QUICK = ("bench", "--hardware", "--jobs", 60, "--play-ms", 1)


def test_a_sweep_has_a_row_for_each_setting_and_each_moves_the_speed(run_json, tmp_path):
    axes = ("--link", "uart,fifo", "--core-counts", "1,2", "--clocks", "1,2", "--busy", "2,32")
    rows = run_json(*QUICK, *axes, "--depths", 7, "--csv", tmp_path / "all.csv")["rows"]
    speed = {(row["link"], row["cores"], row["clock_mhz"], row["busy"]): row["nps"] for row in rows}
    assert list(speed) == list(itertools.product(["uart", "fifo"], [1, 2], [1, 2], [2, 32]))
    full = speed["fifo", 1, 1, 32]
    assert speed["fifo", 1, 2, 32] == pytest.approx(2 * full, rel=0.25)
    assert speed["fifo", 2, 1, 32] == pytest.approx(2 * full, rel=0.4)
    assert speed["fifo", 1, 1, 2] == pytest.approx(full / 8, rel=0.4)
    assert speed["uart", 2, 2, 32] < speed["fifo", 2, 2, 32]
    assert all(row["core_use"] <= 1.05 * row["busy"] / row["slots"] for row in rows)

    with open(tmp_path / "all.csv", newline="") as file:
        for line, row in zip(csv.DictReader(file), rows, strict=True):
            read = {key: type(row[key])(text) for key, text in line.items()}
            assert read == pytest.approx(row)


def test_every_cycle_is_accounted_for(run_json):
    shallow, deep = run_json(*QUICK, "--depths", "1,8")["rows"]
    for row in (shallow, deep):
        assert sum(row[key] for key in row if key.endswith("_share")) == pytest.approx(1)
    assert shallow["null_move_share"] == 0 < deep["null_move_share"]
    assert deep["leaving_share"] > deep["illegal_share"] > 0 < deep["pruned_share"]


@pytest.mark.parametrize("version", [1, 2])
def test_a_comparison_shows_what_moved(run, run_json, tmp_path, version):
    old = run_json(*QUICK, "--depths", 3)
    speed = old["rows"][0]["nps"]
    old["rows"][0]["nps"] = speed / 2
    if version == 1:
        old = {key: old[key] for key in ("kind", "link", "slots", "clock_mhz")}
        old["depths"] = [{"depth": 3, "nps": speed / 2}]
    path = tmp_path / "old.json"
    path.write_text("\ufeff" + json.dumps(old, indent=2).replace("\n", "\r\n"))
    now = (*QUICK, "--depths", "3,4", "--compare", path)
    assert [row["old_nps"] for row in run_json(*now)["rows"]] == [pytest.approx(speed / 2), None]
    *_, moved, new = run(*now).stdout.splitlines()
    assert moved.endswith("+100.0%") and "none" in new


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("--link", "fifo,none"), "--link"),
        (("--busy", "0"), "--busy"),
        (("--clocks", "50,40"), "--clocks"),
        (("--accel", "usb", "--core-counts", "1,2"), "a real board"),
        (("--csv", "missing/rows.csv"), "missing/rows.csv"),
        (("--compare", "notes"), "notes:1: not JSON"),
        (("--compare", "other"), "other is not what"),
        (("--compare", "later"), "a later release"),
    ],
)
def test_bad_input_is_refused_before_any_work(run, tmp_path, flags, said):
    for name, text in {
        "notes": "hello",
        "other": '{"nodes": 5}',
        "later": '{"version": 3}',
    }.items():
        (tmp_path / name).write_text(text)
    done = run(*QUICK, *flags, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "") and said in done.stderr

"""zaffre tune core: the search core's evaluation, fitted to the host's."""

import re
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def games(run_json, tmp_path_factory):
    path = tmp_path_factory.mktemp("games") / "self.pgn"
    run_json("tune", "selfplay", "--games", 60, "--nodes", 100, "-o", path)
    return path


def group(path, name):
    text = re.sub("#.*", "", path.read_text())
    return [int(word) for word in re.findall(r"-?\d+", re.search(rf"{name}\s([^a-z]*)", text)[1])]


@pytest.mark.lengthy
def test_a_fit_learns_the_hosts_piece_values(run_json, games, tmp_path):
    start, fitted = tmp_path / "start.weights", tmp_path / "fitted.weights"
    start.write_text(
        "zaffre-weights 1\nhost.material 100,100 400,400 250,250 500,500 900,900\nend\n"
    )
    report = run_json("tune", "core", games, "--weights", start, "--epochs", 100, "-o", fitted)
    assert report["held_out_error_cp"] < report["start_held_out_error_cp"] / 4
    assert group(fitted, "host.material") == group(start, "host.material")
    assert any(group(fitted, "chip.neurons"))

    knight_for_bishop = "rn1qkbnr/ppp2ppp/4p3/3p4/3P4/4P3/PPP2PPP/R1BQKBNR b KQkq - 0 1"
    values = run_json("eval", "--fen", knight_for_bishop, "--weights", fitted)
    assert values["total_cp"] == 150
    assert values["chip_cp"] == pytest.approx(150, abs=70)


def test_parts_can_be_left_out(run_json, games, tmp_path):
    path = tmp_path / "small.weights"
    run_json("tune", "core", games, "--epochs", 2, "--no-network", "--no-attack-terms", "-o", path)
    assert not any(group(path, "chip.neurons") + group(path, "chip.danger"))
    assert any(group(path, "chip.race"))


def test_bad_input_is_named_and_nothing_is_lost(run, games, tmp_path):
    empty, output = tmp_path / "empty.pgn", tmp_path / "out.weights"
    empty.write_text("")
    before = games.read_bytes()
    for arguments, cause in [
        ((games,), "-o"),
        (("-o", output), "PGN"),
        ((empty, "-o", output), "empty.pgn"),
        ((tmp_path / "missing.pgn", "-o", output), "missing.pgn"),
        ((games, "-o", games), "not a weights file"),
    ]:
        done = run("tune", "core", *arguments)
        assert done.returncode == 2
        assert cause in done.stderr
    assert games.read_bytes() == before
    assert not output.exists()


def test_with_no_weights_file_the_network_is_the_teacher(run_json, games, tmp_path):
    shipped = Path(__file__).parents[2] / "host/eval/shipped.weights"
    flags = ["tune", "core", games, "--epochs", 1, "-o", tmp_path / "out.weights"]
    by_network, by_terms = run_json(*flags, "--samples", 3), run_json(*flags, "--weights", shipped)
    assert by_network["positions"] == pytest.approx(3 * by_terms["positions"], rel=0.05)
    assert by_network["start_held_out_error_cp"] < 0.75 * by_terms["start_held_out_error_cp"]

"""zaffre tune, on made-up positions whose true values are known, and on real games."""

import math
import random
import re
import subprocess

import chess
import chess.pgn
import pytest

TRUE_VALUES = {chess.PAWN: 100, chess.KNIGHT: 200, chess.ROOK: 650}
QUIET = "4k3/pppp4/8/8/8/8/PPPPP3/4K3 w - -"
GAME = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O"


@pytest.fixture
def fit(run_json):
    return lambda *arguments: run_json("tune", "regression", *arguments)


@pytest.fixture(scope="module")
def made_up(tmp_path_factory):
    """The start position less some men, labelled by TRUE_VALUES."""
    generator = random.Random(1)
    lines = []
    for _ in range(3000):
        board = chess.Board()
        board.castling_rights = 0
        board.turn = generator.random() < 0.5
        lead = 0
        for square, piece in board.piece_map().items():
            sheltering = piece.piece_type == chess.PAWN and chess.square_file(square) in (0, 3, 7)
            if piece.piece_type in TRUE_VALUES and not sheltering and generator.random() < 0.2:
                board.remove_piece_at(square)
                lead -= TRUE_VALUES[piece.piece_type] * (1 if piece.color else -1)
        lines.append(f"{board.fen()} [{1 / (1 + math.exp(-lead / 400)):.4f}]\n")
    path = tmp_path_factory.mktemp("labels") / "made-up.epd"
    path.write_text("".join(lines))
    return path


def test_it_recovers_the_values_behind_the_labels(run_json, fit, made_up, tmp_path):
    out = tmp_path / "out.weights"
    report = fit(made_up, "-o", out, "--scale", 400, "--regularisation", 0.01, "--epochs", 8)
    assert report["held_out_error"] < report["start_held_out_error"] / 10
    assert report["chip_held_out_error"] < report["chip_start_held_out_error"] / 10
    for square, value in [(chess.B8, 200), (chess.A8, 650)]:
        board = chess.Board()
        board.castling_rights = 0
        board.remove_piece_at(square)
        values = run_json("eval", "--fen", board.fen(), "--weights", out)
        assert values["total_cp"] == pytest.approx(value, abs=40)
        assert values["chip_cp"] == pytest.approx(value, abs=40)


def test_regularisation_holds_the_weights_at_their_start(fit, made_up, tmp_path):
    report = fit(made_up, "-o", tmp_path / "w", "--regularisation", 1000000, "--epochs", 4)
    assert report["held_out_error"] == pytest.approx(report["start_held_out_error"], rel=0.05)


def test_a_killed_run_resumes_to_the_same_weights(run, fit, zaffre, made_up, tmp_path):
    whole, resumed = tmp_path / "whole", tmp_path / "resumed"
    checkpoint = tmp_path / "resumed.checkpoint"
    options = [str(made_up), "--epochs", "25"]
    fit(*options, "-o", whole)
    command = [zaffre, "tune", "regression", *options, "-o", resumed]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "epoch" in line)
        process.kill()
    saved = checkpoint.read_text()

    for contents, extra, cause in [
        (saved, ["--seed", "2"], "other games or options"),
        (saved[: len(saved) // 2], [], "damaged"),
        (saved.replace("checkpoint 1", "checkpoint 2"), [], "newer"),
    ]:
        checkpoint.write_text(contents)
        done = run("tune", "regression", *options, *extra, "-o", str(resumed))
        assert done.returncode == 2
        assert cause in done.stderr
        assert checkpoint.read_text() == contents

    checkpoint.write_text(saved)
    assert fit(*options, "-o", resumed)["resumed"]
    assert resumed.read_text() == whole.read_text()
    assert not checkpoint.exists()


@pytest.mark.parametrize(
    "label", ['c9 "1-0";', "C9 1-0", "[1.0]", "0 1 [1-0]", 'id "x"; c2 "1.000";', 'result "1-0";']
)
def test_each_form_of_label_means_the_same(fit, tmp_path, label):
    path = tmp_path / "one.EPD"
    path.write_bytes(f"# a win\r\n\r\n{QUIET} {label}\r\n".encode("utf-8-sig"))
    report = fit(path, "-o", tmp_path / "w", "--epochs", 0, "--held-out", 0)
    assert report["error"] == pytest.approx((1 - 1 / (1 + math.exp(-100 / 160))) ** 2, rel=1e-3)


def test_only_quiet_positions_are_fitted(fit, tmp_path):
    positions = [
        QUIET,
        "4k3/8/2p5/3p4/8/8/3R4/4K3 w - -",  # the only capture loses the rook
        "4k3/8/8/3p4/8/8/3R4/4K3 w - -",  # a pawn hangs
        "4k3/8/2p5/3n4/4P3/8/8/4K3 w - -",  # a pawn takes a knight
        "4k3/8/8/8/8/8/P3R3/4K3 b - -",  # check
        "4k3/P7/8/8/8/8/8/4K3 w - -",  # promotion
    ]
    path = tmp_path / "mixed.epd"
    path.write_text("".join(f"{position} [1]\n" for position in positions))
    assert fit(path, "-o", tmp_path / "w", "--epochs", 0, "--held-out", 0)["positions"] == 2


def test_duplicate_unfinished_and_illegal_games_are_left_out(fit, tmp_path):
    first, second = tmp_path / "a.pgn", tmp_path / "b.pgn"
    first.write_text(f'[White "A"]\n\n{GAME} 1-0\n\n[White "B"]\n\n{GAME} 9. h3 *\n')
    second.write_text(f'[White "a."]\n\n{GAME} 1-0\n\n[White "C"]\n\n1. e5 0-1\n')
    report = fit(first, second, "-o", tmp_path / "w", "--epochs", 1, "--held-out", 0)
    assert [report[key] for key in ("games", "duplicates", "unfinished", "skipped")] == [1] * 4
    assert report["positions"] == 4


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("a.epd", f"{QUIET}\n", "a.epd:1: no result"),
        ("a.epd", f"{QUIET} [35]\n", "no result"),
        ("a.pgn", "", "holds no game"),
        ("a.pgn", f"{GAME} *\n", "no quiet position"),
        ("a.pgn", f'[ZaffreSelfPlay "2"]\n\n{GAME} 1-0\n', "newer"),
    ],
)
def test_useless_input_is_refused_and_leaves_nothing(run, tmp_path, name, contents, cause):
    path = tmp_path / name
    path.write_text(contents)
    done = run("tune", "regression", str(path), "-o", str(tmp_path / "w"))
    assert done.returncode == 2
    assert cause in done.stderr
    assert list(tmp_path.iterdir()) == [path]


def test_games_are_never_overwritten(run, made_up, tmp_path):
    games = tmp_path / "mine.pgn"
    games.write_text(f"{GAME} 1-0\n")
    for method in (["regression", str(made_up)], ["selfplay", "--games", "2"]):
        assert run("tune", *method, "-o", str(games)).returncode == 2
        assert games.read_text() == f"{GAME} 1-0\n"


@pytest.mark.lengthy
def test_grandmaster_games_lower_the_held_out_error(fit, data, tmp_path):
    games = data / "games" / "kasparov.pgn"
    report = fit(games, "-o", tmp_path / "w", "--epochs", 3, "--thin", 3, "--held-out", 0.2)
    assert report["held_out_error"] < report["start_held_out_error"] * 0.95
    assert report["chip_held_out_error"] < report["chip_start_held_out_error"]


def read_games(path):
    with path.open() as stream:
        return list(iter(lambda: chess.pgn.read_game(stream), None))


def test_selfplay_is_legal_and_goes_on_after_a_cut(run_json, tmp_path):
    whole, cut = tmp_path / "whole.pgn", tmp_path / "cut.pgn"
    options = ["tune", "selfplay", "--games", 6, "--nodes", 200]
    assert run_json(*options, "--threads", 2, "-o", whole)["games"] == 6
    games = read_games(whole)
    assert len({str(game.mainline_moves()) for game in games}) == 6
    for game in games:
        assert not game.errors
        last_score = int(re.findall(r"{ (.*?) }", str(game))[-1])
        if game.headers["Result"] != "1/2-1/2":
            assert (last_score > 0) == (game.headers["Result"] == "1-0")

    run_json(*options, "--games", 3, "-o", cut)
    cut.write_bytes(cut.read_bytes()[:-40])
    run_json(*options, "-o", cut)
    assert sorted(map(str, read_games(cut))) == sorted(map(str, games))


def test_rounds_need_no_files_and_keep_their_games(fit, tmp_path):
    out = tmp_path / "w"
    report = fit("-o", out, "--rounds", 2, "--games", 4, "--nodes", 200, "--epochs", 1)
    saved = sorted(tmp_path.glob("w.selfplay-*.pgn"))
    assert [len(read_games(path)) for path in saved] == [4, 4]
    again = fit(*saved, "-o", out, "--epochs", 0)
    assert again["positions"] == report["positions"] > 0

"""`zaffre tune wdl` finds the model that made its games."""

import math
import random

import pytest

# The most material that counts, and little.
STARTS = {78: ("", "e4"), 2: ('[FEN "4k3/4p3/8/8/8/8/4P3/4K3 b - - 0 1"]\n', "e5")}


def game(material, score_cp, result, tags=""):
    fen, move = STARTS[material]
    return f'[Event "?"]\n{tags}{fen}\n{move} {{{score_cp / 100:+.2f}/9 0.1s}} {result}\n\n'


def test_a_known_model_is_found_again(run_json, tmp_path):
    lots = random.Random(3)
    text = game(78, 0, "*") + game(78, 900, "0-1", '[Termination "time forfeit"]\n')
    for _ in range(8000):
        material, score = lots.choice(list(STARTS)), lots.randint(-400, 400)
        even, spread = 220 - 100 * material / 78, 50 + 40 * material / 78
        win, loss = (1 / (1 + math.exp((even - lead) / spread)) for lead in (score, -score))
        results = ["1-0", "0-1"] if material == 78 else ["0-1", "1-0"]
        (result,) = lots.choices([*results, "1/2-1/2"], [win, loss, 1 - win - loss])
        text += game(material, score, result)
    (tmp_path / "games.pgn").write_text(text)
    fitted = run_json("tune", "wdl", tmp_path / "games.pgn")
    assert (fitted["positions"], fitted["skipped"]) == (8000, 2)
    assert fitted["even_cp"] == pytest.approx([220, 120], abs=10)
    assert fitted["spread_cp"] == pytest.approx([50, 90], abs=8)


def test_it_reads_what_match_writes(run, run_json, tmp_path):
    games = tmp_path / "games.pgn"
    run_json("match", "--games", 2, "--nodes", 200, "--pgn", games)
    with games.open("a") as file:
        file.write(game(78, 0, "1/2-1/2") + game(78, 300, "1-0"))
    assert run_json("tune", "wdl", games)["positions"] > 20
    done = run("tune", "wdl", games, "--player", "Nobody")
    assert done.returncode == 2 and "Nobody" in done.stderr


@pytest.mark.parametrize(
    ("text", "cause"), [("1. e4 {book} e5 {1/2} 1-0", "scores"), (game(78, 50, "1-0"), "draws")]
)
def test_games_that_cannot_teach_are_refused(run, text, cause):
    done = run("tune", "wdl", "-", input=text)
    assert done.returncode == 2 and cause in done.stderr

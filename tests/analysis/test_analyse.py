"""`zaffre analyse`, read back by python-chess."""

import io
import json
import subprocess
import time

import chess
import chess.pgn
import pytest

# The hand-written terms, so that a new network changes no expected move.
STEADY = ("--set", "UseNetwork=false")
QUICK = ("--depth", 2, "--hash", 1)
SCHOLAR = '[White "A"]\n[Black "B"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n\n'
ANNOTATED = """[Event "Notes"]
[Annotator "Someone"]

{Before} 1. e4! {[%clk 0:05:00] Best

by test} {Again} (1. d4 {Or} d5 ({Also} 1... Nf6 $14 (1... f5)) 2. c4) (1. c4) 1... e5 ; to the end
2. Ba6?! {[%eval 0.10] Bold} 2... Nxa6 * {After}

"""
NAGS = {"inaccuracy": 6, "mistake": 2, "blunder": 4}


def games_in(text):
    stream = io.StringIO(text)
    games = list(iter(lambda: chess.pgn.read_game(stream), None))
    assert not any(game.errors for game in games)
    return games


def texts(comments):
    return {comment.strip() for comment in comments} - {""}


def assert_kept(original, reviewed):
    """All of `original` is in `reviewed`, in its place."""
    pairs = [(original, reviewed)]
    for old, new in pairs:
        assert old.move == new.move and old.nags <= new.nags and old.clock() == new.clock()
        assert texts(old.comments) <= texts(new.comments)
        assert not old.parent or texts(old.starting_comments) == texts(new.starting_comments)
        pairs += zip(old.variations, new.variations[: len(old.variations)], strict=True)


@pytest.fixture
def analyse(run_json, tmp_path):
    def review(text, *flags):
        (tmp_path / "in.pgn").write_bytes(text if isinstance(text, bytes) else text.encode())
        told = run_json("analyse", tmp_path / "in.pgn", "-o", tmp_path / "out.pgn", *STEADY, *flags)
        assert {path.name for path in tmp_path.iterdir()} == {"in.pgn", "out.pgn"}
        return told, (tmp_path / "out.pgn").read_text()

    return review


def test_a_blunder_gets_its_mark_reason_and_better_line(analyse):
    told, text = analyse(SCHOLAR, "--depth", 6)
    (game,) = games_in(text)
    nodes = list(game.mainline())
    assert (told["games"], told["skipped"]) == (1, 0)
    for node, move in zip(nodes, told["moves"], strict=True):
        assert (move["game"], move["ply"], move["move"]) == (1, node.ply(), node.uci())
        assert node.nags == ({NAGS[move["judgement"]]} if move["judgement"] else set())
        assert move["loss_cp"] >= 0 and sum(move["wdl"]) == 1000
        assert node.eval() is not None
    blunder = told["moves"][5]
    assert blunder["judgement"] == "blunder" and blunder["loss_cp"] > 900
    assert "It allows mate in 1." in nodes[5].comments[0] and nodes[5].eval().white().mate() == 1
    assert nodes[4].variations[1].uci() == blunder["best"] != blunder["move"]
    assert told["moves"][6]["best"] == "h5f7" and told["moves"][6]["wdl"] == [1000, 0, 0]
    assert float(game.headers["BlackAccuracy"]) < 50 < float(game.headers["WhiteAccuracy"])


@pytest.mark.parametrize(
    ("fen", "moves", "reason"),
    [
        (chess.STARTING_FEN, "Nf3 e5 Nd4", "It loses a knight"),
        ("r3k3/pp4pp/8/3N4/8/8/PP4PP/4K3 w - - 0 1", "Nc3", "It misses the win of a rook"),
        ("6k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 1", "h3", "It misses mate in 1."),
        ("7k/8/5K2/8/8/8/8/6Q1 w - - 0 1", "Qg6", "It allows stalemate."),
        ("8/8/8/4k3/7P/p7/2K5/8 w - - 0 1", "Kd2", "It lets a pawn promote."),
    ],
)
def test_the_reason_names_what_is_lost(analyse, fen, moves, reason):
    told, _ = analyse(f'[FEN "{fen}"]\n\n{moves} *', "--depth", 7)
    assert told["moves"][-1]["reason"].startswith(reason)


def test_comments_clocks_marks_and_variations_are_kept(analyse):
    _, text = analyse(ANNOTATED, *QUICK)
    (original,), (game,) = games_in(ANNOTATED.replace("{After}", "")), games_in(text)
    assert_kept(original, game)
    assert "to the end" in text and "After" in game.end().comments
    bold = list(game.mainline())[2]
    assert (
        bold.nags == {6} and "Blunder." in bold.comments[1] and bold.eval().white().score() < -100
    )
    assert game.headers["Annotator"] == "Someone"


def test_a_second_review_replaces_the_first(analyse):
    _, first = analyse(ANNOTATED + SCHOLAR, *QUICK)
    assert analyse(first, *QUICK)[1] == first


@pytest.mark.lengthy
def test_other_programs_files_lose_nothing(analyse, data):
    for path in sorted((data / "pgn-variants").glob("*.pgn")):
        if path.stat().st_size < 20_000:
            text = path.read_bytes().decode("utf-8-sig")
            _, reviewed = analyse(path.read_bytes(), "--depth", 1, "--hash", 1)
            originals = [game for game in games_in(text.replace("\r", "")) if game.variations]
            games = [game for game in games_in(reviewed) if game.variations]
            for original, game in zip(originals, games, strict=True):
                assert_kept(original, game)


def test_odd_games_are_reviewed_and_a_bad_one_is_skipped(analyse):
    fen = "1r2k3/8/8/8/8/8/8/1RK3R1 w GBb - 0 1"
    text = f'[Variant "fischerandom"]\n[FEN "{fen}"]\n\n1. O-O-O Rb2 *\n\n'
    text += '[Event "Bad"]\n\n1. e5 *\n\n[Event "Empty"]\n\n*\n\n1. e4 -- 2. d4 *\n'
    told, reviewed = analyse(text, *QUICK, "--book", "default")
    assert (told["games"], told["skipped"]) == (3, 1)
    assert [(move["game"], move["move"]) for move in told["moves"]] == [
        (1, "c1b1"),
        (1, "b8b2"),
        (4, "e2e4"),
        (4, "0000"),
        (4, "d2d4"),
    ]
    assert games_in(reviewed)[0].board() == chess.Board(fen, chess960=True)
    assert told["reviews"][1]["white"]["accuracy"] is None


def test_a_killed_review_goes_on(zaffre, run, analyse, tmp_path):
    games = SCHOLAR + ANNOTATED + SCHOLAR
    _, whole = analyse(games, *QUICK)
    out, journal = tmp_path / "out.pgn", tmp_path / "out.pgn.journal"
    out.write_text("older")
    command = [zaffre, "analyse", "-", "-o", out, *STEADY, *map(str, QUICK)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        # The input stays open, so the review waits for its end.
        process.stdin.write(games.encode() + b"\n" * (2 << 20))
        process.stdin.flush()
        while not journal.exists() or journal.read_text().count("\n") < 3:
            assert process.poll() is None
            time.sleep(0.01)
        assert "in use" in run("analyse", tmp_path / "in.pgn", "-o", out).stderr
        process.kill()
    assert out.read_text() == "older"
    kept = journal.read_bytes()
    for text, limits in [(games, ("--depth", 3)), (ANNOTATED, QUICK)]:
        done = run("analyse", "-", "-o", out, *limits, input=text)
        assert done.returncode == 2 and "out.pgn.journal" in done.stderr
        assert journal.read_bytes() == kept
    told, resumed = analyse(games, *QUICK)
    assert resumed == whole and told["resumed_positions"] == 8 + 5


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("in.pgn", "-o OUT.pgn"),
        ("in.pgn -o ./in.pgn", "is being read"),
        ("in.pgn -o out --html out", "same file"),
        ("in.pgn -o none/out.pgn", "cannot write"),
        ("absent.pgn -o out.pgn", "absent.pgn"),
        ("/dev/null -o out.pgn", "no game"),
    ],
)
def test_bad_input_is_refused_and_leaves_nothing(run, tmp_path, words, cause):
    (tmp_path / "in.pgn").write_text(SCHOLAR)
    done = run("analyse", *words.split(), cwd=tmp_path)
    assert done.returncode == 2 and cause in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == [SCHOLAR]


def test_a_full_disk_is_reported(run):
    done = run("analyse", "-", "-o", "/dev/full", *QUICK, input=SCHOLAR)
    assert done.returncode == 1 and "No space" in done.stderr


def test_json_alone_needs_no_file(run):
    done = run("analyse", "-", "--json", *QUICK, input=SCHOLAR)
    assert json.loads(done.stdout.splitlines()[-1])["reviews"][0]["black"]["blunders"] == 1

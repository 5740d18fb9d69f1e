"""zaffre eval: single terms against python-chess, and weights files as people save them."""

import random

import chess
import pytest

ITALIAN = "r1bqk2r/pppp1ppp/2n2n2/2b1p3/2B1P3/5N2/PPPP1PPP/R1BQK2R w KQkq - 0 5"
MATERIAL = "zaffre-weights 1\nhost.material\n100,100 300,300 300,300 500,500 900,900\nend\n"


def random_boards(count):
    generator = random.Random(1)
    boards = []
    while len(boards) < count:
        board = chess.Board()
        for _ in range(generator.randrange(20, 140)):
            if not board.is_game_over():
                board.push(generator.choice(list(board.legal_moves)))
        boards.append(board)
    return boards


def pawns_near(board, owner, square, files, ahead_for=None):
    """The pawns of `owner` on those files from `square`, or only those in front of it."""
    found = []
    for other in board.pieces(chess.PAWN, owner):
        gain = chess.square_rank(other) - chess.square_rank(square)
        in_front = ahead_for is None or (gain > 0 if ahead_for else gain < 0)
        if in_front and chess.square_file(other) - chess.square_file(square) in files:
            found.append(other)
    return found


def doubled(board, us):
    return sum(bool(pawns_near(board, us, s, [0], us)) for s in board.pieces(chess.PAWN, us))


def isolated(board, us):
    return sum(not pawns_near(board, us, s, [-1, 1]) for s in board.pieces(chess.PAWN, us))


def passed(board, us):
    return sum(
        not pawns_near(board, not us, s, [-1, 0, 1], us) and not pawns_near(board, us, s, [0], us)
        for s in board.pieces(chess.PAWN, us)
    )


def chained(board, us):
    pawns = board.pieces(chess.PAWN, us)
    return sum(len(board.attackers(us, square) & pawns) for square in pawns)


def rooks_on_open_files(board, us):
    return sum(
        not any(pawns_near(board, owner, square, [0]) for owner in chess.COLORS)
        for square in board.pieces(chess.ROOK, us)
    )


def pinned(board, us):
    return sum(
        board.is_pinned(us, square)
        for square in chess.SquareSet(board.occupied_co[us] & ~board.kings)
    )


@pytest.mark.parametrize(
    ("group", "values", "term", "count"),
    [
        ("doubled", [1] * 8, "pawns", doubled),
        ("isolated", [1] * 8, "pawns", isolated),
        ("chained", [1] * 16, "pawns", chained),
        ("passed", [1] * 8, "passed_pawns", passed),
        ("rook_file", [1] * 4 + [0] * 8, "open_files", rooks_on_open_files),
        ("pinned", [1] * 5, "threats", pinned),
    ],
)
@pytest.mark.lengthy
def test_a_term_counts_what_python_chess_does(run_json, tmp_path, group, values, term, count):
    path = tmp_path / "one.weights"
    pairs = " ".join(f"{value},{value}" for value in values)
    path.write_text(f"zaffre-weights 1\nhost.{group} {pairs}\nend\n")
    seen = set()
    for board in random_boards(30):
        expected = count(board, board.turn) - count(board, not board.turn)
        report = run_json("eval", "--fen", board.fen(), "--weights", str(path))
        assert (report["terms"][term], report["total_cp"]) == (expected, expected), board.fen()
        seen.add(expected)
    assert len(seen) > 1


def test_the_report_adds_up_and_a_missing_knight_shows(run, run_json):
    report = run_json("eval", "--fen", ITALIAN)
    assert sum(report["terms"].values()) == report["total_cp"]
    assert -600 < report["total_cp"] < -100
    assert -600 < report["chip_cp"] < -100
    assert report["weights"] >= 8000
    assert f"{report['total_cp']:+d}" in run("eval", "--fen", ITALIAN).stdout


@pytest.mark.parametrize(
    "contents",
    [
        MATERIAL.encode(),
        MATERIAL.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        MATERIAL.upper().replace(",", ",\t").encode("utf-16"),
        ("# mine\n" + MATERIAL.replace("material", "material # pawn first")).rstrip().encode(),
    ],
)
def test_a_file_with_fewer_groups_leaves_the_other_terms_off(run_json, tmp_path, contents):
    path = tmp_path / "old.weights"
    path.write_bytes(contents)
    report = run_json("eval", "--fen", ITALIAN, "--weights", str(path))
    assert {name: cp for name, cp in report["terms"].items() if cp} == {"material": -300}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("weights 1", "weights 3", "newer"),
        ("zaffre-weights 1", "[Event]", "not a weights file"),
        ("host.material", "host.materiel", "bad.weights:2: no group is called 'host.materiel'"),
        ("900,900", "900", "has 9 numbers, but needs 10"),
        ("900,900", "900,900 1", "more than its 10"),
        ("900,900", "900,10001", "not between"),
        ("900,900", "900,9.5", "not a whole number"),
        ("end", "host.material", "twice"),
        ("end", "", "cut short"),
        ("end", "end end", "after 'end'"),
        ("host.material", "", "before any group"),
        (MATERIAL, "", "empty"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(run, tmp_path, old, new, cause):
    path = tmp_path / "bad.weights"
    path.write_text(MATERIAL.replace(old, new))
    done = run("eval", "--weights", str(path))
    assert done.returncode == 2
    assert cause in done.stderr

"""Round robins and gauntlets, counted again from their PGN."""

import collections
import itertools

import pytest
from match_support import attempt, is_running, mock, play, read_games

RULES = ("--nodes", 30, "--option", "Hash=1", "--resign", "300,1", "--max-moves", 20)
POINTS = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}


def points_by_pairing(games):
    points = collections.defaultdict(list)
    for game in games:
        white, black, result = (game.headers[tag] for tag in ("White", "Black", "Result"))
        points[white, black].append(POINTS[result])
        points[black, white].append(1 - POINTS[result])
    return points


@pytest.mark.parametrize(("kind", "pairings"), [("round-robin", 6), ("gauntlet", 3)])
def test_the_cross_table_agrees_with_the_games(zaffre, tmp_path, kind, pairings):
    pgn, journal = tmp_path / "games.pgn", tmp_path / "journal"
    more = ("--name1", "Twin", "--name2", "Twin", "--name3", "Ä <b>", "--nodes4", 1000)
    files = ("--pgn", pgn, "--journal", journal, "--concurrency", 2)
    event = (zaffre, zaffre, zaffre, *more, f"--{kind}", *RULES, *files)
    assert play(*event, "--games", 2)["games"] == 2 * pairings
    report = play(*event, "--games", 4)
    assert (report["resumed_games"], report["games"]) == (2 * pairings, 4 * pairings)
    assert report["format"] == kind.replace("-", "_")

    names = [engine["name"] for engine in report["engines"]]
    assert names[:3] == ["Twin (1)", "Twin (2)", "Ä <b>"]
    games = read_games(pgn)
    openings = collections.defaultdict(list)
    for game in games:
        seats = game.headers["White"], game.headers["Black"]
        openings[seats].append(list(game.mainline_moves())[:8])
    assert set(openings) == {
        seats
        for seats in itertools.permutations(names, 2)
        if kind == "round-robin" or names[0] in seats
    }
    first, second = openings[names[0], names[1]]
    assert first != second
    assert all(played == [first, second] for played in openings.values())

    points = points_by_pairing(games)
    shares = []
    for name, engine, row in zip(names, report["engines"], report["cross_table"], strict=True):
        own = [points[name, other] for other in names]
        assert [cell and cell["points"] for cell in row] == [sum(p) if p else None for p in own]
        assert (engine["points"], engine["games"]) == (sum(map(sum, own)), sum(map(len, own)))
        assert sum(engine["pentanomial"]) == engine["games"] / 2
        shares.append(engine["points"] / engine["games"])
    places = [1 + sum(other > share for other in shares) for share in shares]
    assert [engine["place"] for engine in report["engines"]] == places
    assert len(set(places)) > 1

    rows = attempt(*event, "--games", 4).stdout.splitlines()[3:7]
    ranked = sorted(report["engines"], key=lambda engine: engine["place"])
    for row, engine in zip(rows, ranked, strict=True):
        assert row.endswith(engine["name"])
        assert row.split()[:2] == [str(engine["place"]), f"{engine['points']:.1f}"]


def test_a_fault_is_charged_to_its_engine(zaffre, tmp_path):
    pids = tmp_path / "pids"
    third = ("--engine3", mock("--fault", "a1a1", "--pids", pids), "--name3", "Rogue")
    report = play(zaffre, mock(), mock(), *third, "--games", 2, "--max-moves", 1)
    assert [engine["illegal_moves"] for engine in report["engines"]] == [0, 0, 4]
    assert [engine["place"] for engine in report["engines"]] == [1, 1, 3]
    assert not any(map(is_running, pids.read_text().split()))


def test_a_journal_is_for_one_schedule(zaffre, tmp_path):
    flags = ("--engine3", mock(), "--games", 2, "--max-moves", 1, "--journal", tmp_path / "journal")
    play(zaffre, mock(), mock(), *flags, "--gauntlet")
    done = attempt(zaffre, mock(), mock(), *flags)
    assert done.returncode == 2
    assert "<gauntlet 3> where this one has <round-robin 3>" in done.stderr


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--name4", "D"], "no engine 3"),
        (["--name17", "Q"], "unknown option --name17"),
        (["--name3", "C", "--games", 3], "must be even"),
        (["--name3", "C", "--games", 400000], "limit of 1000000"),
        (["--name3", "C", "--sprt", "0,5"], "two engines"),
        (["--name3", "C", "--gauntlet", "--round-robin"], "not both"),
        (["--nodes3", 5], "give engine 1 one too"),
        (["--option3", "Hsah=1"], 'no option "Hsah"'),
    ],
)
def test_bad_input_names_its_cause(zaffre, flags, words):
    done = attempt(zaffre, mock(), mock(), *flags)
    assert done.returncode == 2
    assert words in done.stderr

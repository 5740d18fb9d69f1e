"""`tune label` and `tune network`. The files are read here as docs/network.md describes them."""

import itertools
import shlex
import shutil
import struct
import subprocess
import sys
import xml.etree.ElementTree as ET
import zlib

import chess
import pytest
from exhibition_support import wait_for

LABEL = ["tune", "label", "--nodes", 30]
SMALL = ["--width", 32, "--zones", 2, "--batch", 256, "--rate", 0.01]
VALUES = [100, 300, 300, 500, 900, 0]
# It counts material after each move, and so its scores can be checked.
TEACHER = f"""
import sys, chess
for words in map(str.split, sys.stdin):
    if words == ["uci"]:
        print("id name Counter\\nuciok")
    elif words == ["isready"]:
        print("readyok")
    elif words[0] == "position":
        board = chess.Board(" ".join(words[2:]))
    elif words[0] == "go":
        for number, move in enumerate(words[4:], 1):
            board.push_uci(move)
            lead = sum({VALUES}[man.piece_type - 1] * (-1 if man.color == board.turn else 1)
                       for man in board.piece_map().values())
            board.pop()
            if "mute" not in sys.argv:
                print(f"info depth 1 multipv {{number}} score cp {{lead}} pv {{move}}")
        print("bestmove", words[4])
    sys.stdout.flush()
"""


def teacher(*arguments):
    return ["--teacher", shlex.join([sys.executable, "-c", TEACHER, *arguments])]


def families(block):
    data = iter(block)
    while head := bytes(itertools.islice(data, 8)):
        squares = list(chess.SquareSet(int.from_bytes(head, "little")))
        packed = itertools.islice(data, (len(squares) + 1) // 2)
        men = [half for byte in packed for half in (byte & 15, byte >> 4)]
        for _ in range(next(data)):
            score, flags = struct.unpack("<hB", bytes(itertools.islice(data, 3)))
            placed = dict(zip(squares, men, strict=False))
            placed.update((next(data), next(data)) for _ in range(flags & 15))
            board = chess.Board(None)
            board.turn = not flags >> 4
            for square, man in placed.items():
                if man < 12:
                    board.set_piece_at(square, chess.Piece(man // 2 + 1, man % 2 == 0))
            yield board, score


def read_labels(path):
    data, at = path.read_bytes(), 112
    assert data.startswith(b"zaffre-labels\n\1\0")
    while at < len(data):
        length, count, checksum = struct.unpack_from("<III", data, at)
        block = data[at + 12 : (at := at + 12 + length)]
        assert zlib.crc32(block, count) == checksum
        yield from families(block)


@pytest.fixture(scope="module")
def labels(run_json, tmp_path_factory):
    """A small first block, which is held out, and then more."""
    folder = tmp_path_factory.mktemp("labels")
    run_json(*LABEL, "-o", folder, "--positions", 1500)
    assert run_json(*LABEL, "-o", folder, "--positions", 12000)["positions"] >= 12000
    return folder


def test_each_label_is_the_teachers_score_of_a_quiet_position(run_json, tmp_path):
    made = run_json(*LABEL, "-o", tmp_path, "--positions", 600, "--ranks", 2, *teacher())
    by_rank = [list(read_labels(path)) for path in sorted(tmp_path.iterdir())]
    assert made["teacher"] == "Counter at depth 1" and len(by_rank) == 2
    assert sum(map(len, by_rank)) == made["positions"] >= 600 and by_rank[0] != by_rank[1]
    for board, score in itertools.chain(*by_rank):
        assert board.is_valid() and not board.is_check()
        men = board.piece_map().values()
        assert score == sum(
            VALUES[man.piece_type - 1] * (1 if man.color == board.turn else -1) for man in men
        )


def test_a_cut_file_goes_on_with_new_games(run, run_json, tmp_path):
    for positions in (200, 400):
        run_json(*LABEL, "-o", tmp_path, "--positions", positions)
    (path,) = tmp_path.iterdir()
    before = list(read_labels(path))
    path.write_bytes(path.read_bytes()[:-7])
    assert run_json(*LABEL, "-o", tmp_path, "--positions", 600)["positions"] >= 600
    after = list(read_labels(path))
    assert after[:400] == before[:400]
    assert len({board.fen() for board, _ in after}) > 0.8 * len(after)
    done = run(*LABEL, "-o", tmp_path, "--positions", 900, *teacher())
    assert done.returncode == 2 and "not by Counter" in done.stderr
    assert list(read_labels(path)) == after


@pytest.mark.parametrize(
    "flags, cause",
    [
        (["--teacher", "no-such-engine"], "no-such-engine"),
        (["--teacher-option", "Wisdom=9"], 'no option for "Wisdom=9"'),
        ([*teacher("mute"), "--lines", 1], "prints no line with a score"),
    ],
    ids=["missing", "option", "mute"],
)
def test_a_useless_teacher_is_refused(run, tmp_path, flags, cause):
    done = run(*LABEL, "-o", tmp_path, *flags)
    assert done.returncode == 2 and cause in done.stderr


@pytest.mark.parametrize("bits", [8, 16])
def test_a_network_learns_and_plays(run_json, labels, tmp_path, bits):
    output, plot = tmp_path / "my.network", tmp_path / "errors.svg"
    train = ["tune", "network", labels, "-o", output, *SMALL, "--weight-bits", bits]
    untrained = run_json(*train, "--epochs", 1, "--rate", 0)
    trained = run_json(*train, "--epochs", 8, "--threads", 2, "--plot", plot)
    assert trained["training_error"] < 0.4 * untrained["training_error"]
    assert trained["held_out_error"] > 1.5 * trained["training_error"], (
        "so few are learned by heart"
    )
    assert sorted(tmp_path.iterdir()) == [plot, output]
    assert "held out" in "".join(ET.parse(plot).getroot().itertext())

    data = output.read_bytes()
    assert data.startswith(b"zaffre-network\n" + struct.pack("<HHBB", 1, 32, bits, 2) + b"Zaffre ")
    assert len(data) == trained["bytes"] == 213 + (2 * 768 + 1) * 32 * bits // 8 + 16 * 32 + 36
    assert zlib.crc32(data[:-4]) == int.from_bytes(data[-4:], "little")
    search = ["search", "--depth", 5]
    assert run_json(*search, "--set", f"EvalFile={output}")["nodes"] != run_json(*search)["nodes"]


def test_a_killed_training_ends_with_the_same_network(zaffre, run, run_json, labels, tmp_path):
    def train(name, *flags):
        return ["tune", "network", labels, "-o", tmp_path / name, *SMALL, "--epochs", 25, *flags]

    checkpoint = tmp_path / "killed.checkpoint"
    command = [zaffre, *map(str, train("killed", "--checkpoint-seconds", 0))]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as first:
        try:
            wait_for(checkpoint.exists, "a checkpoint")
        finally:
            first.kill()
    other = run(*train("killed", "--seed", 2))
    assert other.returncode == 2 and "--seed 1, not with" in other.stderr
    assert run_json(*train("killed"))["resumed"] and not run_json(*train("whole"))["resumed"]
    assert (tmp_path / "killed").read_bytes() == (tmp_path / "whole").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["killed", "whole"]


def test_bad_labels_and_outputs_are_refused(run, labels, tmp_path):
    def refusal(source, output=tmp_path / "out", *flags):
        done = run("tune", "network", source, "-o", output, *SMALL, *flags)
        assert done.returncode == 2 and not (tmp_path / "out").exists()
        return done.stderr

    copy = shutil.copytree(labels, tmp_path / "copy")
    (path,) = copy.iterdir()
    whole = path.read_bytes()
    assert "something other than a network" in refusal(copy, path)
    assert path.read_bytes() == whole
    assert "multiple of 32" in refusal(copy, tmp_path / "out", "--width", 40)
    assert "No such file" in refusal(tmp_path / "absent")
    for data, cause in [
        (whole[:-9] + bytes([whole[-9] ^ 1]) + whole[-8:], "is damaged at byte"),
        (whole[:14] + b"\2" + whole[15:], "version 2"),
        (whole[:200], "too few"),
        (b"8/8/8/8/8/8/8/8 w - - | 0\n" * 9, "not a file of labels"),
    ]:
        path.write_bytes(data)
        assert cause in refusal(copy)

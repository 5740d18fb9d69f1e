"""The placer on made-up designs, against the rules of an ECP5's tiles as they are stated here."""

import random
import subprocess
import sys
from collections import Counter, defaultdict, namedtuple
from pathlib import Path

import pytest

pytestmark = pytest.mark.lengthy

LOOSE, RIGID, RAM, MULTIPLIER, FIXED = range(5)
SIDE = 20
Thing = namedtuple(
    "Thing", "kind luts control enable piece pieces x y", defaults=[0, 0, 0, 0, 1, 0, 0]
)
LUT = Thing(LOOSE, 1)


def site(x, y):
    if not (0 < x < SIDE - 1 and 0 < y < SIDE - 1):
        return FIXED
    return (
        {6: RAM, 13: MULTIPLIER}[y] if y in (6, 13) and x % 2 else FIXED if y in (6, 13) else LOOSE
    )


def describe(things, nets, path=()):
    """`path` is the objects along the one path that is timed."""
    words = [SIDE, SIDE, *(site(x, y) for y in range(SIDE) for x in range(SIDE))]
    words += [len(things), *(field for thing in things for field in thing)]
    words += [len(nets), sum(map(len, nets)), *(n for net in nets for n in (len(net), *net))]
    nodes = [0, *range(2, len(path)), 1]
    words += [max(len(path), 2), max(len(path) - 1, 0)]
    for i in range(len(path) - 1):
        words += [nodes[i], nodes[i + 1], path[i], path[i + 1], 200]
    return words


@pytest.fixture
def place(run_tool):
    def run(things, nets, path=()):
        done = run_tool("placer", [1, 30, 1000], describe(things, nets, path))
        assert done.returncode == 0, done.stderr
        return [tuple(map(int, line.split())) for line in done.stdout.splitlines()]

    return run


def length(nets, spots):
    axes = (axis for net in nets for axis in zip(*(spots[i] for i in net), strict=True))
    return sum(max(axis) - min(axis) for axis in axes)


def check_tile(things):
    if any(thing.kind != LOOSE for thing in things):
        assert len(things) == 1
    flops = [thing for thing in things if thing.control]
    assert sum(thing.luts for thing in things) <= 8
    assert len({flop.control for flop in flops}) <= 1
    assert sum((count + 1) // 2 for count in Counter(flop.enable for flop in flops).values()) <= 4


def test_a_crowded_design_is_placed_by_the_rules(place):
    chance = random.Random(1)
    things = [Thing(FIXED, x=0, y=y) for y in range(2, 18, 3)]
    things += [Thing(RIGID, piece=i, pieces=n) for n in (5, 4, 3, 3, 2, 1, 1) for i in range(n)]
    things += [Thing(RAM)] * 7 + [Thing(MULTIPLIER)] * 3
    for _ in range(600):
        things.append(
            Thing(LOOSE, chance.randint(0, 1), chance.randint(1, 3), chance.randint(1, 6))
        )
    things += [LUT] * 900
    nets = [sorted(chance.sample(range(len(things)), chance.randint(2, 4))) for _ in range(900)]
    spots = place(things, nets)

    tiles = defaultdict(list)
    for index, (thing, (x, y)) in enumerate(zip(things, spots, strict=True)):
        tiles[x, y].append(thing)
        assert site(x, y) == (LOOSE if thing.kind == RIGID else thing.kind)
        assert thing.kind != FIXED or (x, y) == (thing.x, thing.y)
        assert thing.piece == 0 or spots[index - 1] == (x - 1, y)
    for held in tiles.values():
        check_tile(held)


def test_a_mesh_is_laid_out_as_one_and_a_slow_path_is_drawn_together(place):
    mesh = [[i, i + 1] for i in range(900) if i % 30 < 29] + [[i, i + 30] for i in range(870)]
    path = random.Random(3).sample(range(900), 12)
    steps = [sorted(path[i : i + 2]) for i in range(11)]
    untimed, timed = (place([LUT] * 900, mesh + steps, given) for given in ((), path))
    # The best layouts cut about a third of the nets, and in a random one each is 12 tiles long.
    assert length(mesh, untimed) < len(mesh)
    assert length(steps, timed) < length(steps, untimed) / 2


def test_what_does_not_fit_or_is_cut_short_is_refused(run_tool):
    design = describe([Thing(RAM)] * 10 + [LUT], [[0, 10]])
    for words, said in [(design, "does not fit"), (design[:-3], "cut short")]:
        done = run_tool("placer", [1, 5, 1000], words)
        assert (done.returncode, done.stdout) == (1, "") and said in done.stderr


def test_an_unknown_part_is_named_before_any_work(tmp_path):
    root = Path(__file__).parents[2]
    described = (root / "bitstreams/ulx3s-85f/board.json").read_text()
    (tmp_path / "board.json").write_text(described.replace("LFE5U-85F", "LFE5U-99F"))
    unused = [f"--{name}={tmp_path / 'none'}" for name in ("placer", "router", "picorv32", "work")]
    command = [sys.executable, root / "rtl/flow/bitstream.py", tmp_path, *unused]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stderr.startswith("The part LFE5U-99F is unknown") and done.returncode == 1
    assert not (tmp_path / "none").exists()

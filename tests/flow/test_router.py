"""The router on a made-up FPGA. Its answer is checked against that FPGA's list of switches."""

import random
import re

import pytest
from small_chip import PINS, SmallChip

SWAP_NONE, SWAP_IN_PAIRS, SWAP_ANY = range(3)
ALLOWED = {SWAP_NONE: list(PINS), SWAP_IN_PAIRS: ["AB", "CD"], SWAP_ANY: [PINS]}


@pytest.fixture
def route(run_tool, tmp_path):
    """A net is its source's tile, and a list of sinks: (tile, pin, how far it may be swapped)."""

    def run(chip, nets):
        (tmp_path / "chip.bin").write_bytes(chip.database())
        count = sum(len(sinks) for _, sinks in nets)
        words = [len(nets), count]
        for source, sinks in nets:
            words += [*source, "LUT", "F", len(sinks)]
            words += [word for tile, pin, rule in sinks for word in (*tile, "LUT", pin, rule)]
        owners = [net for net, (_, sinks) in enumerate(nets) for _ in sinks]
        words += [2, count, *(n for sink, net in enumerate(owners) for n in (0, 1, net, sink, 200))]
        return run_tool("router", [tmp_path / "chip.bin", 6], words)

    return run


def read_tree(line):
    """From each wire to the one that feeds it, or None."""
    fields = line.split(";")
    feeders = {}
    for name, switch in zip(fields[::3], fields[1::3], strict=True):
        x, y, wire = re.fullmatch(r"X(\d+)/Y(\d+)/(\w+)", name).groups()
        feeder = None
        if switch:
            dx, dy, source = re.fullmatch(
                rf"X{x}/Y{y}/(-?\d)_(-?\d)_(\w+)->0_0_{wire}", switch
            ).groups()
            feeder = (int(x) + int(dx), int(y) + int(dy), source)
        assert (int(x), int(y), wire) not in feeders
        feeders[int(x), int(y), wire] = feeder
    return feeders


def check_routes(chip, nets, done):
    """Returns the trees."""
    assert done.returncode == 0, done.stderr
    trees = [read_tree(line) for line in done.stdout.splitlines()]
    used = [wire for tree in trees for wire in tree]
    assert len(used) == len(set(used))
    for (source, sinks), tree in zip(nets, trees, strict=True):
        needed = {(*source, "F_SLICE")}
        for tile, pin, rule in sinks:
            wire = (*tile, f"{pin}_SLICE")
            assert any({pin, tree[wire][2][-1]} <= set(group) for group in ALLOWED[rule])
            while wire not in needed:
                needed.add(wire)
                assert (tree[wire], wire) in chip.switches
                wire = tree[wire]
        assert needed == set(tree)
    return trees


def test_a_net_alone_takes_a_shortest_way(route):
    chip, nets = SmallChip(5, 1), [((0, 0), [((4, 3), "A", SWAP_ANY)])]
    (tree,) = check_routes(chip, nets, route(chip, nets))
    assert sum(name[1:3] == "01" for _, _, name in tree) == 7


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_nets_that_compete_end_on_wires_of_their_own(route, seed):
    chance = random.Random(seed)
    chip = SmallChip(5, 3)
    rules = {tile: chance.randrange(3) for tile in chip.tiles}
    pins = [(tile, pin, rules[tile]) for tile in chip.tiles for pin in chance.sample(PINS, 2)]
    chance.shuffle(pins)
    nets = [(tile, pins[2 * i : 2 * i + 2]) for i, tile in enumerate(chip.tiles)]
    done = route(chip, nets)
    trees = check_routes(chip, nets, done)
    assert not re.search(r"round +0, +0 wires", done.stderr)
    assert any(
        w[2][1:] == "_SLICE" and f and f[2][-1] != w[2][0] for t in trees for w, f in t.items()
    )


def test_more_nets_than_tracks_are_given_up(route):
    nets = [
        (tile, [((0, 0), pin, SWAP_ANY)])
        for tile, pin in [((1, 0), "A"), ((0, 1), "B"), ((1, 1), "C")]
    ]
    done = route(SmallChip(2, 1), nets)
    assert (done.returncode, done.stdout) == (
        1,
        "",
    ) and "wires overused: try another" in done.stderr


def test_an_unknown_port_is_named(route):
    done = route(SmallChip(2, 1), [((0, 0), [((1, 1), "Q", SWAP_ANY)])])
    assert done.returncode == 1 and "X1/Y1/LUT has no port Q" in done.stderr

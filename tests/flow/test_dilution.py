import copy
import itertools
import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "rtl/flow"))
from dilution import dilute

INPUTS = range(2, 8)


def value(cells, given, bit):
    """By the definitions of Lattice's cells."""
    if bit in given:
        return given[bit]
    (cell,) = (cell for cell in cells.values() if cell["connections"]["Z"] == [bit])
    pin = {p: value(cells, given, b) for p, (b,) in cell["connections"].items() if p != "Z"}
    if cell["type"] == "PFUMX":
        return pin["ALUT"] if pin["C0"] else pin["BLUT"]
    entry = pin["A"] + 2 * pin["B"] + 4 * pin["C"] + 8 * pin["D"]
    return int(cell["parameters"]["INIT"], 2) >> entry & 1


def test_a_diluted_netlist_computes_the_same():
    chance = random.Random(1)
    outputs = range(8, 30)
    cells = {
        f"lut{output}": {
            "type": "LUT4",
            "parameters": {"INIT": f"{chance.getrandbits(16):016b}"},
            "connections": {pin: [chance.choice([*INPUTS, "0"])] for pin in "ABCD"}
            | {"Z": [output]},
        }
        for output in outputs
    }
    module = {"cells": copy.deepcopy(cells), "netnames": {}}
    dilute(module)
    assert len(cells) < len(module["cells"]) < 3 * len(cells)
    for levels in itertools.product((0, 1), repeat=len(INPUTS)):
        given = dict(zip(INPUTS, levels, strict=True)) | {"0": 0}
        for bit in outputs:
            assert value(module["cells"], given, bit) == value(cells, given, bit)

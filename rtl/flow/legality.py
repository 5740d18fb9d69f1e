"""Checks a routed design against the ECP5's rules, which nextpnr applies only to its own choices.

It reads nothing but the design, and shares no code with our placer and router.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

Cell = dict[str, Any]
Tile = dict[str, Cell]  # by site, such as SLICEA.K0

SITE_PATTERNS = {
    "TRELLIS_COMB": r"SLICE[A-D]\.K[01]",
    "TRELLIS_FF": r"SLICE[A-D]\.FF[01]",
    "TRELLIS_RAMW": r"SLICEC\.RAMW",
    "DP16KD": r"EBR[0-3]",
    "MULT18X18D": r"MULT18_\d",
}
# The last step to a LUT: from one of its four pins, to one of its four inputs.
INTO_LUT = re.compile(r"(X\d+/Y\d+)/0_0_([A-D])(\d)->0_0_([A-D])\3_SLICE")


def setting(cell: Cell, name: str, default: str = "") -> str:
    return str(cell["parameters"].get(name, default)).strip()


def signal(cell: Cell, port: str) -> tuple[int, ...]:
    return tuple(cell["connections"].get(port, ()))


def mode(lut: Cell) -> str:
    return setting(lut, "MODE", "LOGIC")


def slice_faults(tile: Tile, letter: str) -> Iterator[str]:
    luts = [tile.get(f"SLICE{letter}.K{half}") for half in (0, 1)]
    flops = [tile.get(f"SLICE{letter}.FF{half}") for half in (0, 1)]
    modes = {mode(lut) for lut in luts if lut}
    if "CCU2" in modes and len(modes) > 1:
        yield "a carry chain shares a slice with other logic"
    if "DPRAM" in modes and letter not in "AB":
        yield "a LUT RAM is outside slices A and B"
    if f"SLICE{letter}.RAMW" in tile and modes - {"RAMW_BLOCK"}:
        yield "a LUT RAM's write port shares its slice with logic"
    enables = {
        (signal(flop, "CE"), setting(flop, "CEMUX", "1"), setting(flop, "GSR", "ENABLED"))
        for flop in flops
        if flop
    }
    if len(enables) > 1:
        yield "a slice's flip-flops have different enables"
    for lut, flop in zip(luts, flops, strict=True):
        if flop and signal(flop, "DI") and not (lut and signal(flop, "DI") in outputs(lut)):
            yield "a flip-flop is not beside the LUT that feeds it directly"
        if flop and lut and signal(flop, "M") and signal(lut, "M"):
            yield "a flip-flop and a wide multiplexer both need the M pin"


def outputs(lut: Cell) -> tuple[tuple[int, ...], ...]:
    return signal(lut, "F"), signal(lut, "OFX")


def tile_faults(tile: Tile) -> Iterator[str]:
    for letter in "ABCD":
        yield from slice_faults(tile, letter)
    flops = [cell for cell in tile.values() if cell["type"] == "TRELLIS_FF"]
    rams = [
        cell for cell in tile.values() if cell["type"] == "TRELLIS_COMB" and mode(cell) == "DPRAM"
    ]
    controls = {
        (signal(flop, "CLK"), signal(flop, "LSR"), setting(flop, "SRMODE") == "ASYNC")
        for flop in flops
    }
    if len(controls) > 1:
        yield "a tile's flip-flops have different clocks or resets"
    inversions = {
        tuple(setting(cell, name) == "INV" for name in names)
        for cells, names in ((flops, ("CLKMUX", "LSRMUX")), (rams, ("WCKMUX", "WREMUX")))
        for cell in cells
    }
    if len(inversions) > 1:
        yield "a tile's clocks or resets are not all inverted alike"


def swap_faults(tiles: dict[str, Tile], pip: str) -> Iterator[str]:
    step = INTO_LUT.fullmatch(pip)
    if not step or step[2] == step[4]:
        return
    letter = "ABCD"[int(step[3]) // 2]
    luts = [tiles[step[1]].get(f"SLICE{letter}.K{half}") for half in (0, 1)]
    modes = {mode(lut) for lut in luts if lut}
    is_within_pair = {step[2], step[4]} in ({"A", "B"}, {"C", "D"})
    if modes - {"LOGIC", "CCU2"} or ("CCU2" in modes and not is_within_pair):
        yield f"{pip}: these inputs of a LUT may not be swapped"


def faults(design: dict[str, Any]) -> list[str]:
    (module,) = design["modules"].values()
    found = []
    tiles: dict[str, Tile] = defaultdict(dict)
    for name, cell in module["cells"].items():
        place, _, site = cell["attributes"]["NEXTPNR_BEL"].rpartition("/")
        if site in tiles[place] or not re.fullmatch(SITE_PATTERNS.get(cell["type"], ".*"), site):
            found.append(f"{place}/{site}: this site is taken, or cannot hold {name}")
        tiles[place][site] = cell
    found += [f"{place}: {fault}" for place, tile in tiles.items() for fault in tile_faults(tile)]

    owners: dict[str, str] = {}
    lut_pins = 0
    for name, net in module["netnames"].items():
        route = net["attributes"].get("ROUTING", "").strip().split(";")
        for wire, pip in zip(route[::3], route[1::3], strict=False):
            if owners.setdefault(wire, name) != name:
                found.append(f"{wire}: both {owners[wire]} and {name} use this wire")
            lut_pins += bool(INTO_LUT.fullmatch(pip))
            found += swap_faults(tiles, pip)
    return found if lut_pins else [*found, "no route reaches a LUT, or nextpnr names them anew"]

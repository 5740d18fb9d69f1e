"""Turns a packed netlist into the placer's objects, and its answer into a site for each cell."""

import json
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from netlist import Netlist
from parts import Part

LOOSE, RIGID, RAM, MULTIPLIER, FIXED = range(5)  # as in placer/design.h
TILE_LUTS = 8
# A larger net, such as a stage's enable, spans the core wherever one of its pins goes.
NET_PINS_MAX = 300


@dataclass
class Thing:
    """One of the placer's objects. A flip-flop that takes a LUT's output directly goes with it."""

    kind: int
    cells: list[str]  # of a rigid one, in the order of their places
    piece: int = 0
    pieces: int = 1
    spot: tuple[int, int] = (0, 0)


def _lut_site(index: int, what: str) -> str:
    return f"SLICE{'ABCD'[index // 2]}.{what}{index % 2}"


class Placement:
    def __init__(self, netlist: Netlist, part: Part) -> None:
        self.netlist = netlist
        self.part = part
        self.partner = {
            netlist.driver[net]: cell
            for cell in netlist.cells
            if netlist.kind(cell) == "TRELLIS_FF" and (net := netlist.net(cell, "DI"))
        }
        self.things = self._rigid_things()
        taken = {cell for thing in self.things for cell in thing.cells} | {*self.partner.values()}
        kinds = {
            "DP16KD": RAM,
            "MULT18X18D": MULTIPLIER,
            "TRELLIS_COMB": LOOSE,
            "TRELLIS_FF": LOOSE,
        }
        for cell in netlist.cells:
            if cell not in taken:
                kind = kinds.get(netlist.kind(cell), FIXED)
                self.things.append(Thing(kind, [cell], spot=netlist.given_spot(cell) or (0, 0)))
        self.things.sort(
            key=lambda thing: 0 if thing.kind != LOOSE else 1 + (not self._flop(thing))
        )
        self.index = {cell: i for i, thing in enumerate(self.things) for cell in thing.cells}
        self.index |= {flop: self.index[lut] for lut, flop in self.partner.items()}

    def _rigid_things(self) -> list[Thing]:
        netlist = self.netlist
        things = []
        for cell in netlist.cells:
            if netlist.kind(cell) == "TRELLIS_RAMW":
                stem = cell.removesuffix("RAMW_SLICE")
                luts = [f"{stem}DPRAM_COMB{i}" for i in range(4)]
                things.append(
                    Thing(RIGID, [*luts, f"{stem}RAMW_BLOCK0", f"{stem}RAMW_BLOCK1", cell])
                )
            elif netlist.parameter(cell, "MODE") == "CCU2" and not netlist.net(cell, "FCI"):
                chain = [cell]
                while (carry := netlist.net(chain[-1], "FCO")) and netlist.sinks[carry]:
                    chain.append(netlist.sinks[carry][0][0])
                rows = [chain[i : i + TILE_LUTS] for i in range(0, len(chain), TILE_LUTS)]
                things += [Thing(RIGID, row, i, len(rows)) for i, row in enumerate(rows)]
        return things

    def _flop(self, thing: Thing) -> str | None:
        cell = thing.cells[0]
        return cell if self.netlist.kind(cell) == "TRELLIS_FF" else self.partner.get(cell)

    def _shared(self, flop: str, ports: tuple[str, ...], settings: tuple[str, ...]) -> str:
        nets = [self.netlist.net(flop, port) for port in ports]
        return str(nets + [self.netlist.parameter(flop, name) for name in settings])

    def _enable(self, flop: str) -> str:
        return self._shared(flop, ("CE",), ("CEMUX", "GSR"))

    def _describe_things(self) -> list[int]:
        numbers: dict[str, int] = defaultdict(lambda: len(numbers) + 1)
        words = [len(self.things)]
        for thing in self.things:
            control = enable = 0
            if thing.kind == LOOSE and (flop := self._flop(thing)):
                control = numbers[
                    self._shared(flop, ("CLK", "LSR"), ("CLKMUX", "LSRMUX", "SRMODE"))
                ]
                enable = numbers[self._enable(flop)]
            luts = thing.kind == LOOSE and self.netlist.kind(thing.cells[0]) == "TRELLIS_COMB"
            words += [thing.kind, luts, control, enable, thing.piece, thing.pieces, *thing.spot]
        return words

    def _describe_nets(self) -> list[int]:
        nets = []
        for net, sinks in self.netlist.sinks.items():
            if self.netlist.is_routed_by_place(net):
                cells = [self.netlist.driver[net], *(cell for cell, _ in sinks)]
                pins = sorted({self.index[cell] for cell in cells})
                if 1 < len(pins) <= NET_PINS_MAX:
                    nets.append(pins)
        return [len(nets), sum(map(len, nets)), *(n for pins in nets for n in (len(pins), *pins))]

    def describe(self, spare_picoseconds: dict[str, int]) -> str:
        """What placer/design.c reads."""
        part = self.part
        blocks = dict.fromkeys(part.rams(), RAM) | dict.fromkeys(part.multipliers(), MULTIPLIER)
        sites = [
            LOOSE if part.is_logic(x, y) else blocks.get((x, y), FIXED)
            for y in range(part.height)
            for x in range(part.width)
        ]
        words = [part.width, part.height, *sites, *self._describe_things(), *self._describe_nets()]
        words += self.netlist.describe_timing(
            spare_picoseconds, lambda driver, sink, _: (self.index[driver], self.index[sink])
        )
        return "\n".join(str(int(word)) for word in words)

    def _sites_in_tile(self, things: list[Thing]) -> dict[str, str]:
        """Flip-flops with the same enable share slices, and LUTs fill in round them."""
        by_enable = defaultdict(list)
        for thing in things:
            if flop := self._flop(thing):
                by_enable[self._enable(flop)].append((flop, thing.cells[0]))
        sites = {}
        index = 0
        for group in by_enable.values():
            for flop, cell in group:
                sites[cell] = _lut_site(index, "K")
                sites[flop] = _lut_site(index, "FF")
                index += 1
            index += index % 2
        # A flip-flop with no LUT of its own has a separate input, so any LUT may sit beside it.
        free = [site for i in range(TILE_LUTS) if (site := _lut_site(i, "K")) not in sites.values()]
        return sites | {thing.cells[0]: free.pop() for thing in things if not self._flop(thing)}

    def _rigid_sites(self, thing: Thing) -> dict[str, str]:
        sites = {}
        for index, cell in enumerate(thing.cells):
            is_writer = self.netlist.kind(cell) == "TRELLIS_RAMW"
            sites[cell] = "SLICEC.RAMW" if is_writer else _lut_site(index, "K")
            if cell in self.partner:
                sites[self.partner[cell]] = _lut_site(index, "FF")
        return sites

    def assign(self, answer: str) -> None:
        """Writes the placer's answer into the netlist."""
        tiles = defaultdict(list)
        for thing, line in zip(self.things, answer.splitlines(), strict=True):
            x, y = map(int, line.split())
            if thing.kind != FIXED:
                tiles[x, y].append(thing)
        blocks = self.part.rams() | self.part.multipliers()
        for (x, y), things in tiles.items():
            if things[0].kind == LOOSE:
                sites = self._sites_in_tile(things)
            elif things[0].kind == RIGID:
                sites = self._rigid_sites(things[0])
            else:
                sites = {things[0].cells[0]: blocks[x, y]}
            for cell, site in sites.items():
                self.netlist.cells[cell]["attributes"]["BEL"] = f"X{x}/Y{y}/{site}"
        for cell in self.netlist.cells.values():
            attributes = cell["attributes"]
            attributes.setdefault("NEXTPNR_BEL", attributes.pop("BEL", None))
            attributes["BEL_STRENGTH"] = f"{5:032b}"  # locked


def place(packed: Path, placed: Path, part: Part, placer: list[str], spare: dict[str, int]) -> None:
    placement = Placement(Netlist(packed), part)
    done = subprocess.run(
        placer, input=placement.describe(spare), stdout=subprocess.PIPE, text=True, check=True
    )
    placement.assign(done.stdout)
    placed.write_text(json.dumps(placement.netlist.document))

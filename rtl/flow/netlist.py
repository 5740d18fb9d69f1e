"""A design as nextpnr has packed it, and its timing graph."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any, NamedTuple

LAUNCH, CAPTURE = 0, 1
# Speed grade 6, in picoseconds.
CLOCK_TO_OUTPUT = {"TRELLIS_FF": 520, "DP16KD": 5800, "IOLOGIC": 700, "SIOLOGIC": 700}
SETUP = {"TRELLIS_FF": 100, "DP16KD": 400, "IOLOGIC": 500, "SIOLOGIC": 500}
LUT, INTO_CARRY, ALONG_CARRY, MULTIPLY = 240, 450, 40, 3900
CLOCK_PORTS = {"CLK", "CLKA", "CLKB", "WCK"}


class Arc(NamedTuple):
    """The wire of net `source` to a pin, and a way from there through its cell."""

    source: int
    target: int
    pin: tuple[str, str] | None  # the cell and port, unless the wire is a fixed one
    picoseconds: int


class Netlist:
    def __init__(self, path: Path) -> None:
        self.document = json.loads(path.read_text())
        (self.module,) = self.document["modules"].values()
        self.cells: dict[str, Any] = self.module["cells"]
        self.names = {
            bit: name for name, net in self.module["netnames"].items() for bit in net["bits"]
        }
        self.driver: dict[int, str] = {}
        self.sinks: dict[int, list[tuple[str, str]]] = defaultdict(list)
        for name in self.cells:
            for _, net in self.pins(name, "output"):
                self.driver[net] = name
            for port, net in self.pins(name, "input"):
                self.sinks[net].append((name, port))

    def kind(self, cell: str) -> str:
        return str(self.cells[cell]["type"])

    def parameter(self, cell: str, name: str) -> str:
        return str(self.cells[cell]["parameters"].get(name, "")).strip()

    def net(self, cell: str, port: str) -> int | None:
        nets = self.cells[cell]["connections"].get(port)
        return nets[0] if nets else None

    def pins(self, cell: str, direction: str) -> Iterator[tuple[str, int]]:
        directions = self.cells[cell]["port_directions"]
        for port, nets in self.cells[cell]["connections"].items():
            if nets and directions[port] == direction:
                yield port, nets[0]

    def given_spot(self, cell: str) -> tuple[int, int] | None:
        """For pads, PLLs and clock buffers, which packing places."""
        attributes = self.cells[cell]["attributes"]
        found = re.match(
            r"X(\d+)/Y(\d+)/", attributes.get("NEXTPNR_BEL", attributes.get("BEL", ""))
        )
        return (int(found[1]), int(found[2])) if found else None

    def is_routed_by_place(self, net: int) -> bool:
        """A global clock reaches every tile, and a constant is never late."""
        return net in self.driver and not re.match(r"\$(PACKER|glbnet)", self.names[net])

    def _ways_through(self, cell: str, port: str) -> Iterator[tuple[int, int]]:
        if self.kind(cell) == "MULT18X18D":
            yield from ((net, MULTIPLY) for _, net in self.pins(cell, "output"))
        elif self.kind(cell) == "TRELLIS_RAMW":
            yield from ((net, 0) for _, net in self.pins(cell, "output"))
        elif self.kind(cell) == "TRELLIS_COMB" and port in ("A", "B", "C", "D", "FCI"):
            is_carry = self.parameter(cell, "MODE") == "CCU2"
            for output, net in self.pins(cell, "output"):
                if (port, output) == ("FCI", "FCO"):
                    yield net, ALONG_CARRY
                else:
                    yield net, INTO_CARRY if is_carry else LUT

    def _clock_of(self, cell: str) -> str:
        clocks = (self.names[net] for port, net in self.pins(cell, "input") if port in CLOCK_PORTS)
        return next(clocks, "")

    def _timing_graph(self, spare_picoseconds: dict[str, int]) -> list[Arc]:
        """In order. Nodes are nets. A clock named with one of the keys has that much more time."""
        into: dict[int, list[Arc]] = defaultdict(list)
        for cell in self.cells:
            kind = self.kind(cell)
            if kind in CLOCK_TO_OUTPUT:
                for _, net in self.pins(cell, "output"):
                    into[net].append(Arc(LAUNCH, net, None, CLOCK_TO_OUTPUT[kind]))
            clock = self._clock_of(cell)
            spare = sum(time for name, time in spare_picoseconds.items() if name in clock)
            for port, net in self.pins(cell, "input"):
                if not self.is_routed_by_place(net):
                    continue
                is_fixed = port == "FCI" or (kind, port) == ("TRELLIS_FF", "DI")
                pin = None if is_fixed else (cell, port)
                for output, time in self._ways_through(cell, port):
                    into[output].append(Arc(net, output, pin, time))
                if kind in SETUP or port in ("WD", "WRE") or port.startswith("WAD"):
                    into[CAPTURE].append(Arc(net, CAPTURE, pin, SETUP.get(kind, LUT) - spare))
        order = TopologicalSorter({node: [a.source for a in arcs] for node, arcs in into.items()})
        return [arc for node in order.static_order() for arc in into.get(node, [])]

    def describe_timing(
        self,
        spare_picoseconds: dict[str, int],
        number_ends: Callable[[str, str, str], tuple[int, int] | None],
    ) -> list[int]:
        """What common/paths.c reads. `number_ends` is given a wire's driver, sink and port."""
        nodes: dict[int, int] = defaultdict(lambda: len(nodes), {LAUNCH: LAUNCH, CAPTURE: CAPTURE})
        arcs = self._timing_graph(spare_picoseconds)
        words = []
        for arc in arcs:
            ends = number_ends(self.driver[arc.source], *arc.pin) if arc.pin else None
            words += [nodes[arc.source], nodes[arc.target], *(ends or (-1, -1)), arc.picoseconds]
        return [len(nodes), len(arcs), *words]

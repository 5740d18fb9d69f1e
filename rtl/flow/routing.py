"""Gives a placed netlist's nets to the router, and writes its answer where nextpnr reads it."""

import json
import subprocess
from pathlib import Path

from netlist import Netlist

# Left to nextpnr: the clocks, and the ports that have only one wire to them.
CLOCK_PORTS = ("CLKI", "CLKFB")
DEDICATED_PORTS = ("FCI", "WD", "WAD", "PADDI", "IOLDO", "IOLTO")
PAD_WIRES = {"I": "PADDO", "O": "PADDI", "T": "PADDT"}
SWAP_NONE, SWAP_IN_PAIRS, SWAP_ANY = range(3)  # as in router/chip.h


def _pin(netlist: Netlist, cell: str, port: str) -> str:
    x, y, site = netlist.cells[cell]["attributes"]["NEXTPNR_BEL"].split("/")
    if netlist.kind(cell) == "TRELLIS_RAMW":
        port = f"{port[0]}{int(port[1]) + 4}"  # it borrows the pins of its slice's LUTs
    if netlist.kind(cell) == "TRELLIS_IO":
        port = PAD_WIRES[port]
    return f"{x[1:]} {y[1:]} {site} {port}"


def _swap_rule(netlist: Netlist, cell: str) -> int:
    rules = {"": SWAP_ANY, "LOGIC": SWAP_ANY, "CCU2": SWAP_IN_PAIRS}
    is_lut = netlist.kind(cell) == "TRELLIS_COMB"
    return rules.get(netlist.parameter(cell, "MODE"), SWAP_NONE) if is_lut else SWAP_NONE


def our_nets(netlist: Netlist) -> list[int]:
    return [
        net
        for net, sinks in netlist.sinks.items()
        if sinks
        and net in netlist.driver
        and netlist.kind(netlist.driver[net]) != "DCCA"
        and not any(port.startswith(CLOCK_PORTS + DEDICATED_PORTS) for _, port in sinks)
    ]


def describe(netlist: Netlist, nets: list[int], spare_picoseconds: dict[str, int]) -> str:
    """What router/main.c reads."""
    lines = []
    connections: dict[tuple[str, str], tuple[int, int]] = {}
    for number, net in enumerate(nets):
        driver = netlist.driver[net]
        output = next(port for port, driven in netlist.pins(driver, "output") if driven == net)
        lines.append(f"{_pin(netlist, driver, output)} {len(netlist.sinks[net])}")
        for cell, port in netlist.sinks[net]:
            connections[cell, port] = number, len(connections)
            lines.append(f"{_pin(netlist, cell, port)} {_swap_rule(netlist, cell)}")
    timing = netlist.describe_timing(spare_picoseconds, lambda _, *sink: connections.get(sink))
    return "\n".join([f"{len(nets)} {len(connections)}", *lines, *map(str, timing)])


def route(placed: Path, routed: Path, router: list[str], spare: dict[str, int]) -> None:
    netlist = Netlist(placed)
    nets = our_nets(netlist)
    design = describe(netlist, nets, spare)
    done = subprocess.run(router, input=design, stdout=subprocess.PIPE, text=True, check=True)
    for net, wires in zip(nets, done.stdout.splitlines(), strict=True):
        netlist.module["netnames"][netlist.names[net]]["attributes"]["ROUTING"] = wires
    routed.write_text(json.dumps(netlist.document))

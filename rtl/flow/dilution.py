"""Makes a netlist take more room with the same wires, so that nextpnr can route it.

Its placers fill each tile, whatever the wiring, and the core's 8x8 array then needs more wires than
its tiles have. So each LUT of four inputs becomes a whole slice: two LUTs of the first three, and
the slice's own multiplexer, which the fourth works.
"""

from itertools import count
from typing import Any


def dilute(module: dict[str, Any]) -> None:
    cells = module["cells"]
    bits = (bit for cell in cells.values() for pin in cell["connections"].values() for bit in pin)
    named = (bit for net in module["netnames"].values() for bit in net["bits"])
    fresh = count(1 + max(bit for bit in (*bits, *named) if isinstance(bit, int)))
    for name, lut in list(cells.items()):
        pins = lut["connections"]
        if lut["type"] != "LUT4" or any(isinstance(pins[pin][0], str) for pin in "ABCD"):
            continue
        table = lut["parameters"]["INIT"]  # from its last entry to its first
        halves = {"ALUT": table[:8], "BLUT": table[8:]}  # for a select of 1, and of 0
        outputs = {port: [next(fresh)] for port in halves}
        for port, half in halves.items():
            cells[f"{name}_{port}"] = lut | {
                "parameters": {"INIT": 2 * half},
                "connections": pins | {"D": ["0"], "Z": outputs[port]},
            }
        cells[name] = lut | {
            "type": "PFUMX",
            "parameters": {},
            "port_directions": {"ALUT": "input", "BLUT": "input", "C0": "input", "Z": "output"},
            "connections": outputs | {"C0": pins["D"], "Z": pins["Z"]},
        }

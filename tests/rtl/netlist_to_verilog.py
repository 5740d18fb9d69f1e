"""Writes Yosys's JSON netlist, the one that is routed, as Verilog that Verilator builds quickly.

Usage: netlist_to_verilog.py core.json gates.v
"""

import json
import sys
from pathlib import Path
from typing import Any

Cell = dict[str, Any]
Bit = int | str

RAM_PINS = dict.fromkeys(["CLKA", "CLKB", "CEA", "CEB", "WEA"], 1)
RAM_PINS |= {"ADA": 14, "ADB": 14, "DIA": 18, "DIB": 18, "DOA": 18, "DOB": 18}
MULTIPLIER_PINS = {"A": 18, "B": 18, "SIGNEDA": 1, "SIGNEDB": 1, "P": 36}


def net(bit: Bit) -> str:
    return f"n{bit}" if isinstance(bit, int) else f"1'b{bit}"


def vector(bits: list[Bit]) -> str:
    return "{" + ", ".join(net(bit) for bit in reversed(bits)) + "}"


def buses(cell: Cell, widths: dict[str, int]) -> str:
    """Joins pins such as ADA0 to ADA13 into one port."""
    pins = cell["connections"]
    ports = []
    for name, width in widths.items():
        names = [name] if width == 1 else [f"{name}{i}" for i in range(width)]
        ports.append(f".{name}({vector([pins[pin][0] for pin in names])})")
    return ", ".join(ports)


def lut(cell: Cell) -> str:
    pins = cell["connections"]
    address = vector([pins[pin][0] for pin in "ABCD"])
    return f"assign {net(pins['Z'][0])} = 1'(16'b{cell['parameters']['INIT']} >> {address});"


def block_ram(name: str, cell: Cell) -> str:
    settings = cell["parameters"]
    width = int(settings["DATA_WIDTH_A"], 2)
    is_rom = cell["connections"]["WEA"] == cell["connections"]["CEB"] == ["0"]
    plain = settings["REGMODE_A"] == settings["REGMODE_B"] == "NOREG"
    if not plain or int(settings["DATA_WIDTH_B"], 2) != width or width != (18 if is_rom else 36):
        sys.exit("hard_blocks.sv has no model for a mode of DP16KD that the core now uses")
    init = "".join(settings[f"INITVAL_{row:02X}"] for row in reversed(range(64))) if is_rom else "0"
    contents = f"{64 * 320}'h{int(init.replace('x', '0'), 2):x}"
    return f"block_ram #({width}, {contents}) {name} ({buses(cell, RAM_PINS)});"


def library_cell(name: str, cell: Cell) -> str:
    """An instance of one of Yosys's own models."""

    def literal(value: str) -> str:
        # The JSON marks a string that looks like bits with a space.
        return f"{len(value)}'b{value}" if set(value) <= set("01x") else f'"{value.strip()}"'

    settings = ", ".join(f".{key}({literal(value)})" for key, value in cell["parameters"].items())
    pins = ", ".join(f".{pin}({net(bits[0])})" for pin, bits in cell["connections"].items())
    return f"{cell['type']} #({settings}) {name} ({pins});"


def instance(name: str, cell: Cell) -> str:
    if cell["type"] == "LUT4":
        return lut(cell)
    if cell["type"] == "DP16KD":
        return block_ram(name, cell)
    if cell["type"] == "MULT18X18D" and not cell["parameters"]:
        return f"multiplier {name} ({buses(cell, MULTIPLIER_PINS)});"
    if cell["type"] in ("CCU2C", "TRELLIS_FF"):
        return library_cell(name, cell)
    sys.exit(f"there is no model for this {cell['type']}")


def main() -> None:
    source, target = map(Path, sys.argv[1:])
    core = json.loads(source.read_text())["modules"]["core"]
    ports, cells = core["ports"], list(core["cells"].values())
    uses = [port["bits"] for port in ports.values()]
    uses += [bits for cell in cells for bits in cell["connections"].values()]
    nets = sorted({bit for bits in uses for bit in bits if isinstance(bit, int)})

    lines = [f"module core({', '.join(ports)});"]
    lines += [f"wire {net(bit)};" for bit in nets]
    for name, port in ports.items():
        lines.append(f"{port['direction']} wire [{len(port['bits']) - 1}:0] {name};")
        ends = [vector(port["bits"]), name]
        lines.append("assign {} = {};".format(*ends[:: 1 if port["direction"] == "input" else -1]))
    lines += [instance(f"cell{i}", cell) for i, cell in enumerate(cells)]
    target.write_text("\n".join([*lines, "endmodule", ""]))


if __name__ == "__main__":
    main()

"""Writes Yosys's JSON netlist, the one that is routed, as lists of numbers for gates.c.

Usage: netlist_to_gates.py core.json gates.txt

Each line is a letter and numbers. Nets 0 and 1 are the constants. What settles within a cycle
(L, M, D) comes in an order in which every net is driven before it is read.
"""

import json
import sys
from graphlib import TopologicalSorter
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

Cell = dict[str, Any]

INPUT_PORTS = ["in_data_i", "in_valid_i", "out_ready_i", "rst_ni"]
OUTPUT_PORTS = ["out_data_o", "out_valid_o", "in_ready_o"]
MEMORY_PORTS = ["valid_o", "writes_o", "address_o", "data_o", "ready_i", "answers_i", "data_i"]
XOR = 0x6666
MULTIPLEXER = 0xCACA  # the second input if the third is set, else the first


class Part(NamedTuple):
    line: list[int | str]
    reads: list[int]
    drives: list[int]


def nets(cell: Cell, pin: str) -> list[int]:
    return [bit if isinstance(bit, int) else int(bit == "1") for bit in cell["connections"][pin]]


def bus(cell: Cell, name: str, width: int) -> list[int]:
    """Joins pins such as ADA0 to ADA13."""
    return [nets(cell, f"{name}{i}")[0] for i in range(width)]


def require(condition: bool, cell: Cell) -> None:
    if not condition:
        sys.exit(f"gates.c has no model for this {cell['type']}: {cell['parameters']}"[:500])


def lut(table: int, inputs: list[int], output: int) -> Part:
    return Part(["L", table, *[*inputs, 0, 0][:4], output], inputs, [output])


def carry_cell(cell: Cell, spare: "count[int]") -> list[Part]:
    parts = []
    carry = nets(cell, "CIN")[0]
    for half in range(2):
        require(cell["parameters"][f"INJECT1_{half}"] == "NO", cell)
        table = int(cell["parameters"][f"INIT{half}"], 2)
        inputs = [nets(cell, f"{pin}{half}")[0] for pin in "ABCD"]
        propagate, generate = next(spare), next(spare)
        carry_out = nets(cell, "COUT")[0] if half else next(spare)
        parts += [
            lut(table, inputs, propagate),
            lut(table, inputs[:2], generate),
            lut(XOR, [propagate, carry], nets(cell, f"S{half}")[0]),
            lut(MULTIPLEXER, [generate, carry, propagate], carry_out),
        ]
        carry = carry_out
    return parts


def settling_parts(cell: Cell, spare: "count[int]") -> list[Part]:
    if cell["type"] == "LUT4":
        inputs = [nets(cell, pin)[0] for pin in "ABCD"]
        return [lut(int(cell["parameters"]["INIT"], 2), inputs, nets(cell, "Z")[0])]
    if cell["type"] == "CCU2C":
        return carry_cell(cell, spare)
    if cell["type"] == "MULT18X18D":
        require(not cell["parameters"], cell)
        inputs = bus(cell, "A", 18) + nets(cell, "SIGNEDA") + bus(cell, "B", 18)
        inputs += nets(cell, "SIGNEDB")
        return [Part(["M", *inputs, *bus(cell, "P", 36)], inputs, bus(cell, "P", 36))]
    require(cell["type"] == "TRELLIS_DPR16X4" and cell["parameters"]["WREMUX"] == "WRE", cell)
    pins = [net for pin in ("RAD", "DO", "WAD", "DI", "WRE") for net in nets(cell, pin)]
    return [Part(["D", *pins], nets(cell, "RAD"), nets(cell, "DO"))]


def flip_flop(cell: Cell) -> list[int | str]:
    settings = cell["parameters"]
    require(settings["CLKMUX"] == "CLK" and settings["LSRMUX"] == "LSR", cell)
    require(settings["CEMUX"] in ("CE", "1 ") and settings.get("SRMODE") != "ASYNC", cell)
    enable = nets(cell, "CE")[0] if settings["CEMUX"] == "CE" else 1
    reset = [*nets(cell, "LSR"), int(settings["REGSET"] == "SET")]
    return ["F", *nets(cell, "DI"), enable, *reset, *nets(cell, "Q")]


def block_ram(cell: Cell) -> list[int | str]:
    settings = cell["parameters"]
    width = int(settings["DATA_WIDTH_A"], 2)
    is_rom = nets(cell, "WEA") == [0]
    require(settings["REGMODE_A"] == settings["REGMODE_B"] == "NOREG", cell)
    require(int(settings["DATA_WIDTH_B"], 2) == width and nets(cell, "WEB") == [0], cell)
    require(width == 18 if is_rom else width in (9, 36), cell)
    line: list[int | str] = ["B", width]
    line += nets(cell, "CEA") + nets(cell, "CEB") + nets(cell, "WEA")
    for name, bits in (("ADA", 14), ("ADB", 14), ("DIA", 18), ("DIB", 18)):
        line += bus(cell, name, bits)
    line += bus(cell, "DOA", 18) + bus(cell, "DOB", 18)
    # A row of the initial value holds sixteen words of 18 bits, 20 bits apart.
    for row in range(64 if is_rom else 0):
        value = int(settings[f"INITVAL_{row:02X}"].replace("x", "0"), 2)
        line += [value >> (20 * word + 9 * half) & 511 for word in range(16) for half in range(2)]
    return line


def main() -> None:
    source, target = map(Path, sys.argv[1:])
    core = json.loads(source.read_text())["modules"]["core"]
    cells = list(core["cells"].values())
    used = [net for cell in cells for pin in cell["connections"] for net in nets(cell, pin)]
    spare = count(max(used) + 1)
    memory_ports = [f"memory_{name}" for name in MEMORY_PORTS]
    lines: list[list[int | str]] = [
        [letter, *(bit for port in ports for bit in core["ports"][port]["bits"])]
        for letter, ports in (("I", INPUT_PORTS), ("O", OUTPUT_PORTS), ("A", memory_ports))
    ]
    parts: list[Part] = []
    for cell in cells:
        if cell["type"] == "TRELLIS_FF":
            lines.append(flip_flop(cell))
        elif cell["type"] == "DP16KD":
            lines.append(block_ram(cell))
        else:
            parts += settling_parts(cell, spare)
    driver = {net: index for index, part in enumerate(parts) for net in part.drives}
    needs = {
        index: [driver[net] for net in part.reads if net in driver]
        for index, part in enumerate(parts)
    }
    lines += [parts[index].line for index in TopologicalSorter(needs).static_order()]
    target.write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))


if __name__ == "__main__":
    main()

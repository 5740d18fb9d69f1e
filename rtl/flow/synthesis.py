"""From the RTL to a netlist of the ECP5's cells."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from sources import BOARD_LISTS, CORE_LISTS, ROOT, Board, listed
from tools import run

from firmware import RAM_WORDS

SYNTHESIS = """
read_verilog -sv -I. -lib wire_pkg.sv core_pkg.sv core.sv
read_verilog -sv -I. -DFIRMWARE_HEX="noise.hex" {files}
chparam -set Cores {cores} top
synth_ecp5 -top top -abc9 -nowidelut -run :check
check -assert
blackbox =A:whitebox
write_json board.json
"""


def synthesize_core(folder: Path, is_small: bool) -> None:
    script = ROOT / "rtl/flow/core.cmake"
    subprocess.run(
        ["cmake", f"-DDIRECTORY={folder}", f"-DSMALL={is_small:d}", "-P", script], check=True
    )


def put_registers_in_pads(top: dict[str, Any]) -> None:
    nets = top["netnames"].values()
    marked = {bit for net in nets if "in_pad" in net["attributes"] for bit in net["bits"]}
    for cell in top["cells"].values():
        if cell["type"] == "TRELLIS_FF" and cell["connections"]["Q"][0] in marked:
            cell["attributes"]["syn_useioff"] = "1"
            marked.remove(cell["connections"]["Q"][0])
    if marked:
        sys.exit("Synthesis has lost a register that belongs in a pad.")


def synthesize_board(board: Board, work: Path, picorv32: Path, core: Path) -> None:
    """The core is a black box here, and its own netlist is put in afterwards."""
    own = [*listed("board"), picorv32, board.folder / board.top]
    for path in [*listed("core"), *own, *CORE_LISTS, *BOARD_LISTS]:
        folder = work / path.parent.name if path.parent.parent == ROOT / "host" else work
        folder.mkdir(exist_ok=True)
        shutil.copy(path, folder)
    run(work, "ecpbram", "-g", "noise.hex", "-w", 32, "-d", RAM_WORDS, "-s", 1)
    files = " ".join(["core_ram.sv", "core_slot_ram.sv", *(path.name for path in own)])
    (work / "synth.ys").write_text(SYNTHESIS.format(files=files, cores=board.cores))
    run(work, "yosys", "-q", "-l", "synth.log", "synth.ys")
    design = json.loads((work / "board.json").read_text())
    put_registers_in_pads(design["modules"]["top"])
    design["modules"]["core"] = json.loads(core.read_text())["modules"]["core"]
    del design["modules"]["core"]["attributes"]["top"]
    (work / "whole.json").write_text(json.dumps(design))

"""Places and routes a board, by our own tools or by nextpnr alone.

Either way timing is judged later, at the board's own clock.
"""

import json
import shutil
from pathlib import Path

from dilution import dilute
from parts import part_named
from placement import place
from routing import route
from sources import Board
from tools import run, shared_file

# By a part of each clock's name. The core's comes from the PLL, and board.json gives its rate.
FIXED_CLOCKS_MHZ = {"clk_25mhz": 25, "fifo_clk": 60}
CORE_CLOCK = "core_clk"
PLACER_GOAL_PICOSECONDS = 14500
PLACER_SWEEPS = 2000
# Each fixed clock is to have a quarter of its period in hand.
SPARE_PICOSECONDS = {
    name: 750_000 // mhz - PLACER_GOAL_PICOSECONDS for name, mhz in FIXED_CLOCKS_MHZ.items()
}
REPORT = ["--report", "timing.json", "--detailed-timing-report"]
OUTPUTS = ["--textcfg", "routed.config", *REPORT, "--log", "route.log"]


def nextpnr(board: Board, work: Path, *arguments: object) -> None:
    part = [part_named(board.part).flag, "--package", board.package, "--speed", board.speed]
    run(work, "nextpnr-ecp5", *part, "--seed", board.seed, "--freq", 60, "--quiet", *arguments)


def place_board(board: Board, work: Path, placer: Path) -> None:
    shutil.copy(board.folder / board.pins, work / "pins.lpf")
    packing = ["--lpf", "pins.lpf", "--pack-only", "--write", "packed.json", "--log", "pack.log"]
    nextpnr(board, work, "--json", "whole.json", *packing)
    command = [str(word) for word in (placer, board.seed, PLACER_SWEEPS, PLACER_GOAL_PICOSECONDS)]
    place(
        work / "packed.json",
        work / "placed.json",
        part_named(board.part),
        command,
        SPARE_PICOSECONDS,
    )


def route_board(board: Board, work: Path, router: Path) -> None:
    chip = shared_file(f"ecp5/chipdb-{part_named(board.part).flag.lstrip('-')}.bin")
    command = [str(word) for word in (router, chip, board.speed)]
    route(work / "placed.json", work / "routed.json", command, SPARE_PICOSECONDS)
    routed = ["--json", "routed.json", "--no-pack", "--no-place"]
    nextpnr(board, work, *routed, "--timing-allow-fail", *OUTPUTS)


def leave_to_nextpnr(board: Board, work: Path) -> None:
    shutil.copy(board.folder / board.pins, work / "pins.lpf")
    design = json.loads((work / "whole.json").read_text())
    dilute(design["modules"]["core"])
    (work / "diluted.json").write_text(json.dumps(design))
    files = ["--json", "diluted.json", "--lpf", "pins.lpf", "--write", "routed.json"]
    nextpnr(board, work, *files, *(board.nextpnr or []), "--timing-allow-fail", *OUTPUTS)

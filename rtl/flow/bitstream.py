"""Builds a board's bitstream and its report: synthesize, place, route, check, pack, read back.

A stage is kept until its sources, its own code or its tool change, so new firmware or another clock
needs no routing.
"""

import argparse
import dataclasses
import hashlib
import json
import sys
from collections.abc import Callable
from pathlib import Path

import legality
import readback
from layout import leave_to_nextpnr, place_board, route_board
from packing import pack
from parts import part_named
from sources import BITSTREAM, Board, core_hash
from synthesis import synthesize_board, synthesize_core
from tools import version

FLOW = Path(__file__).parent
SYNTHESIS_CODE = ("tools.py", "synthesis.py", "core.cmake")
LAYOUT_CODE = (
    "layout.py",
    "dilution.py",
    "netlist.py",
    "parts.py",
    "placement.py",
    "routing.py",
    "*/*.[ch]",
)


def key_of(code: tuple[str, ...], *inputs: object) -> str:
    texts = [path.read_text() for pattern in code for path in sorted(FLOW.glob(pattern))]
    return hashlib.sha256(repr((texts, inputs)).encode()).hexdigest()


def stage(verb: str, folder: Path, key: str, action: Callable[[], object]) -> None:
    stamp = folder / f"{verb.lower()}.done"
    if not stamp.exists() or stamp.read_text() != key:
        print(f"{verb} in {folder}", flush=True)
        stamp.unlink(missing_ok=True)
        action()
        stamp.write_text(key)


def synthesize(board: Board, work: Path, picorv32: Path) -> str:
    """Gives the netlist's key."""
    core = work.parent / ("small-core" if board.small_core else "core")
    key = key_of(SYNTHESIS_CODE, version("yosys"), core_hash(), board.small_core)
    stage("Synthesizing", core, key, lambda: synthesize_core(core, board.small_core))
    key = key_of((), key, board.logic_hash(), board.cores)
    netlist = core / "core.json"
    stage("Synthesizing", work, key, lambda: synthesize_board(board, work, picorv32, netlist))
    return key


def lay_out(board: Board, work: Path, netlist_key: str, placer: Path, router: Path) -> None:
    settings = (board.part, board.package, board.speed, board.seed, board.nextpnr)
    key = key_of(LAYOUT_CODE, netlist_key, version("nextpnr-ecp5"), settings)
    if board.nextpnr is None:
        stage("Placing", work, key, lambda: place_board(board, work, placer))
        stage("Routing", work, key, lambda: route_board(board, work, router))
    else:
        stage("Routing", work, key, lambda: leave_to_nextpnr(board, work))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("board", type=Path, help="a folder of bitstreams/")
    for name in ("--placer", "--router", "--picorv32", "--work"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--seed", type=int, help="in place of the board's")
    parser.add_argument("--report-only", action="store_true", help="leave the board's folder alone")
    options = parser.parse_args()
    if not (options.board / "board.json").exists():
        sys.exit(f"There is no {options.board}/board.json.")
    board = Board.load(options.board)
    part_named(board.part)  # before minutes of synthesis
    board = dataclasses.replace(board, seed=options.seed or board.seed)
    work = options.work / board.folder.name
    work.mkdir(parents=True, exist_ok=True)

    netlist_key = synthesize(board, work, options.picorv32)
    lay_out(board, work, netlist_key, options.placer, options.router)
    if faults := legality.faults(json.loads((work / "routed.json").read_text())):
        sys.exit("\n".join([f"The routed design has {len(faults)} faults, such as:", *faults[:10]]))
    bitstream, report = pack(board, work)
    if faults := readback.faults(board, bitstream):
        sys.exit("\n".join(["The bitstream is not what the board needs:", *faults]))
    print(text := json.dumps(report, indent=2))
    if not options.report_only:
        (board.folder / BITSTREAM).write_bytes(bitstream)
        (board.folder / "report.json").write_text(text + "\n")


if __name__ == "__main__":
    main()

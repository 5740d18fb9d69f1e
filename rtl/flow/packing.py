"""From a routed design to its bitstream and report, if it meets timing."""

import gzip
import hashlib
import json
import re
import sys
from pathlib import Path
from typing import Any

from layout import CORE_CLOCK, FIXED_CLOCKS_MHZ
from sources import Board
from tools import VERSION_FLAGS, run, version

from firmware import compile_firmware

SDRAM_INPUTS = "board.sdram.in_q["
SDRAM_SPARE_NS = 1.5  # for a register's set-up time, the clock's skew and its duty cycle


def check_clocks(achieved_mhz: dict[str, float], clock_mhz: float) -> dict[str, float]:
    needs = {**FIXED_CLOCKS_MHZ, CORE_CLOCK: clock_mhz}
    limits = {}
    for net, mhz in achieved_mhz.items():
        name = next((name for name in needs if name in net), None)
        if name is None:
            sys.exit(f"The clock {net} has no constraint.")
        if mhz < needs[name]:
            sys.exit(f"The clock {name} reaches {mhz:.1f} MHz of {needs[name]}: try another seed.")
        limits[name] = round(mhz, 2)
    if missing := needs.keys() - limits.keys():
        sys.exit(f"Timing analysis did not cover the clock {missing.pop()}.")
    return limits


def check_hold(log: str) -> None:
    """With --timing-allow-fail nextpnr only warns of these, and its report leaves them out."""
    if "Hold/min time violation" in log:
        sys.exit("A path is too short for its register's hold time: route.log names it.")


def check_sdram_inputs(nets: list[dict[str, Any]], clock_mhz: float) -> None:
    """Their pads sample on the falling edge, but nextpnr gives what follows a whole cycle."""
    ends = [end for net in nets if net["net"].startswith(SDRAM_INPUTS) for end in net["endpoints"]]
    if not ends:
        sys.exit("Timing analysis did not cover the SDRAM's data.")
    slowest_ns = max(max(end["delay"]) for end in ends)
    if slowest_ns + SDRAM_SPARE_NS > 500 / clock_mhz:
        sys.exit(f"The SDRAM's data takes {slowest_ns:.1f} ns from its pads: try another seed.")


def choose_dividers(mhz: int) -> tuple[int, int]:
    """The PLL's oscillator runs at 25 MHz times the first, best at 600 MHz."""
    choices = [(up, 25 * up // mhz) for up in range(16, 33) if 25 * up % mhz == 0]
    if not choices:
        sys.exit(f"The PLL cannot make {mhz} MHz from a multiple of 25 MHz between 400 and 800.")
    return min(choices, key=lambda pair: abs(pair[0] - 24))


def set_dividers(config: str, up: int, down: int) -> str:
    for output, divider in (("CLKOP", up), ("CLKOS", down)):
        for field in (f"{output}_DIV", f"{output}_CPHASE"):
            config, count = re.subn(
                rf"(?m)^(word: {field} )\d+$", rf"\g<1>{divider - 1:07b}", config
            )
            if count != 1:
                sys.exit(f"The routed design sets the PLL's {field} {count} times, not once.")
    return config


def pack(board: Board, work: Path) -> tuple[bytes, dict[str, Any]]:
    check_hold((work / "route.log").read_text())
    timing = json.loads((work / "timing.json").read_text())
    achieved = {net: clock["achieved"] for net, clock in timing["fmax"].items()}
    limits = check_clocks(achieved, board.clock_mhz)
    check_sdram_inputs(timing["detailed_net_timings"], board.clock_mhz)
    up, down = choose_dividers(board.clock_mhz)
    (work / "clocked.config").write_text(
        set_dividers((work / "routed.config").read_text(), up, down)
    )
    compile_firmware(work / "firmware.hex", board, int(board.source_hash()[:8], 16))
    swap = ["-f", "noise.hex", "-t", "firmware.hex"]
    run(work, "ecpbram", "-i", "clocked.config", "-o", "final.config", *swap)
    if (work / "final.config").read_text() == (work / "clocked.config").read_text():
        sys.exit("ecpbram did not find the firmware's RAM.")
    run(work, "ecppack", "--compress", "final.config", "zaffre.bit")
    bitstream = gzip.compress((work / "zaffre.bit").read_bytes(), mtime=0)
    used = {name: count["used"] for name, count in timing["utilization"].items()}
    return bitstream, {
        "part": board.part,
        "cores": board.cores,
        "small_core": board.small_core,
        "slots": 16 * board.cores,
        "clock_mhz": board.clock_mhz,
        "fmax_mhz": limits[CORE_CLOCK],
        "fixed_clocks_fmax_mhz": {name: limits[name] for name in FIXED_CLOCKS_MHZ},
        "lut4": used["TRELLIS_COMB"],
        "flip_flops": used["TRELLIS_FF"],
        "bram": used["DP16KD"],
        "multipliers": used["MULT18X18D"],
        "placed_and_routed_by": "zaffre" if board.nextpnr is None else "nextpnr",
        "seed": board.seed,
        "source_hash": board.source_hash(),
        "sha256": hashlib.sha256(bitstream).hexdigest(),
        "tools": {name: version(name) for name in VERSION_FLAGS},
    }

"""Unpacks a bitstream with Project Trellis, and checks what a board's first power-on depends on.

Usage: readback.py checks every committed bitstream.
"""

import gzip
import json
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from sources import BITSTREAM, Board, shipped_boards
from tools import run, shared_file

Settings = dict[str, str]

# Commands of the bitstream, each followed by a word.
VERIFY_ID, SET_CONTROL = bytes.fromhex("e2000000"), bytes.fromhex("22000000")
FLASH_CLOCK_MASK, FLASH_CLOCK_62_MHZ = 0x3F, 0x3B
INPUT_MHZ = 25

# Of a pad's registers: the input's is always enabled, and the output's drives the pin.
IN_PAD = {"DELAY.DEL_VALUE": "1111111", "CEIMUX": "1"}
OUT_OF_PAD = {"DATAMUX_OREG": "IOLDO"}
# By the ULX3S's sites, not by our names for them: see docs/hardware.md.
PADS: dict[str, Settings] = {
    "L2 F1 J5": {"BASE_TYPE": "OUTPUT", "DRIVE": "4"},
    "A10 A11": {"PULLMODE": "UP", **IN_PAD},
    "A7 A8 C8 B8 C6 C7 A6 B6": {"PULLMODE": "UP", **IN_PAD, **OUT_OF_PAD},
    "A9 B10 B9 C10": {"SLEWRATE": "FAST", **OUT_OF_PAD},
    "M1": {"PULLMODE": "UP"},
    "F19": {"DATAMUX_ODDR": "IOLDO"},
    "T20 T19 R20 P19 N20 M20 M19 L20 L19 K20 K19 K18 J20 J19 H20 N19 G20 G19": OUT_OF_PAD,
    "J16 L18 M18 N18 P18 T18 T17 U20 E19 D20 D19 C20 E18 F18 J18 J17": {
        "CLKIMUX": "INV",
        "CEIMUX": "1",
        **OUT_OF_PAD,
    },
}


def unpack(image: bytes) -> dict[str, Settings]:
    """By tile. A setting that has its default is not listed."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "packed.bit").write_bytes(image)
        run(Path(folder), "ecpunpack", "packed.bit", "unpacked.config")
        text = Path(folder, "unpacked.config").read_text()
    return {
        name: dict(re.findall(r"(?m)^(?:enum|word): (\S+) (\S+)$", body))
        for name, body in re.findall(r"(?m)^\.tile (\S+)\n((?:.+\n)*)", text)
    }


def pad_settings(board: Board, tiles: dict[str, Settings], site: str) -> Settings:
    """Of a pad on the top edge or a side, whose settings are spread over a few tiles."""
    database = shared_file(f"trellis/database/ECP5/{board.part}/iodb.json")
    pad = json.loads(database.read_text())["packages"][board.package][site]
    if pad["row"] == 0:
        places = [f"MIB_R{row}C{pad['col'] + (pad['pio'] == 'B')}:" for row in (0, 1)]
    else:
        places = [f"MIB_R{pad['row'] + below}C{pad['col']}:" for below in range(3)]
    # Several standards have the same bits, so only the direction is kept of BASE_TYPE.
    return {
        key.partition(".")[2]: value.partition("_")[0]
        for name, settings in tiles.items()
        if name.startswith(tuple(places))
        for key, value in settings.items()
        if key.startswith((f"PIO{pad['pio']}.", f"IOLOGIC{pad['pio']}."))
    }


def word_after(command: bytes, image: bytes) -> int:
    start = image.index(command) + len(command)
    return int.from_bytes(image[start : start + 4], "big")


def check(board: Board, image: bytes) -> Iterator[str]:
    if (idcode := word_after(VERIFY_ID, image)) != int(board.idcode, 16):
        yield f"its IDCODE is {idcode:#010x}, not {board.idcode}"
    if word_after(SET_CONTROL, image) & FLASH_CLOCK_MASK != FLASH_CLOCK_62_MHZ:
        yield "it does not read the flash memory at 62 MHz"
    tiles = unpack(image)
    whole = {key: value for settings in tiles.values() for key, value in settings.items()}
    if whole.get("SYSCONFIG.MASTER_SPI_PORT") != "ENABLE":
        yield "it does not let JTAG reach the flash memory"
    for sites, needs in PADS.items():
        for site in sites.split():
            has = pad_settings(board, tiles, site)
            for key, value in needs.items():
                if has.get(key) != value:
                    yield f"pad {site} has {key} {has.get(key, 'at its default')}, not {value}"
    divide, feed_back, up, down = (
        int(whole.get(f"{name}_DIV", "0"), 2) + 1 for name in ("CLKI", "CLKFB", "CLKOP", "CLKOS")
    )
    oscillator_mhz = INPUT_MHZ / divide * feed_back * up
    if not 400 <= oscillator_mhz <= 800 or oscillator_mhz / down != board.clock_mhz:
        yield f"its PLL divides {oscillator_mhz} MHz by {down}, to get {board.clock_mhz} MHz"


def faults(board: Board, bitstream: bytes) -> list[str]:
    return list(check(board, gzip.decompress(bitstream)))


def main() -> None:
    complaints = [
        f"bitstreams/{board.folder.name}: {fault}"
        for board in shipped_boards()
        for fault in faults(board, (board.folder / BITSTREAM).read_bytes())
    ]
    sys.exit("\n".join(complaints) or None)


if __name__ == "__main__":
    main()

"""Compiles the firmware into the words of its RAM, one in hexadecimal on each line.

Usage: firmware.py OUTPUT.hex BOARD_FOLDER
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from sources import ROOT, Board

RAM_WORDS = 2048
TOOLS = "riscv64-unknown-elf-"
FLAGS = "-march=rv32e -mabi=ilp32e -std=c17 -O2 -Wall -Wextra -ffreestanding -nostdlib"
EMULATED_HASH = 0xEEEEEEEE  # what a board with no bitstream, the emulator's, gives as its own


def compile_firmware(output: Path, board: Board, source_hash: int) -> None:
    folder = ROOT / "firmware"
    with tempfile.TemporaryDirectory() as scratch:
        program, image = Path(scratch, "firmware.elf"), Path(scratch, "firmware.bin")
        command = [f"{TOOLS}gcc", *FLAGS.split(), f"-I{ROOT / 'host'}", f"-T{folder / 'memory.ld'}"]
        command += [f"-DCLOCK_KHZ={1000 * board.clock_mhz}", f"-DSOURCE_HASH={source_hash}U"]
        command += [f"-DCORES_ARE_SMALL={board.small_core:d}"]
        command += ["-Wl,--no-warn-rwx-segments", *map(str, sorted(folder.glob("*.[cS]")))]
        subprocess.run([*command, "-o", program], check=True)
        subprocess.run([f"{TOOLS}objcopy", "-O", "binary", program, image], check=True)
        data = image.read_bytes().ljust(4 * RAM_WORDS, b"\0")
    words = (int.from_bytes(data[at : at + 4], "little") for at in range(0, len(data), 4))
    output.write_text("".join(f"{word:08x}\n" for word in words))


if __name__ == "__main__":
    compile_firmware(Path(sys.argv[1]), Board.load(Path(sys.argv[2])), EMULATED_HASH)

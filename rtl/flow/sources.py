"""What a bitstream is made from, and the hashes that say whether it is still that.

Usage: sources.py checks every committed bitstream.
"""

import hashlib
import json
import re
import sys
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CORE_LISTS = [ROOT / "host/core/wire.inc", ROOT / "host/core/core_rules.inc"]
BOARD_LISTS = [ROOT / "host/board/link.inc", ROOT / "firmware/registers.inc"]
PICORV32_PIN = ROOT / ".ci/requirements-board.txt"
BITSTREAM = "zaffre.bit.gz"
# Any word would do, but another would change the hash that built bitstreams carry inside them.
ANY_FOLDER = "accel"


def listed(folder: str) -> list[Path]:
    names = (ROOT / "rtl" / folder / "sources.txt").read_text().split()
    return [ROOT / "rtl" / folder / name for name in names]


def code_of(path: Path, hashed: Collection[Path]) -> str:
    """A source without what cannot change a bitstream: comments, assertions, layout, and which
    folder of host/ holds a file that it includes. That file must then be among those hashed."""

    def without_folder(include: re.Match[str]) -> str:
        if ROOT / "host" / include[1] / include[2] not in hashed:
            sys.exit(f"{path} includes {include[1]}/{include[2]}, which its hash does not cover")
        return f'include "{ANY_FOLDER}/{include[2]}"'

    code = re.sub(r"//[^\n]*|/\*.*?\*/|^# [^\n]*", "", path.read_text(), flags=re.S | re.M)
    code = re.sub(r"^`ifndef SYNTHESIS$[^`]*^`endif$", "", code, flags=re.M)
    return "".join(re.sub(r'include\s*"([^"]+)/([^"/]+)"', without_folder, code).split())


def digest(paths: Collection[Path]) -> str:
    """Mending a comment or moving a file needs no routing."""
    text = "".join(code_of(path, paths) + "\n" for path in paths)
    return hashlib.sha256(text.encode()).hexdigest()


def core_hash() -> str:
    return digest([*listed("core"), *CORE_LISTS])


@dataclass(frozen=True)
class Board:
    """A folder of bitstreams/, as its board.json describes it."""

    folder: Path
    part: str
    idcode: str
    package: str
    speed: int
    top: str
    pins: str
    cores: int
    clock_mhz: int
    seed: int
    small_core: bool
    # With these flags nextpnr places and routes alone; with none given, our own tools do.
    nextpnr: list[str] | None = None

    @staticmethod
    def load(folder: Path) -> "Board":
        return Board(folder, **json.loads((folder / "board.json").read_text()))

    def _logic(self) -> list[Path]:
        own = [self.folder / name for name in (self.top, self.pins)]
        return [*listed("core"), *listed("board"), *CORE_LISTS, *BOARD_LISTS, PICORV32_PIN, *own]

    def logic_hash(self) -> str:
        return digest(self._logic())

    def source_hash(self) -> str:
        firmware = [*sorted((ROOT / "firmware").iterdir()), ROOT / "host/board/link_checksum.h"]
        return digest([*self._logic(), self.folder / "board.json", *firmware])

    def staleness(self) -> str | None:
        if not (self.folder / "report.json").exists() or not (self.folder / BITSTREAM).exists():
            return "has not been built"
        report = json.loads((self.folder / "report.json").read_text())
        if report["source_hash"] != self.source_hash():
            return "is older than its sources"
        if report["sha256"] != hashlib.sha256((self.folder / BITSTREAM).read_bytes()).hexdigest():
            return "is not the file that its report describes"
        return None


def shipped_boards() -> list[Board]:
    return [Board.load(path.parent) for path in sorted(ROOT.glob("bitstreams/*/board.json"))]


def main() -> None:
    complaints = [
        f"The bitstream in bitstreams/{name} {fault}: run ./run bitstream {name}"
        for board in shipped_boards()
        if (name := board.folder.name) and (fault := board.staleness())
    ]
    sys.exit("\n".join(complaints) or None)


if __name__ == "__main__":
    main()

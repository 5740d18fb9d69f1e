"""Where the ECP5's tiles are, from Project Trellis's database."""

import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class Part:
    """Logic fills all but a margin of two tiles and the rows of blocks."""

    flag: str
    width: int
    height: int
    ram_rows: tuple[int, ...]
    multiplier_rows: tuple[int, ...]
    block_columns: tuple[int, ...]  # where each group of four blocks starts

    def is_logic(self, x: int, y: int) -> bool:
        inside = 2 <= x < self.width - 2 and 2 <= y < self.height - 2
        return inside and y not in self.ram_rows + self.multiplier_rows

    def rams(self) -> dict[tuple[int, int], str]:
        return {
            (x + 2 * i, y): f"EBR{i}"
            for y in self.ram_rows
            for x in self.block_columns
            for i in range(4)
        }

    def multipliers(self) -> dict[tuple[int, int], str]:
        return {(x, y): "MULT18_0" for y in self.multiplier_rows for x in self.block_columns}


PARTS = {
    "LFE5U-45F": Part("--45k", 91, 72, (10, 34, 58), (22, 46), (4, 13, 22, 31, 42, 51, 60, 69, 78)),
    "LFE5U-85F": Part(
        "--85k",
        127,
        96,
        (22, 46, 70, 82),
        (10, 34, 58),
        (4, 13, 22, 31, 40, 49, 58, 69, 78, 87, 96, 105, 114),
    ),
}


def part_named(name: str) -> Part:
    known = " and ".join(PARTS)
    return PARTS.get(name) or sys.exit(
        f"The part {name} is unknown: rtl/flow/parts.py describes {known}. Add its tiles there."
    )

"""Checks that a folder of host/ includes only those before it, and that each library or duty stays
with the folder that owns it.

Usage: folder_order.py [CHECKOUT]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

OWNED = {
    "cluster": r"<mpi\.h>",
    "board": r"<libusb",
    "web": r"<microhttpd\.h>",
    "cli": r"\b(?:exit|perror|puts|printf|putchar)\(|\bstderr\b",
}


def faults(root: Path) -> Iterator[str]:
    (listed,) = re.findall(r"set\(ZAFFRE_FOLDERS (.*)\)", (root / "CMakeLists.txt").read_text())
    order = [*listed.split(), "cli"]
    for path in sorted((root / "host").rglob("*.[ch]")):
        name = path.relative_to(root)
        folder = name.parts[1]
        if folder not in order:
            yield f"{name}: its folder is not in ZAFFRE_FOLDERS"
            continue
        code = re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.S)
        for used in re.findall(r'#include "([^/"]+)/', code):
            if used not in order[: order.index(folder) + 1]:
                yield f"{name}: {folder} may not use {used}"
        for owner, pattern in OWNED.items():
            if folder != owner and (found := re.search(pattern, code)):
                yield f"{name}: {found[0]} belongs in host/{owner}"


if __name__ == "__main__":
    checkout = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[2]
    sys.exit("\n".join(faults(checkout)) or None)

"""Checks that a folder of host/ includes only those before it, that no modules include each other
in a circle, and that each library or duty stays with the folder that owns it.

Usage: folder_order.py [CHECKOUT]
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

SUBFOLDERS = {"search": ["tree", "parallel", "offload", "root"]}
RECURSIVE = "search/tree/"  # whose modules call each other, as alpha-beta does
OWNED = {
    "cluster": r"<mpi\.h>",
    "board": r"<libusb",
    "web": r"<microhttpd\.h>",
    "cli": r"\b(?:exit|perror|puts|printf|putchar)\(|\bstderr\b",
}
# What the order would allow, by the start of a file's name.
FORBIDDEN = {
    "core/": r"base/clock\.h",
    "board/session": r"board/usb_",
    "cluster/": r'"chess/',
    "lab/regress": r'"(?:search|engine)/|eval_weights',
}


def read_order(root: Path) -> list[str]:
    """A folder's own files come before those of its subfolders."""
    (listed,) = re.findall(r"set\(ZAFFRE_FOLDERS (.*)\)", (root / "CMakeLists.txt").read_text())
    return [
        place
        for folder in [*listed.split(), "cli"]
        for place in [folder, *(f"{folder}/{inner}" for inner in SUBFOLDERS.get(folder, []))]
    ]


def place_of(name: str) -> str:
    folder, *rest = name.split("/")
    return f"{folder}/{rest[0]}" if folder in SUBFOLDERS and rest[1:] else folder


def includes(name: str, code: str, sources: dict[str, str]) -> list[str]:
    """Each as a path from host/. Generated ones have no folder, and are left out."""
    found: list[str] = re.findall(r'#include "([^"]+)"', code)
    beside = [str(Path(name).parent / used) for used in found if "/" not in used]
    return [used for used in found if "/" in used] + [used for used in beside if used in sources]


def misplaced(name: str, sources: dict[str, str], order: list[str]) -> Iterator[str]:
    place, code = place_of(name), sources[name]
    if place not in order:
        yield "its folder is not in " + ("SUBFOLDERS" if "/" in place else "ZAFFRE_FOLDERS")
        return
    for used in map(place_of, includes(name, code, sources)):
        if used not in order[: order.index(place) + 1]:
            yield f"{place} may not use {used}"
    for owner, pattern in OWNED.items():
        if place != owner and (found := re.search(pattern, code)):
            yield f"{found[0]} belongs in host/{owner}"
    for start, pattern in FORBIDDEN.items():
        if name.startswith(start) and (found := re.search(pattern, code)):
            yield f"it may not know of {found[0]}"


def circles(sources: dict[str, str]) -> Iterator[str]:
    """A module is a .c file with its .h."""
    uses: dict[str, set[str]] = {}
    for name, code in sources.items():
        module = name.rpartition(".")[0]
        others = {used.rpartition(".")[0] for used in includes(name, code, sources)} - {module}
        if module.startswith(RECURSIVE):
            others = {other for other in others if not other.startswith(RECURSIVE)}
        uses.setdefault(module, set()).update(others)
    while True:
        try:
            graphlib.TopologicalSorter({key: sorted(uses[key]) for key in uses}).prepare()
            return
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            yield "these include each other in a circle: " + " > ".join(circle)
            uses[circle[0]].remove(circle[1])


def faults(root: Path) -> Iterator[str]:
    order = read_order(root)
    sources = {
        str(path.relative_to(root / "host")): re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.S)
        for path in sorted((root / "host").rglob("*.[ch]"))
    }
    for name in sources:
        yield from (f"host/{name}: {fault}" for fault in misplaced(name, sources, order))
    yield from circles(sources)


if __name__ == "__main__":
    checkout = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[2]
    sys.exit("\n".join(faults(checkout)) or None)

"""A made-up FPGA, in the layout of nextpnr's chip database. A wire is (x, y, name)."""

import struct

PINS = "ABCD"
IS_SWAP = 0x4000


class SmallChip:
    """Each tile has a LUT, and `tracks` wires to each of its neighbours."""

    def __init__(self, side, tracks):
        self.side = side
        self.tiles = [(x, y) for y in range(side) for x in range(side)]
        self.switches = {}  # from a pair of wires to its flags; it lies in its second wire's tile
        leaving = {tile: [] for tile in self.tiles}
        arriving = {tile: [] for tile in self.tiles}
        for x, y in self.tiles:
            for way, dx, dy in [("H01E", 1, 0), ("H01W", -1, 0), ("V01N", 0, 1), ("V01S", 0, -1)]:
                for track in range(tracks * ((x + dx, y + dy) in arriving)):
                    leaving[x, y].append((x, y, f"{way}{track}"))
                    arriving[x + dx, y + dy].append((x, y, f"{way}{track}"))
        for x, y in self.tiles:
            for source in [(x, y, "F_SLICE"), *arriving[x, y]]:
                for target in [*leaving[x, y], *((x, y, f"MUX{pin}") for pin in PINS)]:
                    # Only some tracks reach each pin, so that swapping a LUT's inputs pays.
                    if target[2][0] != "M" or PINS.index(target[2][-1]) in self.pins_fed_by(source):
                        self.switches[source, target] = 0
            for i, fed in enumerate(PINS):
                for j, pin in enumerate(PINS):
                    swap = IS_SWAP | j << 2 | i if i != j else 0
                    self.switches[(x, y, f"MUX{fed}"), (x, y, f"{pin}_SLICE")] = swap

    @staticmethod
    def pins_fed_by(wire):
        return {"E": (0, 2), "W": (0, 2), "N": (1, 3), "S": (1, 3)}.get(wire[2][3], range(4))

    def database(self):
        data = bytearray(4)

        def put(layout, *records):
            """Stores records. A field given as ("at", N) becomes an offset from itself to N."""
            start = len(data)
            for record in records:
                for code, field in zip(layout, record, strict=True):
                    value = field[1] - len(data) if isinstance(field, tuple) else field
                    data.extend(struct.pack("<" + code, value))
            return ("at", start), len(records)

        def text(name):
            padded = name.encode() + bytes(4 - len(name) % 4)
            return put("B", *((byte,) for byte in padded))[0]

        all_wires = sorted({wire for pair in self.switches for wire in pair})
        wires = {tile: [wire for wire in all_wires if wire[:2] == tile] for tile in self.tiles}
        pairs = {
            tile: [pair for pair in self.switches if pair[1][:2] == tile] for tile in self.tiles
        }

        def index(wire):
            return wires[wire[:2]].index(wire)

        def places(wire, end):
            ours = [pair for pair in self.switches if pair[end] == wire]
            shifts = [(b[0] - wire[0], b[1] - wire[1], pairs[b[:2]].index((a, b))) for a, b in ours]
            return put("hhi", *shifts)

        kinds = []
        for x, y in self.tiles:
            pins = [(0, 0, index((x, y, f"{pin}_SLICE")), 0, pin == "F") for pin in PINS + "F"]
            sites = put("iiiii", (text("LUT"), 0, 0, *put("hhiii", *pins)))
            listed = [(text(w[2]), 0, *places(w, 1), *places(w, 0), 0, 0) for w in wires[x, y]]
            switches = [
                (a[0] - x, a[1] - y, 0, 0, index(a), index(b), 0, 0, self.switches[a, b], 0)
                for a, b in pairs[x, y]
            ]
            kinds.append((*sites, *put("i" * 8, *listed), *put("h" * 10, *switches)))
        grades = put("iiii", *[(0, 0, *put("iiii", (100, 100, 5, 5)))] * 4)
        kind_of_tile = put("i", *((i,) for i in range(len(kinds))))
        head = (self.side, self.side, len(kinds), 0, *put("i" * 6, *kinds), *kind_of_tile)
        (_, start), _ = put("i" * 20, (*head, *[0] * 10, *grades))
        data[:4] = struct.pack("<i", start)
        return bytes(data)

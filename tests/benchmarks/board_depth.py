"""How much sooner a depth comes with a virtual board, and how busy its slots are meanwhile.

The depth is the one that the host alone reaches in the given time. The clock is virtual, so load
does not matter. Usage: board_depth.py SECONDS POSITIONS [LINK [NODE_NS]]
"""

import math
import random
import statistics
import sys

from searches import ask, book_lines, describe_gain

CLOCK_HZ = 55e6


def main() -> None:
    seconds, count, link = float(sys.argv[1]), int(sys.argv[2]), (sys.argv[3:] or ["fifo"])[0]
    node_ns = (sys.argv[4:] or ["700"])[0]
    host = ("--set", f"NodeNanoseconds={node_ns}", "--set", "MateProofs=false")
    gains, busy = [], []
    for line in book_lines(random.Random(1), count):
        search = ("search", "--moves", line, *host)
        depth = ask(*search, "--movetime", round(1000 * seconds))["depth"]
        alone = ask(*search, "--depth", depth)
        helped = ask(*search, "--depth", depth, "--set", f"VirtualBoard={link}")
        gains.append(math.log(alone["seconds"] / helped["seconds"]))
        busy.append(helped["chip_cycles"] / helped["seconds"] / CLOCK_HZ)
    print(
        f"At {seconds} s the depth comes {describe_gain(gains)},"
        f" with the slots {statistics.mean(busy):.0%} busy."
    )


if __name__ == "__main__":
    main()

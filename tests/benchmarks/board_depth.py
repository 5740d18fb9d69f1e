"""How much sooner a depth comes with a virtual board, and how busy its slots are meanwhile.

The depth is the one that the host alone reaches in the given time. The clock is virtual, so load
does not matter.
"""

import argparse
import math
import random
import statistics

from searches import ask, book_lines, describe_gain, play_on

CLOCK_HZ = 55e6


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seconds", type=float)
    parser.add_argument("positions", type=int)
    parser.add_argument("link", nargs="?", default="fifo")
    parser.add_argument("node_ns", nargs="?", type=int, default=700)
    parser.add_argument(
        "--play-on", type=int, default=0, metavar="PLIES", help="from the end of each book line"
    )
    return parser.parse_args()


def main() -> None:
    given = read_arguments()
    host = ("--set", f"NodeNanoseconds={given.node_ns}", "--set", "MateProofs=false")
    gains, busy = [], []
    for line in book_lines(random.Random(1), given.positions):
        search = ("search", "--moves", play_on(line, given.play_on), *host)
        depth = ask(*search, "--movetime", round(1000 * given.seconds))["depth"]
        alone = ask(*search, "--depth", depth)
        helped = ask(*search, "--depth", depth, "--set", f"VirtualBoard={given.link}")
        gains.append(math.log(alone["seconds"] / helped["seconds"]))
        busy.append(helped["chip_cycles"] / helped["seconds"] / CLOCK_HZ)
    print(
        f"At {given.seconds} s the depth comes {describe_gain(gains)},"
        f" with the slots {statistics.mean(busy):.0%} busy."
    )


if __name__ == "__main__":
    main()

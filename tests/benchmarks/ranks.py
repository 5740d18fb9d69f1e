"""How much sooner two ranks reach a depth than one, from positions of the built-in book.

Usage: ranks.py [DEPTH [POSITIONS]]
"""

import math
import random
import statistics
import sys

from searches import ask, book_lines, describe_gain

DEPTH = int(sys.argv[1]) if sys.argv[1:] else 15
POSITIONS = int(sys.argv[2]) if sys.argv[2:] else 50


def main() -> None:
    gains, speeds = [], []
    for line in book_lines(random.Random(1), POSITIONS):
        one, two = (ask("search", "--moves", line, "--depth", DEPTH, "--ranks", n) for n in (1, 2))
        gains.append(math.log(one["seconds"] / two["seconds"]))
        speeds.append(two["nps"] / one["nps"])
    print(
        f"Two ranks reach depth {DEPTH} {describe_gain(gains)},"
        f" at {statistics.geometric_mean(speeds):.2f} times the nodes a second."
    )


if __name__ == "__main__":
    main()

import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def run_tool(zaffre):
    """Gives the words of a design to the placer or the router, which free nothing as they end."""

    def run(name, arguments, words):
        return subprocess.run(
            [Path(zaffre).with_name(name), *map(str, arguments)],
            input=" ".join(map(str, words)),
            env=os.environ | {"ASAN_OPTIONS": "detect_leaks=0"},
            capture_output=True,
            text=True,
            timeout=120,
        )

    return run

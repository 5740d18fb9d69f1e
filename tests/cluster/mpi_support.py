import os
import subprocess

from uci_client import PATIENCE_SECONDS


def under_mpirun(*arguments, before=()):
    mpirun = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
    return subprocess.run(
        [*before, *mpirun, *map(str, arguments)],
        env=os.environ | {"ASAN_OPTIONS": "detect_leaks=0"},  # Open MPI leaks at exit
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )

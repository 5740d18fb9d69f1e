import os
import subprocess
import time
from pathlib import Path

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


def children(pid):
    tasks = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for task in tasks for child in task.read_text().split()]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def assert_all_end(pids):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while any(map(is_running, pids)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def ranks_of(client):
    """The ranks that this client's engine has running."""
    pids = [pid for mpirun in children(client.process.pid) for pid in children(mpirun)]
    return sorted(filter(is_running, pids))

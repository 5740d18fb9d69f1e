"""Fixtures for the tests that drive the built program. ZAFFRE names it; the default is build/."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def zaffre():
    path = Path(os.environ.get("ZAFFRE", ROOT / "build" / "zaffre")).resolve()
    assert path.exists(), f"{path} is not built"
    return str(path)


@pytest.fixture(scope="session")
def run(zaffre):
    """run("perft", "--depth", 3) gives a CompletedProcess with text output."""

    def run_zaffre(*arguments, timeout=120, **options):
        command = [zaffre, *map(str, arguments)]
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        return subprocess.run(
            command, capture_output=True, text=True, timeout=timeout, check=False, **options
        )

    return run_zaffre


@pytest.fixture(scope="session")
def run_json(run):
    """Adds --json, expects success, and gives the last line as an object."""

    def run_for_object(*arguments, **options):
        done = run(*arguments, "--json", **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout.splitlines()[-1])

    return run_for_object


@pytest.fixture(scope="session")
def data():
    path = ROOT.parent / "shared" / "data"
    if not path.is_dir():
        pytest.skip("the public test data is not beside the checkout")
    return path


@pytest.fixture(scope="session")
def emulate(zaffre):
    """The program that runs a command with emulated boards."""
    path = Path(zaffre).with_name("zaffre-emulate")
    if not path.exists():
        pytest.skip("the emulated board is not built")
    return str(path)


@pytest.fixture(scope="session")
def how_many():
    """how_many(few, many) gives `many` if ZAFFRE_THOROUGH is set, which takes minutes more."""
    return lambda few, many: many if os.environ.get("ZAFFRE_THOROUGH") else few

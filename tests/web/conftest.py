import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from exhibition_support import Server


@pytest.fixture
def serve(zaffre, run, tmp_path):
    """serve(*flags) starts a server, which must stop cleanly when the test ends."""
    if "has no web page" in run("serve", "--listen", "nowhere").stderr:
        pytest.skip("this build has no web page, as npm could not fetch cm-chessboard")
    servers = []

    def start(*flags, before=(), movetime=20, stored=None):
        folder = tmp_path / f"match-{len(servers)}"
        if stored:
            shutil.copytree(stored, folder)
        servers.append(Server([*before, zaffre], folder, "--movetime", movetime, *flags))
        return servers[-1]

    yield start
    for server in servers:
        if server.process.returncode is None:
            server.stop()


@pytest.fixture
def stage(serve, tmp_path):
    """As serve, with scripted_engine.py for an engine. server.direct(...) gives it a new script."""

    def start(*flags, **first_script):
        path = tmp_path / "script.json"

        def direct(**script):
            path.with_suffix(".new").write_text(json.dumps(script))
            path.with_suffix(".new").replace(path)

        direct(**first_script)
        engine = Path(__file__).with_name("scripted_engine.py")
        server = serve("--launcher", f"'{sys.executable}' '{engine}' '{path}'", "--no-book", *flags)
        server.direct = direct
        return server

    return start


@pytest.fixture(scope="session")
def playwright():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request, playwright):
    """One of each, for all the tests."""
    if request.param == "firefox" and not os.environ.get("ZAFFRE_FIREFOX"):
        pytest.skip("Firefox takes minutes more: set ZAFFRE_FIREFOX=1, as CI does")
    names = {
        "chromium": ["chromium", "chromium-browser", "google-chrome"],
        "firefox": ["firefox-esr", "firefox"],
    }[request.param]
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip(f"{request.param} is not installed")
    if request.param == "chromium":
        launched = playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu", "--disable-quic"]
        )
    else:
        # This channel drives an ordinary Firefox, over WebDriver BiDi.
        preferences = {
            "ui.prefersReducedMotion": 1,
            "fission.autostart": False,
            "dom.ipc.processCount": 1,
            "dom.ipc.processPrelaunch.enabled": False,
        }
        launched = playwright.firefox.launch(
            executable_path=program, channel="moz-firefox", firefox_user_prefs=preferences
        )
    yield launched
    launched.close()


@pytest.fixture(scope="session")
def profile(browser):
    """Its tabs share their connections, as a person's do."""
    is_chromium = browser.browser_type.name == "chromium"
    return browser.new_context(reduced_motion="reduce", has_touch=is_chromium)


@pytest.fixture
def visit(profile):
    """visit(link, size) opens a tab. No page may throw, or ask anything of another server."""
    faults, pages = [], []

    def open_link(link, size):
        page = profile.new_page()
        pages.append(page)
        home = "/".join(link.split("/")[:3])
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda asked: asked.url.startswith(home) or faults.append(asked.url))
        page.set_viewport_size(size)
        page.goto(link)
        return page

    yield open_link
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture
def shoot(browser):
    """shoot(page, name) keeps a screenshot, if ZAFFRE_SCREENSHOTS names a folder for them."""

    def keep(page, name):
        if folder := os.environ.get("ZAFFRE_SCREENSHOTS"):
            kind, width = browser.browser_type.name, page.viewport_size["width"]
            page.screenshot(path=Path(folder) / f"{name}-{width}-{kind}.png")

    return keep

"""What `cmake --install` leaves, away from the checkout."""

import re
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.lengthy


@pytest.fixture(scope="module")
def prefix(zaffre, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    subprocess.run(["cmake", "--install", Path(zaffre).parent, "--prefix", folder], check=True)
    return folder


def test_the_types_are_where_the_manual_points(prefix):
    docs = prefix / "share/doc/zaffre/docs"
    (link,) = set(re.findall(r"\]\((\S+\.d\.ts)\)", (docs / "exhibition.md").read_text()))
    assert "interface Match" in (docs / link).read_text()


def test_the_man_page_has_every_command_and_flag(prefix, run):
    page = (prefix / "share/man/man1/zaffre.1").read_text().replace("\\-", "-")
    for command in re.findall(r"^  (\w+)", run("--help").stdout, re.M):
        assert re.search(rf"^\.SS {command}\b", page, re.M)
        for flag in set(re.findall(r"^  (--[\w-]+)", run(command, "--help").stdout, re.M)) - {
            "--help"
        }:
            assert f".TP\n\\fB{flag}" in page


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("se", "search serve"),
        ("book b", "build"),
        ("serve --port 1 --fa", "--fair"),
        ("tune regression --ep", "--epochs"),
        ("search --accel s", "sim"),
        ("audit ", ""),
    ],
)
def test_the_shell_completes_commands_flags_and_values(prefix, typed, offered):
    script = """source "$1/share/bash-completion/completions/zaffre"
        COMP_WORDS=("$1/bin/zaffre" "${@:2}") COMP_CWORD=$(($# - 1))
        _zaffre; echo "${COMPREPLY[*]}"
    """
    done = subprocess.run(
        ["bash", "-c", script, "-", prefix, *typed.split(" ")], capture_output=True, text=True
    )
    assert (done.stdout.strip(), done.stderr) == (offered, "")


def test_the_emulator_uses_its_own_firmware(prefix, emulate):
    command = [prefix / "bin/zaffre-emulate", "--", prefix / "bin/zaffre", "boards"]
    assert "eeeeeeee" in subprocess.check_output(command, text=True)
    (prefix / "share/zaffre/firmware-ulx3s-85f.hex").unlink()
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and "firmware is not installed" in done.stderr


def test_the_manuals_links_lead_somewhere(prefix):
    pages = {
        page.resolve(): page.read_text() for page in (prefix / "share/doc/zaffre").rglob("*.md")
    }
    for page, text in pages.items():
        for target, _, anchor in (
            link.partition("#") for link in re.findall(r"\]\(([^):]+)\)", text)
        ):
            path = (page.parent / target).resolve() if target else page
            headings = re.findall(r"^#+ (.*)", pages.get(path, ""), re.M)
            anchors = {
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            }
            assert path.exists() and anchor in {"", *anchors}, f"{page.name}: {target}#{anchor}"

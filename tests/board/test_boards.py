"""The usb back end, through the real libusb, against the emulated board."""

import gzip
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import chess
import pytest
from uci_client import UciClient

BITSTREAMS = Path(__file__).resolve().parents[2] / "bitstreams"
MIDDLEGAME = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R2QKB1R w KQ - 0 9"
PLAIN = ["search", "--fen", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", "--plain", "--depth", 3]


@pytest.fixture
def emulated(emulate, zaffre):
    def run_emulated(board, *arguments, wrapper=(), **options):
        command = [emulate, *board.split(), "--", *wrapper, zaffre, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=280, **options)

    return run_emulated


def slow_case(*values):
    return pytest.param(*values, marks=pytest.mark.lengthy)


def last_json(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout.splitlines()[-1])


@pytest.mark.parametrize("board, jobs", [("--cores 2", 200), slow_case("--link uart", 50)])
def test_the_board_agrees_with_the_model(emulated, board, jobs):
    report = last_json(emulated(board, "verify", "--accel", "usb", "--jobs", jobs, "--json"))
    assert (report["jobs"], report["mismatches"]) == (jobs, 0)
    assert jobs < 200 or (report["sharing_jobs"] > 0 and report["entries"] > 0)


@pytest.mark.lengthy
@pytest.mark.parametrize("boards, ranks, ranks_with_boards", [(2, 1, 1), (2, 3, 2)])
def test_boards_are_shared_out(emulated, run_json, boards, ranks, ranks_with_boards):
    arguments = [*PLAIN, "--accel", "usb", "--ranks", ranks, "--json"]
    found = last_json(emulated(f"--boards {boards}", *arguments))
    assert [rank["chip_jobs"] for rank in found["by_rank"]][ranks_with_boards:] in ([], [0])
    assert found["chip_jobs"] > 0 and "news" not in found
    if ranks == 1:
        assert found["score_cp"] == run_json(*PLAIN, "--accel", "model")["score_cp"]


@pytest.mark.lengthy
def test_the_first_of_two_ranks_holds_a_ballot(emulated):
    """The root is split early, so that the other rank is lent moves that have bonuses."""
    numbers = [
        "BallotNodeNs=0",
        "BallotFirstDepth=3",
        "BallotEvenTurns=1",
        "NeighbourSplitMinDepth=4",
    ]
    settings = [word for number in numbers for word in ("--set", number)]
    search = ("search", "--fen", MIDDLEGAME, "--depth", 13, "--accel", "usb", "--ranks", 2)
    found = last_json(emulated("--boards 1", *search, *settings, "--json"))
    assert found["chip_jobs"] > 0 and found["splits"] > 0 and "news" not in found
    assert abs(found["score_cp"]) < 250
    chess.Board(MIDDLEGAME).variation_san([chess.Move.from_uci(move) for move in found["pv"]])


def search_while(engine, sent):
    """Sends the emulator a signal once the search is under way. Gives what the engine said."""
    engine.ask(f"position fen {MIDDLEGAME}\ngo infinite", "info depth 5")
    engine.process.send_signal(sent)
    time.sleep(2.5)
    lines = engine.ask("stop", "bestmove")
    assert chess.Move.from_uci(lines[-1].split()[1]) in chess.Board(MIDDLEGAME).legal_moves
    scores = [int(line.split(" cp ")[1].split()[0]) for line in lines if " cp " in line]
    assert all(abs(score) < 250 for score in scores)
    return " ".join(line for line in lines if line.startswith("info string"))


@pytest.mark.parametrize(
    "board, trouble, recovery",
    [
        ("--fault unplug", "was unplugged", "in use again"),
        slow_case("--fault hang", "every core failed its self-test", "in use again"),
        slow_case("--fault hang --cores 2", "core 0 failed its self-test, and is fenced off", ""),
        slow_case("--fault reset", "it was reset", ""),
        slow_case("--fault noise", "noise on its link", ""),
    ],
)
def test_a_search_outlives_its_board(emulate, zaffre, board, trouble, recovery):
    with UciClient(emulate, *board.split(), "--later", "--", zaffre, "--accel", "usb") as engine:
        engine.ask("isready", "readyok")
        said = search_while(engine, signal.SIGUSR1)
        for _ in range(10):  # the emulator's watchdog and self-test take seconds
            if trouble not in said:
                said += search_while(engine, signal.SIGUSR1 * ("reset" not in board))
        assert trouble in said and ("hang" in board) == ("a core hung" in said)
        engine.process.send_signal(signal.SIGUSR2)
        time.sleep(0.3)
        lines = engine.ask("ucinewgame\nposition startpos\ngo depth 7", "bestmove")
        assert recovery in " ".join(lines) and "without it" not in " ".join(lines)


@pytest.mark.parametrize(
    "fault, cure",
    [
        ("blank", "boards flash"),
        ("busy", "it is busy"),
        ("forbidden", "udev"),
        ("hang", "self-test"),
    ],
)
def test_a_board_that_cannot_be_used_says_why(emulated, fault, cure):
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    quick = os.environ | {"ZAFFRE_USB_SLOWDOWN": "3" if fault == "blank" else "150"}
    done = emulated(f"--fault {fault}", "search", "--accel", "usb", wrapper=unprivileged, env=quick)
    assert done.returncode == 1 and "board EMU1" in done.stderr and cure in done.stderr


@pytest.mark.parametrize("command", ["boards", "boards test", "boards flash", "search --accel usb"])
def test_a_device_that_is_not_ours_is_never_opened(emulated, command):
    done = emulated("--fault foreign", *command.split())
    assert done.returncode == (0 if command == "boards" else 2)
    assert "--serial" in done.stdout + done.stderr and "was opened" not in done.stderr


@pytest.mark.lengthy
def test_a_serial_number_makes_a_device_ours(emulated):
    done = emulated("--fault foreign", "boards", "test", "--serial", "emu1", "--json")
    (board,) = last_json(done)["boards"]
    assert board["sound"] and board["cores"] == 1 and "was opened" in done.stderr
    assert "EMU7" in emulated("", "boards", "--serial", "EMU1,EMU7").stderr


@pytest.mark.lengthy
@pytest.mark.parametrize(
    "report", sorted(BITSTREAMS.glob("*/report.json")), ids=lambda p: p.parent.name
)
def test_each_shipped_board_passes_its_test(emulated, report):
    routed = json.loads(report.read_text())
    done = emulated(f"--model {report.parent.name}", "boards", "test", "--serial", "EMU1", "--json")
    (board,) = last_json(done)["boards"]
    assert board["sound"] and "0 of 200 jobs differ" in board["state"]
    assert "its SDRAM works" in board["state"]
    assert (board["small_cores"], board["clock_mhz"]) == (routed["small_core"], routed["clock_mhz"])
    assert routed["fmax_mhz"] >= routed["clock_mhz"]


@pytest.mark.lengthy
def test_a_stuck_line_of_the_sdram_is_found(emulated):
    done = emulated("--model ulx3s-45f --fault sdram", "boards", "test", "--serial", "EMU1")
    assert done.returncode == 1 and "0 of 200 jobs differ" in done.stdout
    assert "its SDRAM loses entries" in done.stdout


@pytest.fixture
def flash(emulated, tmp_path):
    """Runs `boards flash` with a loader that finds this IDCODE, and then prints its arguments."""

    def run_flash(*flags, idcode="0x41113043", status=0, link="uart"):
        loader = tmp_path / "openFPGALoader"
        found = f"index 0:\\n\\tidcode {idcode}\\n\\tmanufacturer lattice\\n"
        loader.write_text(
            f'#!/bin/sh\n[ "$3" = --detect ] && printf "{found}" && exit\n'
            f'echo "$@"\nexit {status}\n'
        )
        loader.chmod(0o755)
        environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
        return emulated(f"--link {link}", "boards", "flash", *flags, env=environment)

    return run_flash


def test_flashing_names_the_board_to_the_loader(flash):
    words = flash().stdout.split()
    assert words[:3] == ["--board=ulx3s", "--ftdi-serial=EMU1", "--write-sram"]
    assert Path(words[-1]).read_bytes().startswith(b"\x1f\x8b")
    assert flash(link="fifo").returncode == 2


@pytest.mark.parametrize(
    "idcode, flags, folder",
    [
        ("0x41113043", (), "ulx3s-85f"),
        ("0x41112043", (), "ulx3s-45f"),
        ("0x1112043", (), "ulx3s-45f"),
        ("none", (), "ulx3s-85f"),
        ("0x41113043", ("--model", "ULX3S-45F"), "ulx3s-45f"),
    ],
)
def test_flashing_picks_the_bitstream_by_the_part(flash, idcode, flags, folder):
    assert Path(flash(*flags, idcode=idcode).stdout.split()[-1]).parent.name == folder


def test_a_part_with_no_bitstream_is_named(flash):
    small = flash(idcode="0x21111043")
    assert (small.returncode, small.stdout) == (1, "") and "0x21111043" in small.stderr
    variant = flash(idcode="0x81113043", status=1)
    assert variant.returncode == 1 and "LFE5UM5G" in variant.stderr


def test_a_bootloader_is_not_overwritten_unawares(flash):
    plain, past = flash("--permanent"), flash("--permanent", "--past-bootloader")
    assert "--write-flash" in plain.stdout and "--offset" not in plain.stdout
    assert "bootloader" in plain.stderr and past.stderr == ""
    assert f"--offset={0x200000}" in past.stdout.split()
    refused = flash("--permanent", status=1)
    assert "--past-bootloader" in refused.stderr.splitlines()[-1]
    assert "unprotect" not in refused.stdout
    assert flash("--past-bootloader").returncode == 2


def test_the_eeprom_settings_are_what_ftdi_eeprom_reads(run):
    lines = [line for line in run("boards", "eeprom").stdout.splitlines() if line[0] != "#"]
    settings = dict(line.split("=") for line in lines)
    assert (settings["cha_type"], settings["product_id"]) == ("FIFO", "0x6014")
    example = Path("/usr/share/doc/ftdi-eeprom/example.conf.gz")
    if not example.exists():
        pytest.skip("ftdi-eeprom's example is not installed")
    assert all(f"{key}=" in gzip.decompress(example.read_bytes()).decode() for key in settings)


@pytest.mark.lengthy
def test_the_hardware_bench_shows_the_link_and_then_the_cores_as_the_limit(run_json, tmp_path):
    plot = tmp_path / "board.svg"
    flags = ["--depths", "2,11", "--jobs", 300, "--play-ms", 5, "--plot", plot]
    shallow, deep = run_json("bench", "--hardware", *flags)["depths"]
    assert shallow["core_use"] < 0.5 < 0.85 < deep["core_use"] <= 1
    assert deep["link_use"] < shallow["link_use"] <= 1
    assert len(ElementTree.parse(plot).findall(".//{*}polyline")) == 5


@pytest.mark.lengthy
def test_a_changed_source_makes_the_bitstream_stale(tmp_path):
    root = Path(__file__).resolve().parents[2]
    kept = ["rtl", "firmware", "bitstreams", "host/core", "host/board", ".ci"]
    subprocess.run(["cp", "-r", "--parents", *kept, tmp_path], cwd=root, check=True)

    def check():
        command = [sys.executable, tmp_path / "rtl/flow/sources.py"]
        return subprocess.run(command, capture_output=True, text=True).stderr

    assert check() == ""
    for name in ("rtl/core/core_make.sv", "firmware/cores.c", "host/board/link.inc"):
        source = tmp_path / name
        original = source.read_text()
        source.write_text(original + "/* only a comment */\n")
        assert check() == ""
        source.write_text(original + "x\n")
        assert "older than its sources" in check()
        source.write_text(original)
    source = tmp_path / "rtl/core/wire_pkg.sv"
    source.write_text(source.read_text().replace("core/wire.inc", "other/wire.inc"))
    assert "other/wire.inc, which its hash does not cover" in check()

"""Proves the RTL's assertions with Yosys's `sat`, and shows that a planted fault fails each proof.

docs/proofs.md says what is proved. Usage: prove.py WORK_FOLDER [--quick] [NAME...]
"""

import argparse
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ("wire_pkg", "core_pkg", "board_pkg")
TIMEOUT_SECONDS = 1200
FAILURES = ("model found: FAIL", "model found for base case: FAIL", "time steps -> proof failed")


class Fault(NamedTuple):
    module: str
    right: str  # occurs once in it
    wrong: str


@dataclass(frozen=True)
class Proof:
    name: str
    modules: str  # the top first
    faults: tuple[Fault, ...]
    # For a pipeline: the cycles that flush any state. Other proofs are by induction.
    latency: int | None = None
    induction_steps: int = 4  # at most
    parameters: str = ""
    cut: str = ""  # modules whose outputs may be anything
    held: str = ""  # for `sat`
    has_two_clocks: bool = False
    is_slow: bool = False


CROSSING = "proof_crossing board_crossing core_slot_ram"
SPEC = "spec_square spec_attackers core_pieces"
PROOFS = (
    Proof(
        "sight",
        f"proof_sight core_sight {SPEC}",
        (Fault("core_pkg", "6'd7, ~FileH, ~FileA", "6'd7, ~FileH, Everywhere"),),
        latency=1,
        is_slow=True,
    ),
    Proof(
        "aggressor",
        f"proof_aggressor core_aggressor core_delay {SPEC}",
        (Fault("core_aggressor", "ThirdRank & empty", "ThirdRank"),),
        latency=3,
    ),
    Proof(
        "make",
        "proof_make core_make spec_square",
        (Fault("core_make", "square_set({3'd4, to6_i", "square_set({3'd3, to6_i"),),
        latency=1,
        cut="core_slot_ram",
    ),
    Proof(
        "stack",
        "core_search core_fold core_make core_enter core_loader core_tally core_delay",
        (Fault("core_enter", "is_settled_q14 || at_limit_q14 ||", "is_settled_q14 ||"),),
        latency=17,
        cut="core_stack core_victim core_aggressor core_sums core_pieces core_sight core_eval "
        "core_history core_targets core_repetition core_hash core_job_field core_slot_ram core_ram "
        "core_margin core_residuals core_root_moves core_findings core_crews core_paths "
        "core_deferrals core_annex",
        held="-set rst_ni 1",
    ),
    Proof(
        "port",
        "core_port core_handshake",
        (Fault("core_port", "&& !pending_o[slot] &&", "&&"),),
    ),
    Proof(
        "queue",
        "board_queue core_ram core_handshake",
        (Fault("board_queue", "tail_q != committed_q", "tail_q != head_q"),),
    ),
    Proof(
        "dispatcher",
        "board_dispatcher core_handshake",
        (Fault("board_dispatcher", "may_send && !busy_o[slot_q] &&", "may_send &&"),),
    ),
    Proof(
        "framer",
        "board_framer core_handshake",
        (Fault("board_framer", "if (valid_o && ready_i) is_escaped_q", "is_escaped_q"),),
    ),
    Proof(
        "ft232h",
        "board_ft232h",
        (
            Fault("board_ft232h", "PulseCycles = 5'd16", "PulseCycles = 5'd1"),
            Fault("board_ft232h", "state_d == Drive ||", "state_d == Idle || state_d == Drive ||"),
        ),
        induction_steps=24,
    ),
    Proof(
        "crossing",
        CROSSING,
        (Fault("board_crossing", "tail_gray_q != head_seen_q2 &&", "tail_q != head_seen_q2 &&"),),
        has_two_clocks=True,
    ),
    Proof(
        "late_crossing",
        CROSSING,
        (Fault("board_crossing", "filled_q < 5'(14 - Spare)", "filled_q < 5'(15 - Spare)"),),
        parameters="-chparam Spare 3",
        has_two_clocks=True,
    ),
)


def copy_sources(modules: str, folder: Path, fault: Fault | None) -> str:
    for module in modules.split():
        (path,) = ROOT.glob(f"rtl/*/{module}.sv")
        text = path.read_text()
        if fault and fault.module == module:
            if text.count(fault.right) != 1:
                sys.exit(f"{path} does not have `{fault.right}` once: update prove.py")
            text = text.replace(fault.right, fault.wrong)
        (folder / path.name).write_text(text)
    return " ".join(f"{module}.sv" for module in modules.split())


def script(proof: Proof, folder: Path, fault: Fault | None) -> str:
    top = proof.modules.split()[0]
    read = f"read_verilog -sv -formal -I{ROOT / 'host'} -I{ROOT / 'firmware'}"
    lines = [f"{read} {copy_sources(' '.join(PACKAGES), folder, fault)}"]
    if proof.cut:
        lines += [f"{read} -lib {copy_sources(proof.cut, folder, None)}"]
    lines += [f"{read} {copy_sources(proof.modules, folder, fault)}"]
    lines += [f"hierarchy -check -top {top} {proof.parameters}", "proc", "chformal -early"]
    lines += ["flatten", "chformal -assert2assume c:*given_*"]
    # A memory may give any word, which only makes a proof harder.
    lines += ["cutpoint t:$memrd* " + " ".join(f"t:*{name}*" for name in proof.cut.split())]
    lines += ["delete t:$memwr*", "opt_clean", "setundef -undriven -anyseq"]
    lines += ["select -assert-min 1 t:$assert", "delete -output", "opt -keepdc -fast"]
    lines += ["clk2fflogic" if proof.has_two_clocks else "async2sync", "dffunmap"]
    if proof.latency is None:
        method = f"-tempinduct -maxsteps {proof.induction_steps}"
    else:
        lines += ["setattr -unset init"]
        method = f"-seq {proof.latency + 1} -prove-skip {proof.latency}"
    lines += [f"sat {method} {proof.held} -set-assumes -prove-asserts -show-public"]
    return "\n".join(lines)


def attempt(proof: Proof, folder: Path, fault: Fault | None) -> tuple[str, Path]:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "prove.ys").write_text(script(proof, folder, fault))
    log = folder / "prove.log"
    command = ["yosys", "-q", "-l", str(log), "prove.ys"]
    subprocess.run(command, cwd=folder, capture_output=True, timeout=TIMEOUT_SECONDS)
    said = log.read_text()
    fails = any(words in said for words in FAILURES)
    return "not proved" if fails else "proved" if "SUCCESS!" in said else "Yosys stopped", log


def check(proof: Proof, work: Path) -> bool:
    started = time.monotonic()
    for number, fault in enumerate((None, *proof.faults)):
        verdict, log = attempt(proof, work / f"{proof.name}-{number}", fault)
        if verdict != ("not proved" if fault else "proved"):
            planted = f" with `{fault.wrong}` planted" if fault else ""
            print(f"{proof.name}: {verdict}{planted}; see {log}", flush=True)
            return False
    seconds = time.monotonic() - started
    print(f"{proof.name}: proved, and a planted fault fails it ({seconds:.0f} s)", flush=True)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("names", nargs="*", help="only these proofs")
    parser.add_argument("--quick", action="store_true", help="only those that CI runs")
    options = parser.parse_args()
    if unknown := set(options.names) - {proof.name for proof in PROOFS}:
        parser.error(f"there is no proof {unknown.pop()}")
    chosen = [proof for proof in PROOFS if proof.name in options.names or not options.names]
    chosen = [proof for proof in chosen if not (options.quick and proof.is_slow)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda proof: check(proof, options.work.resolve()), chosen))
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()

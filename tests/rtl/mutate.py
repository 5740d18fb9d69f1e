"""Copies the RTL with rules broken on purpose. One build holds every fault, each behind a switch.

Usage: mutate.py RTL_DIRECTORY OUTPUT_DIRECTORY
"""

import sys
from pathlib import Path

# By file: what goes wrong, an expression that occurs once, and the wrong one for it.
MUTANTS = {
    "core_movegen.sv": [
        ("castling through check", "(danger & 8'h70)", "(danger & 8'h50)"),
        ("castling long out of check", "(danger & 8'h1C)", "(danger & 8'h0C)"),
        ("castling over a knight on b1", "(~empty & 8'h0E)", "(~empty & 8'h0C)"),
        ("en passant ignores pins", "slider_checks == '0", "1'b1"),
        ("en passant leaves the taken pawn as a shield", "empty | passant_pawn", "empty"),
        ("the king retreats along a check", "empty | king", "empty"),
        ("pinned knights move", "free_rank_q & free_file_q", "free_rank_q | free_file_q"),
        ("a double check can be blocked", "several(core_pkg::files_of(checkers_q))", "1'b0"),
    ],
    "core_select.sv": [
        ("rooks are taken before queens", "(candidates & board_i.queens) != '0", "1'b0"),
    ],
    "core_control.sv": [
        ("no promotion to a knight", "kind > core_pkg::MovePromoteKnight", "kind > 3'd5"),
        ("a taken rook may castle", "~rights_lost(to)", "4'hF"),
        ("the fifty-move rule is late", "node_q.rule50 >= FiftyMoves", "node_q.rule50 > 100"),
        ("stalemate loses", "in_check_i ? Mated + {10'b0, ply_q} : '0", "Mated + ply_q"),
        ("mates have no distance", "{10'b0, ply_q}", "16'd1"),
        ("standing pat in check", "horizon && !in_check_i", "horizon"),
        ("no check extension", "job_i.check_extension", "1'b0"),
        ("no quiescence limit", "job_i.quiescence_limit", "1'b0"),
        ("the stack has no limit", "ply_q == job_i.ply_limit", "1'b0"),
        ("both sides get the bias", "-bias_o", "bias_o"),
        ("the budget is one too large", "nodes_q == job_i.budget", "nodes_q > job_i.budget"),
    ],
    "core_repetition.sv": [
        ("a lane misses repetitions", "key == key_i", "key == key_i && lane != 3"),
    ],
    "core_totals.sv": [
        ("en passant is not in the key", "passant_i.west || passant_i.east", "1'b0"),
        ("castling is not in the key", "castling_i[i]", "1'b0"),
    ],
    "core_terms.sv": [
        ("pawns pass their neighbours", "beside(enemy_pawns)", "64'b0"),
    ],
}


def main() -> None:
    source, target = map(Path, sys.argv[1:])
    target.mkdir(parents=True, exist_ok=True)
    names: list[str] = []
    for file in (source / "sources.txt").read_text().split():
        text = (source / file).read_text()
        for name, right, wrong in MUTANTS.get(file, []):
            if text.count(right) != 1:
                sys.exit(f"{file} has `{right}` {text.count(right)} times: update mutate.py")
            switch = f'$c32("active_mutant") == {len(names)}'
            text = text.replace(right, f"({switch} ? ({wrong}) : ({right}))")
            names.append(name)
        (target / file).write_text(text)
    (target / "mutant_names.h").write_text("".join(f'"{name}",\n' for name in names))


if __name__ == "__main__":
    main()

"""Copies the RTL with rules broken on purpose. One build holds every fault, each behind a switch.

Usage: mutate.py RTL_DIRECTORY OUTPUT_DIRECTORY
"""

import sys
from pathlib import Path

# By file: what goes wrong, an expression that occurs once, and the wrong one for it.
MUTANTS = {
    "core_targets.sv": [
        ("castling through check", "8'h70", "8'h50"),
        ("castling long out of check", "8'h1C", "8'h0C"),
        ("castling over a knight on b1", "(~empty[7:0] & 8'h0E)", "(~empty[7:0] & 8'h0C)"),
        ("a king may be left in check", "(ours8_i.any & pieces8_i.kings & enemy) != '0", "1'b0"),
        ("a diagonal check cannot be blocked", "diagonal != '0", "1'b0"),
        ("a threatened rook does not flee", "(by_minors & pieces8_i.rooks) != '0", "1'b0"),
    ],
    "core_victim.sv": [
        ("rooks are taken with the minor pieces", "(sound & pieces.rooks) != '0", "1'b0"),
        ("no killers", "quiet[killer1_i.to]", "1'b0"),
    ],
    "core_aggressor.sv": [
        ("a pawn jumps over a piece", "ThirdRank & empty", "ThirdRank"),
        ("a backed piece is never safe", "core_pkg::several({2'b0, ours})", "1'b0"),
    ],
    "core_fold.sv": [
        ("a deferred move is not counted", "(counts || news0_i.is_deferred)", "counts"),
        ("a dismissed slot searches on", "searching_q1 && !is_dismissed1_i", "searching_q1"),
        ("stalemate loses", "facts_q2.in_check", "1'b1"),
        ("mates have no distance", "{11'b0, turn2_o.ply}", "16'd1"),
        ("a reduced move is not searched again", "progress1_o.reduced", "1'b0"),
        ("a partial root is stored", "turn2_o.ply == '0 && turn2_o.is_partial", "1'b0"),
        ("no late-move pruning", "(limited_q1 && late)", "1'b0"),
    ],
    "core_crews.sv": [
        ("the first job gets every helper", "later != '0", "1'b0"),
    ],
    "core_paths.sv": [
        ("no move is taken", "others != '0", "1'b0"),
        ("no slot is recalled", "recalls_q12 && others[slot]", "1'b0"),
        ("a slot is inside a node that it has left", "height_q > 5'(level_q12)", "1'b1"),
    ],
    "core_deferrals.sv": [
        ("a deferred move is forgotten", "defers_q4 || had_deferred_q4", "defers_q4"),
    ],
    "core_make.sv": [
        ("a resumed move forgets its reduction", "resumes && progress6_i.reduced", "1'b0"),
        ("a resumed move is never deferred", "(picks || resumes)", "picks"),
        ("a node with no hint keeps its depth", "6'(lacks_hint)", "6'd0"),
        ("no promotion to a knight", "move.kind > core_pkg::MovePromoteKnight", "move.kind > 3'd5"),
        ("a taken rook may castle", "rights_lost(to6_i)", "4'h0"),
        ("no check extension", "turn6_i.features.check_extension", "1'b0"),
        ("a pass is reduced too little", "{3'b0, depth[4:2]}", "6'd0"),
    ],
    "core_enter.sv": [
        ("the fifty-move rule is late", "7'(wire_pkg::CORE_FIFTY_MOVES)", "7'd101"),
        ("standing pat in check", "at_horizon9 && !in_check9_i", "at_horizon9"),
        ("no quiescence limit", "turn9_i.features.quiescence_limit", "1'b0"),
        ("a resumed move counts twice", "turn9_i.resumes", "1'b0"),
        ("a stored node asks the annex", "may_ask13 && !found13_i", "may_ask13"),
        ("the stack has no limit", "ply9 == turn9_i.ply_limit", "1'b0"),
        ("both sides get the bias", "residual_q13 - job_bias", "residual_q13 + job_bias"),
        ("castling is not in the key", "rights[i]", "1'b0"),
        ("another job's scores are believed", "entry13_i.serial == turn13_i.serial", "1'b1"),
        ("the hash table ignores depth", "entry13_i.depth >= depth13[4:0]", "1'b1"),
        ("a partial root can be mated", "is_root_q13 && turn13_i.is_partial", "1'b0"),
        ("the margin for being behind is fixed", "16'(behind_q)", "16'd61"),
    ],
    "core_hash.sv": [
        ("the turn just ahead is not seen", "writes_q13[place] && meets_first_q12", "1'b0"),
        ("the third turn ahead is not seen", "writes_q14[place] && meets_third_q11", "1'b0"),
        ("a deep entry is not kept", "deep.serial == entry_q12.serial", "1'b0"),
        ("the host's entries are lost", "given_valid_i && given_ready_o", "1'b0"),
    ],
    "core_findings.sv": [
        (
            "the least depth is not reported",
            "finding9.depth >= report_depth9",
            "finding9.depth > report_depth9",
        ),
    ],
    "core_root_moves.sv": [
        ("the excluded move is searched", "squares7_i == excluded7", "1'b0"),
        ("targets are skipped at every ply", "is_root9_i ? skipped9 : '0", "skipped9"),
    ],
    "core_residuals.sv": [
        ("a victim keeps its residual", "10'($signed(values[23:16]))", "10'd0"),
    ],
    "core_port.sv": [
        ("a reported bound is never a lower one", "report_i.is_lower_bound", "1'b0"),
    ],
    "core_tally.sv": [
        ("the budget is one too large", "nodes == budget_q14", "nodes > budget_q14"),
    ],
    "core_repetition.sv": [
        ("a bank misses repetitions", "key == key_q11", "key == key_q11 && bank != 3"),
    ],
    "core_history.sv": [
        ("a failed move keeps its history", "counter != '0", "1'b0"),
    ],
    "core_network.sv": [
        ("a sum that has wrapped round fires", "sum9[6:5] == '1", "1'b0"),
        ("the men are miscounted", "~vacancies_q9[4:2]", "vacancies_q9[4:2]"),
    ],
    "core_pawn_terms.sv": [
        ("pawns pass their neighbours", "core_pkg::beside(enemy_pawns)", "64'b0"),
    ],
    "core_attack_terms.sv": [
        ("a defended piece hangs", "ours8_i.any & ~theirs8_i.any", "ours8_i.any"),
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

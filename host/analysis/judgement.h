/* How bad a move is, from the mover's score with its best move and with the one that it played. */
#pragma once

typedef enum {
    JUDGEMENT_NONE,
    JUDGEMENT_INACCURACY,
    JUDGEMENT_MISTAKE,
    JUDGEMENT_BLUNDER,
    JUDGEMENTS,
} move_judgement;

/* A person's winning chances, from -1 to 1. People turn a lead into a win less surely than the
 * engine does, so this is flatter than eval/wdl.h. */
double judgement_chances(int score);

move_judgement judgement_of(int best_score, int played_score);

/* Scores past ten pawns, mates too, count as ten pawns. */
int judgement_loss_cp(int best_score, int played_score);

/* From 0 to 100, for a player who lost this much of its chances with the average move. */
double judgement_accuracy(double mean_lost_chances);

/* "inaccuracy", "mistake", "blunder", or NULL. */
const char *judgement_name(move_judgement judgement);

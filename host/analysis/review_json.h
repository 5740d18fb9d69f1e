/* A concluded review as JSON. Each call writes keys into the object that is open. */
#pragma once
#include "analysis/review.h"
#include "base/json.h"

/* `white` and `black`, each with name, accuracy and counts; and `result`. */
void review_json_players(json_writer *json, const game_review *review);

/* One move, `ply` being from 0. docs/analysis.md lists the keys. */
void review_json_move(json_writer *json, const game_review *review, int ply);

/* All that a page needs to show the game without knowing the rules: the players, `tags`, `start`
 * and `moves`, with a FEN for every step of the game and of the lines of its marked moves. */
void review_json_game(json_writer *json, const game_review *review);

/* How a self-play game is written in PGN: a tag gives the version, and the comment after each
 * searched move is the search's score before it, in centipawns for White. */
#pragma once
#include "base/text.h"
#include "base/util.h"
#include "chess/pgn.h"

#define SELFPLAY_TAG "ZaffreSelfPlay"
enum { SELFPLAY_VERSION = 1 };

/* 0 for any other game, whose comments may mean anything. */
static inline int64_t selfplay_record_version(const pgn_game *game) {
    const char *tag = pgn_find_tag(game, SELFPLAY_TAG);
    int64_t version = 0;
    return tag && text_to_int(tag, &version) ? version : 0;
}

/* The result is also in a tag, so only the count of moves shows that a game was cut short. */
static inline bool selfplay_record_is_whole(const pgn_game *game) {
    const char *tag = pgn_find_tag(game, "PlyCount");
    int64_t plies = 0;
    return tag && text_to_int(tag, &plies) && plies == game->ply_count && plies > 0 &&
           game->plies[plies - 1].comment;
}

/* SCORE_NONE for a move that was not searched. */
static inline int selfplay_record_score(const pgn_ply *ply) {
    int64_t score = 0;
    bool valid = ply->comment && text_to_int(ply->comment, &score) && score >= -SCORE_MATE &&
                 score <= SCORE_MATE;
    return valid ? (int)score : SCORE_NONE;
}

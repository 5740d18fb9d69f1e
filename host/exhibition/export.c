#include "exhibition/export.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/util.h"

enum { REMARK_BYTES = 128 + FINISH_TEXT_BYTES };

static int write_time(char *text, const char *command, int64_t time_ms) {
    int64_t seconds = time_ms / 1000;
    return sprintf(text, "[%%%s %" PRId64 ":%02d:%02d] ", command, seconds / 3600,
                   (int)(seconds / 60 % 60), (int)(seconds % 60));
}

/* Evaluations are White's, as the programs that read them expect. */
static char *write_remark(const ledger *match, const ledger_ply *ply, int mover, bool shows_score,
                          char *text) {
    if (match->control.period_count)
        text += write_time(text, "clk", ply->left_ms);
    text += write_time(text, "emt", ply->spent_ms);
    int sign = mover == WHITE ? 1 : -1;
    if (shows_score && ply->is_from_book)
        text += sprintf(text, "book ");
    else if (shows_score && ply->score != SCORE_NONE && score_is_mate(ply->score))
        text += sprintf(text, "[%%eval #%d,%d] ", sign * score_mate_moves(ply->score), ply->depth);
    else if (shows_score && ply->score != SCORE_NONE)
        text += sprintf(text, "[%%eval %.2f,%d] ", sign * ply->score / 100.0, ply->depth);
    return text;
}

static void write_game(const ledger *match, const ledger_game *game, const pgn_ply *plies,
                       FILE *stream) {
    char round[16];
    char engine[64];
    char control[TIME_CONTROL_TEXT_BYTES];
    char records[24];
    snprintf(round, sizeof round, "%d", (int)(game - match->games) + 1);
    snprintf(engine, sizeof engine, game->elo ? "Zaffre (level %d)" : "Zaffre", game->elo);
    snprintf(records, sizeof records, "%" PRId64, game->head.records);
    time_control_format(&match->control, control);
    bool is_white = game->player_color == WHITE;
    const pgn_tag tags[] = {
        {"Event", match->event},
        {"Date", game->date},
        {"Round", round},
        {"White", is_white ? game->player : engine},
        {"Black", is_white ? engine : game->player},
        {"WhiteType", is_white ? "human" : "program"},
        {"BlackType", is_white ? "program" : "human"},
        {"TimeControl", control},
        {"Termination", game->how == FINISH_FLAG      ? "time forfeit"
                        : game->how == FINISH_ARBITER ? "adjudication"
                        : game->how                   ? "normal"
                                                      : "unterminated"},
        {"LogRecords", records},
        {EXPORT_HEAD_TAG, game->head.hash},
    };
    pgn_write(stream, &(pgn_game){.start = match->start,
                                  .result = game->result,
                                  .tags = tags,
                                  .tag_count = COUNT_OF(tags),
                                  .plies = plies,
                                  .ply_count = game->ply_count});
}

bool export_pgn(const ledger *match, bool shows_all, FILE *stream) {
    bool has_room = true;
    for (int i = 0; i < match->game_count && has_room; i++) {
        const ledger_game *game = &match->games[i];
        pgn_ply *plies = calloc(game->ply_count + 1U, sizeof *plies);
        char(*remarks)[REMARK_BYTES] = calloc(game->ply_count + 1U, sizeof *remarks);
        has_room = plies && remarks;
        for (int ply = 0; ply < game->ply_count && has_room; ply++) {
            char *end = write_remark(match, &game->plies[ply], ledger_mover(match, ply),
                                     shows_all || game->how, remarks[ply]);
            if (game->how && ply == game->ply_count - 1)
                laws_describe(game->how, game->result, end);
            plies[ply] = (pgn_ply){game->plies[ply].move, .comment = remarks[ply]};
        }
        if (has_room)
            write_game(match, game, plies, stream);
        free(plies);
        free(remarks);
    }
    return has_room;
}

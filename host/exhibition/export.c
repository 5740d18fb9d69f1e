#include "exhibition/export.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { REMARK_BYTES = 128 + FINISH_TEXT_BYTES };

static int write_time(char *text, const char *command, int64_t time_ms) {
    int64_t seconds = time_ms / 1000;
    return sprintf(text, "[%%%s %" PRId64 ":%02d:%02d] ", command, seconds / 3600,
                   (int)(seconds / 60 % 60), (int)(seconds % 60));
}

/* Evaluations are White's, as the programs that read them expect. */
static char *write_score(const ledger_ply *ply, int mover, char *text) {
    int sign = mover == WHITE ? 1 : -1;
    if (ply->score != SCORE_NONE && score_is_mate(ply->score))
        text += sprintf(text, "[%%eval #%d,%d] ", sign * score_mate_moves(ply->score), ply->depth);
    else if (ply->score != SCORE_NONE)
        text += sprintf(text, "[%%eval %.2f,%d] ", sign * ply->score / 100.0, ply->depth);
    return text;
}

static const time_control *control_of(const ledger *match, const ledger_game *game, int color) {
    return color == game->player_color ? &match->settings.control : &match->settings.engine_control;
}

enum { TAGS_MAX = 20 };

typedef struct {
    int count;
    pgn_tag tags[TAGS_MAX];
    char values[TAGS_MAX][TIME_CONTROL_TEXT_BYTES];
} tag_list;

/* Returns the room for its value. */
static char *add_tag(tag_list *list, const char *name) {
    list->tags[list->count] = (pgn_tag){name, list->values[list->count]};
    return list->values[list->count++];
}

static void add_players(const ledger *match, const ledger_game *game, bool has_ratings,
                        tag_list *list) {
    int engine_rating = game->elo ? game->elo : match->settings.engine_rating;
    bool is_white = game->player_color == WHITE;
    stpcpy(add_tag(list, is_white ? "White" : "Black"), game->player);
    sprintf(add_tag(list, is_white ? "Black" : "White"), game->elo ? "Zaffre (level %d)" : "Zaffre",
            game->elo);
    for (int color = WHITE; color < COLORS && has_ratings; color++) {
        int rating = color == game->player_color ? game->rating : engine_rating;
        sprintf(add_tag(list, color == WHITE ? "WhiteElo" : "BlackElo"), rating ? "%d" : "-",
                rating);
    }
    stpcpy(add_tag(list, "WhiteType"), is_white ? "human" : "program");
    stpcpy(add_tag(list, "BlackType"), is_white ? "program" : "human");
}

static void add_controls(const ledger *match, const ledger_game *game, tag_list *list) {
    char controls[COLORS][TIME_CONTROL_TEXT_BYTES];
    for (int color = WHITE; color < COLORS; color++)
        time_control_format(control_of(match, game, color), controls[color]);
    stpcpy(add_tag(list, "TimeControl"), controls[game->player_color]);
    if (strcmp(controls[WHITE], controls[BLACK]) != 0) {
        stpcpy(add_tag(list, "WhiteTimeControl"), controls[WHITE]);
        stpcpy(add_tag(list, "BlackTimeControl"), controls[BLACK]);
    }
}

static void list_tags(const ledger *match, const ledger_game *game, bool is_version_1,
                      tag_list *list) {
    stpcpy(add_tag(list, "Event"), match->settings.event);
    stpcpy(add_tag(list, "Site"), match->settings.site);
    stpcpy(add_tag(list, "Date"), game->date);
    sprintf(add_tag(list, "Round"), "%d", game->round);
    add_players(match, game, !is_version_1, list);
    if (match->settings.boards > 1)
        sprintf(add_tag(list, "Board"), "%d", game->board + 1);
    add_controls(match, game, list);
    stpcpy(add_tag(list, "Termination"), game->how == FINISH_FLAG        ? "time forfeit"
                                         : game->how == FINISH_ARBITER   ? "adjudication"
                                         : game->how == FINISH_ABANDONED ? "abandoned"
                                         : game->how                     ? "normal"
                                                                         : "unterminated");
    sprintf(add_tag(list, EXPORT_RECORDS_TAG), "%" PRId64, game->head.records);
    stpcpy(add_tag(list, EXPORT_HEAD_TAG), game->head.hash);
}

struct export_game {
    pgn_game pgn;
    tag_list list;
    pgn_ply *plies;
    char remarks[][REMARK_BYTES];
};

export_game *export_game_create(const ledger *match, const ledger_game *game, export_detail detail,
                                bool is_version_1) {
    export_game *self = calloc(1, sizeof *self + (size_t)game->ply_count * REMARK_BYTES);
    if (!self || !(self->plies = calloc(game->ply_count + 1U, sizeof *self->plies))) {
        free(self);
        return NULL;
    }
    for (int i = 0; i < game->ply_count; i++) {
        const ledger_ply *ply = &game->plies[i];
        char *end = self->remarks[i];
        if (control_of(match, game, ledger_mover(game, i))->period_count)
            end += write_time(end, "clk", ply->left_ms);
        end += write_time(end, "emt", ply->spent_ms);
        /* A level misjudges on purpose, so its scores are no evaluation of the game. */
        if (detail == EXPORT_EVALUATIONS && ply->is_from_book)
            end = stpcpy(end, "book ");
        else if (detail == EXPORT_EVALUATIONS && (!game->elo || is_version_1))
            end = write_score(ply, ledger_mover(game, i), end);
        if (game->how && i == game->ply_count - 1)
            laws_describe(game->how, game->result, end);
        self->plies[i] = (pgn_ply){ply->move, .comment = self->remarks[i]};
    }
    list_tags(match, game, is_version_1, &self->list);
    self->pgn = (pgn_game){.start = game->start,
                           .result = game->result,
                           .tags = self->list.tags,
                           .tag_count = self->list.count,
                           .plies = self->plies,
                           .ply_count = game->ply_count};
    return self;
}

void export_game_free(export_game *self) {
    if (self)
        free(self->plies);
    free(self);
}

const pgn_game *export_game_pgn(const export_game *self) {
    return &self->pgn;
}

bool export_pgn(const ledger *match, const export_choice *choice, FILE *stream) {
    for (int i = 0; i < match->game_count; i++) {
        const ledger_game *game = &match->games[i];
        export_detail detail =
            choice->detail_of ? choice->detail_of(choice->context, game) : EXPORT_EVALUATIONS;
        if (detail == EXPORT_NOTHING)
            continue;
        export_game *exported = export_game_create(match, game, detail, choice->is_version_1);
        if (!exported)
            return false;
        pgn_write(stream, &exported->pgn);
        export_game_free(exported);
    }
    return true;
}

char *export_pgn_text(const ledger *match, const export_choice *choice) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&text, &bytes);
    bool is_written = stream && export_pgn(match, choice, stream);
    if (stream && fclose(stream) == 0 && is_written)
        return text;
    free(text);
    return NULL;
}

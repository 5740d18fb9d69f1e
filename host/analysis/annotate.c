#include "analysis/annotate.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/util.h"
#include "chess/notation.h"

/* The tag's value is the version of the wording below, by which a later review knows it. */
#define REVIEW_TAG "ZaffreReview"
#define REVIEW_VERSION "1"
#define EVAL_OPENING "[%eval "
#define ADVICE_ENDING " was best."

enum { EVAL_BYTES = REVIEW_SCORE_BYTES + 16, ACCURACY_BYTES = 8 };

static const struct {
    const char *opening;
    uint8_t nag;
} marks[JUDGEMENTS] = {
    {"", 0},
    {" Inaccuracy. ", NAG_DUBIOUS},
    {" Mistake. ", NAG_MISTAKE},
    {" Blunder. ", NAG_BLUNDER},
};

/* What one ply's annotations point to. */
typedef struct {
    char *comment;
    pgn_variation *variations;
    pgn_ply line[REVIEW_LINE_PLIES];
    char line_eval[EVAL_BYTES];
} ply_parts;

static bool starts_with(const char *text, const char *opening) {
    return text && strncmp(text, opening, strlen(opening)) == 0;
}

/* Ours is the last comment. Returns how much comes before it, and tells what judgement it gave. */
static int own_length(const pgn_game *game, const char *comment, move_judgement *earlier) {
    *earlier = JUDGEMENT_NONE;
    if (!comment)
        return 0;
    const char *joint = strrchr(comment, *PGN_COMMENT_BREAK);
    const char *last = joint ? joint + 1 : comment;
    const char *bracket = strchr(last, ']');
    if (!pgn_find_tag(game, REVIEW_TAG) || !starts_with(last, EVAL_OPENING) || !bracket)
        return (int)strlen(comment);
    const char *ending = strstr(last, ADVICE_ENDING);
    for (move_judgement each = JUDGEMENT_INACCURACY; each < JUDGEMENTS && ending; each++)
        if (starts_with(bracket + 1, marks[each].opening) && strcmp(ending, ADVICE_ENDING) == 0)
            *earlier = each;
    if (bracket[1] && *earlier == JUDGEMENT_NONE)
        return (int)strlen(comment);
    return joint ? (int)(joint - comment) : 0;
}

int annotate_own_comment_length(const pgn_game *game, int ply) {
    move_judgement earlier;
    return own_length(game, game->plies[ply].comment, &earlier);
}

/* Ours is bare, but for a score on its first move. One that someone has added to stays. */
static bool is_our_line(const pgn_variation *line) {
    const char *comment = line->plies[0].comment;
    bool is_bare = !line->comment && starts_with(comment, EVAL_OPENING) &&
                   strcspn(comment, "]") + 1 == strlen(comment);
    for (int i = 0; i < line->ply_count; i++)
        is_bare &= !line->plies[i].variations && !line->plies[i].nags[0] &&
                   (i == 0 || !line->plies[i].comment);
    return is_bare;
}

static void replace_mark(pgn_ply *ply, move_judgement earlier, move_judgement judgement) {
    uint8_t kept[PGN_MAX_NAGS] = {0};
    int count = 0;
    bool is_marked = false;
    for (int i = 0; i < PGN_MAX_NAGS && ply->nags[i]; i++) {
        if (ply->nags[i] != marks[earlier].nag) {
            is_marked |= ply->nags[i] <= NAG_DUBIOUS;
            kept[count++] = ply->nags[i];
        }
    }
    int added = judgement != JUDGEMENT_NONE && !is_marked && count < PGN_MAX_NAGS;
    ply->nags[0] = marks[judgement].nag;
    memcpy(ply->nags + added, kept, (size_t)(PGN_MAX_NAGS - added));
}

static void format_eval(int white_score, char text[EVAL_BYTES]) {
    char score[REVIEW_SCORE_BYTES];
    snprintf(text, EVAL_BYTES, "%s%s]", EVAL_OPENING, review_score_text(white_score, score));
}

static pgn_variation better_line(const move_review *move, ply_parts *parts) {
    for (int i = 0; i < move->best.length; i++)
        parts->line[i].move = move->best.moves[i];
    int score = move->best.score;
    if (score_is_mate(score)) /* after the move, mate is a ply nearer */
        score += score > 0 ? 1 : -1;
    format_eval(move->before.side == WHITE ? score : -score, parts->line_eval);
    parts->line[0].comment = parts->line_eval;
    return (pgn_variation){.ply_count = move->best.length, .plies = parts->line};
}

static bool replace_line(pgn_ply *ply, move_judgement earlier, const move_review *move,
                         ply_parts *parts) {
    size_t room = 1;
    for (const pgn_variation *line = ply->variations; line; line = line->next)
        room++;
    pgn_variation *lines = parts->variations = calloc(room, sizeof *lines);
    if (!lines)
        return false;
    int count = 0;
    for (const pgn_variation *line = ply->variations; line; line = line->next)
        if (line->next || earlier == JUDGEMENT_NONE || !is_our_line(line))
            lines[count++] = *line;
    bool is_wanted = move->judgement != JUDGEMENT_NONE;
    for (int i = 0; i < count; i++)
        is_wanted &= lines[i].plies[0].move != move->best.moves[0];
    if (is_wanted)
        lines[count++] = better_line(move, parts);
    for (int i = 0; i < count; i++)
        lines[i].next = i + 1 < count ? &lines[i + 1] : NULL;
    ply->variations = count ? lines : NULL;
    return true;
}

/* Our score comes last, where python-chess takes it for the move's. */
static bool annotate_ply(const game_review *review, int number, pgn_ply *ply, ply_parts *parts) {
    const move_review *move = &review->moves[number];
    *ply = review->game->plies[number];
    move_judgement earlier;
    int own = own_length(review->game, ply->comment, &earlier);
    char eval[EVAL_BYTES];
    format_eval(review_white_score(review, number + 1), eval);
    char advice[REASON_BYTES + 48] = "";
    char san[MOVE_TEXT_BYTES];
    if (move->judgement != JUDGEMENT_NONE)
        snprintf(advice, sizeof advice, "%s%s %s" ADVICE_ENDING, marks[move->judgement].opening,
                 move->reason, notation_san(&move->before, move->best.moves[0], san));
    const char *joint = review->game->is_whole ? PGN_COMMENT_BREAK : " ";
    char *comment = NULL;
    if (asprintf(&comment, "%.*s%s%s%s", own, own ? ply->comment : "", own ? joint : "", eval,
                 advice) < 0)
        return false;
    ply->comment = parts->comment = comment;
    replace_mark(ply, earlier, move->judgement);
    return replace_line(ply, earlier, move, parts);
}

static void set_tag(pgn_game *game, pgn_tag tags[PGN_MAX_TAGS], const char *name,
                    const char *value) {
    int at = 0;
    while (at < game->tag_count && strcasecmp(tags[at].name, name) != 0)
        at++;
    if (at < PGN_MAX_TAGS) {
        tags[at] = (pgn_tag){name, value};
        game->tag_count = max_int(game->tag_count, at + 1);
    }
}

static void write_with_tags(FILE *stream, const game_review *review, const pgn_ply *plies) {
    static const char *const accuracy_tags[COLORS] = {"WhiteAccuracy", "BlackAccuracy"};
    pgn_game game = *review->game;
    pgn_tag tags[PGN_MAX_TAGS];
    for (int i = 0; i < game.tag_count; i++)
        tags[i] = game.tags[i];
    game.tags = tags;
    game.plies = plies;
    if (!pgn_find_tag(&game, "Annotator"))
        set_tag(&game, tags, "Annotator", "Zaffre " ZAFFRE_VERSION);
    set_tag(&game, tags, REVIEW_TAG, REVIEW_VERSION);
    char accuracies[COLORS][ACCURACY_BYTES];
    for (int color = WHITE; color < COLORS; color++) {
        snprintf(accuracies[color], ACCURACY_BYTES, "%.1f", review->players[color].accuracy);
        if (review->players[color].moves > 0)
            set_tag(&game, tags, accuracy_tags[color], accuracies[color]);
    }
    pgn_write(stream, &game);
}

status annotate_write(FILE *stream, const game_review *review, error_message *error) {
    int count = review->game->ply_count;
    pgn_ply *plies = calloc((size_t)count + 1, sizeof *plies);
    ply_parts *parts = calloc((size_t)count + 1, sizeof *parts);
    bool has_room = plies && parts;
    for (int ply = 0; ply < count && has_room; ply++)
        has_room = annotate_ply(review, ply, &plies[ply], &parts[ply]);
    if (has_room)
        write_with_tags(stream, review, plies);
    for (int ply = 0; ply < count && parts; ply++) {
        free(parts[ply].comment);
        free(parts[ply].variations);
    }
    free(parts);
    free(plies);
    return has_room ? STATUS_OK : error_set(error, STATUS_FAILED, "out of memory for the review");
}

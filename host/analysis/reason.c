#include "analysis/reason.h"

#include <stdio.h>
#include <string.h>

#include "base/util.h"
#include "chess/movegen.h"
#include "eval/breakdown.h"

enum {
    SETTLING_PLIES = 5,
    PAWN_CP = 100,
    MATERIAL_SHARE = 4, /* material is the reason if it is at least one part in this of the loss */
    LARGE_LOSS_CP = 800,
    NOTABLE_CP = 10,
    MEN_BYTES = 80,
};

static const int worth[PIECE_TYPES] = {1, 3, 3, 5, 9, 0};

static int surplus(const position *pos, int color, int type) {
    return bb_count(position_pieces(pos, color, type)) -
           bb_count(position_pieces(pos, !color, type));
}

static int balance(const position *pos, int color) {
    int sum = 0;
    for (int type = PAWN; type < KING; type++)
        sum += worth[type] * surplus(pos, color, type);
    return sum;
}

/* Plays on the captures that pay, since a line may stop in the middle of an exchange. The last
 * plies may only take back. Returns the mover's balance at `end`. */
static int settle(const position *pos, int square, int plies, int alpha, int beta, position *end) {
    int best = balance(pos, pos->side);
    *end = *pos;
    chess_move moves[MOVES_MAX];
    for (int left = movegen_noisy(pos, moves); left-- > 0 && best < beta;) {
        if (plies <= 0 && move_to(moves[left]) != square)
            continue;
        position next;
        position reached;
        position_play(pos, moves[left], &next);
        int value =
            -settle(&next, move_to(moves[left]), plies - 1, -beta, -max_int(alpha, best), &reached);
        if (value > best) {
            best = value;
            *end = reached;
        }
    }
    return best;
}

static position end_of(const position *start, const review_line *line) {
    position pos = *start;
    for (int ply = 0; ply < line->length; ply++)
        position_advance(&pos, line->moves[ply]);
    position end;
    settle(&pos, NO_SQUARE, SETTLING_PLIES, -SCORE_INFINITE, SCORE_INFINITE, &end);
    return end;
}

static bool tell_proven(const review_line *best, const review_line *played, const position *end,
                        char text[REASON_BYTES]) {
    if (played->score <= -SCORE_MATE_MIN)
        snprintf(text, REASON_BYTES, "It allows mate in %d.", -score_mate_moves(played->score));
    else if (played->score == SCORE_DRAW && !end->checkers && movegen_count(end) == 0)
        snprintf(text, REASON_BYTES, "It allows stalemate.");
    else if (best->score >= SCORE_MATE_MIN)
        snprintf(text, REASON_BYTES, "It misses mate in %d.", score_mate_moves(best->score));
    else if (played->score < -SCORE_EVAL_MAX)
        snprintf(text, REASON_BYTES, "It leads to an ending that the tables show to be lost.");
    else if (best->score > SCORE_EVAL_MAX)
        snprintf(text, REASON_BYTES, "It misses an ending that the tables show to be won.");
    return text[0] != '\0';
}

/* The men of which `color` has more, against its opponent's, in `after` than in `before`: such as
 * "a rook and two pawns". A knight for a bishop is no change. */
static void list_gains(const position *before, const position *after, int color,
                       char text[MEN_BYTES]) {
    static const char *const names[] = {"pawn", "knight", "bishop", "rook", "queen"};
    static const char *const numbers[] = {"", "a", "two", "three", "several"};
    int gains[KING];
    for (int type = PAWN; type < KING; type++)
        gains[type] = surplus(after, color, type) - surplus(before, color, type);
    if (gains[KNIGHT] * gains[BISHOP] < 0) {
        int net = gains[KNIGHT] + gains[BISHOP];
        gains[KNIGHT] = gains[KNIGHT] > 0 ? net : 0;
        gains[BISHOP] = gains[BISHOP] > 0 ? net : 0;
    }
    text[0] = '\0';
    for (int type = QUEEN; type >= PAWN; type--) {
        size_t length = strlen(text);
        if (gains[type] > 0)
            snprintf(text + length, MEN_BYTES - length, "%s%s %s%s", length ? " and " : "",
                     numbers[min_int(gains[type], COUNT_OF(numbers) - 1)], names[type],
                     gains[type] > 1 ? "s" : "");
    }
}

static void tell_material(const position *pos, const position *best_end, const position *played_end,
                          char text[REASON_BYTES]) {
    int now = balance(pos, pos->side);
    bool loses = now - balance(played_end, pos->side) >= balance(best_end, pos->side) - now;
    const position *end = loses ? played_end : best_end;
    int winner = loses ? !pos->side : pos->side;
    char won[MEN_BYTES];
    char given[MEN_BYTES];
    list_gains(pos, end, winner, won);
    list_gains(pos, end, !winner, given);
    if (bb_count(position_pieces(end, winner, QUEEN)) >
        bb_count(position_pieces(pos, winner, QUEEN)))
        snprintf(text, REASON_BYTES,
                 loses ? "It lets a pawn promote." : "It misses a way to promote a pawn.");
    else
        snprintf(text, REASON_BYTES, "It %s %s%s%s.", loses ? "loses" : "misses the win of", won,
                 *given ? " for " : "", given);
}

typedef enum {
    THEME_NONE,
    THEME_KINGS,
    THEME_ACTIVITY,
    THEME_PASSED_PAWNS,
    THEME_PAWNS,
    THEME_SPACE,
    THEME_FILES,
    THEME_THREATS,
    THEME_BISHOPS,
    THEME_ENDING,
    THEMES,
} theme;

static const theme theme_of[TERM_COUNT] = {
    [TERM_BISHOP_PAIR] = THEME_BISHOPS,
    [TERM_PLACEMENT] = THEME_ACTIVITY,
    [TERM_KING_RELATIVE] = THEME_ACTIVITY,
    [TERM_MOBILITY] = THEME_ACTIVITY,
    [TERM_PIECES] = THEME_ACTIVITY,
    [TERM_OUTPOSTS] = THEME_ACTIVITY,
    [TERM_CENTRE_AND_SPACE] = THEME_SPACE,
    [TERM_PAWNS] = THEME_PAWNS,
    [TERM_PASSED_PAWNS] = THEME_PASSED_PAWNS,
    [TERM_OPEN_FILES] = THEME_FILES,
    [TERM_ROOK_ON_SEVENTH] = THEME_FILES,
    [TERM_THREATS] = THEME_THREATS,
    [TERM_KING_SHELTER] = THEME_KINGS,
    [TERM_KING_STORM] = THEME_KINGS,
    [TERM_KING_ATTACK] = THEME_KINGS,
    [TERM_KING_DANGER] = THEME_KINGS,
    [TERM_MOP_UP] = THEME_ENDING,
    [TERM_DRAWISH] = THEME_ENDING,
};

static void add_themes(const eval_weights *terms, const position *pos, int color,
                       int theme_cp[THEMES]) {
    eval_breakdown parts = eval_break_down(terms, pos);
    for (int term = 0; term < TERM_COUNT; term++)
        theme_cp[theme_of[term]] += pos->side == color ? parts.term_cp[term] : -parts.term_cp[term];
}

/* The largest theme but `taken`, if it comes to `least_cp`. */
static theme largest(const int theme_cp[THEMES], theme taken, int least_cp) {
    theme found = THEME_NONE;
    for (theme each = THEME_NONE + 1; each < THEMES; each++) {
        if (each != taken && theme_cp[each] >= least_cp) {
            found = each;
            least_cp = theme_cp[each];
        }
    }
    return found;
}

static void tell_themes(int mover, const position *best_end, const position *played_end,
                        const eval_weights *terms, char text[REASON_BYTES]) {
    static const char *const names[THEMES] = {
        [THEME_NONE] = "",
        [THEME_KINGS] = "king safety",
        [THEME_ACTIVITY] = "piece activity",
        [THEME_PASSED_PAWNS] = "passed pawns",
        [THEME_PAWNS] = "pawn structure",
        [THEME_SPACE] = "central space",
        [THEME_FILES] = "open lines for the rooks",
        [THEME_THREATS] = "threats",
        [THEME_BISHOPS] = "the bishop pair",
        [THEME_ENDING] = "the kind of ending",
    };
    int lost_cp[THEMES] = {0};
    add_themes(terms, best_end, mover, lost_cp);
    add_themes(terms, played_end, !mover, lost_cp);
    theme first = largest(lost_cp, THEME_NONE, NOTABLE_CP);
    theme second = largest(lost_cp, first, max_int(NOTABLE_CP, lost_cp[first] / 2));
    if (first == THEME_NONE)
        snprintf(text, REASON_BYTES, "Its drawback shows only later in the line.");
    else
        snprintf(text, REASON_BYTES, "It gives ground in %s%s%s.", names[first],
                 second ? " and " : "", names[second]);
}

void reason_give(const position *pos, const review_line *best, const review_line *played,
                 const eval_weights *terms, char text[REASON_BYTES]) {
    text[0] = '\0';
    position best_end = end_of(pos, best);
    position played_end = end_of(pos, played);
    if (tell_proven(best, played, &played_end, text))
        return;
    int material_cp = PAWN_CP * (balance(&best_end, pos->side) - balance(&played_end, pos->side));
    if (MATERIAL_SHARE * material_cp >= clamp_int(best->score - played->score, 1, LARGE_LOSS_CP))
        tell_material(pos, &best_end, &played_end, text);
    else if (played->score == SCORE_DRAW)
        snprintf(text, REASON_BYTES, "It lets the opponent hold a draw.");
    else
        tell_themes(pos->side, &best_end, &played_end, terms, text);
}

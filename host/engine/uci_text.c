#include "engine/uci_text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/util.h"
#include "chess/fen.h"
#include "chess/notation.h"
#include "eval/wdl.h"

/* Ends `text` before the first whole `word` in it, and returns what follows that word. */
static char *cut_at_word(char *text, const char *word) {
    size_t length = strlen(word);
    for (char *found = text; (found = strcasestr(found, word)); found++) {
        if ((found == text || isspace((unsigned char)found[-1])) &&
            (!found[length] || isspace((unsigned char)found[length]))) {
            *found = '\0';
            return found + length;
        }
    }
    return text + strlen(text);
}

/* GUIs send a null move to ask what is threatened. */
static void pass_turn(game_state *game) {
    position next;
    position_pass(&game->pos, &next);
    game_start(game, &next);
}

status uci_parse_position(char *text, bool chess960, game_state *game, error_message *message) {
    char *moves = cut_at_word(text, "moves");
    const char *kind = text_next_word(&text);
    bool is_fen = kind && strcasecmp(kind, "fen") == 0;
    if (!is_fen && !(kind && strcasecmp(kind, "startpos") == 0))
        return error_set(message, STATUS_BAD_INPUT, "position needs 'startpos' or 'fen'");
    position start;
    if (fen_parse_as(is_fen ? text_trim(text) : FEN_START, chess960, &start, message) != STATUS_OK)
        return STATUS_BAD_INPUT;
    position_set_chess960(&start, chess960);

    game_state played;
    game_start(&played, &start);
    int ply = 1;
    for (const char *word; (word = text_next_word(&moves)); ply++) {
        chess_move move = notation_parse_uci(&played.pos, word);
        if (move)
            game_play(&played, move);
        else if (strcmp(word, "0000") == 0 && !played.pos.checkers)
            pass_turn(&played);
        else
            return error_set(message, STATUS_BAD_INPUT, "illegal move '%.30s' at ply %d", word,
                             ply);
    }
    *game = played;
    return STATUS_OK;
}

enum { WTIME, BTIME, WINC, BINC, MOVESTOGO, DEPTH, NODES, MATE, MOVETIME, PERFT, GO_NUMBERS };

static int go_number_named(const char *word) {
    static const char *const names[GO_NUMBERS] = {"wtime", "btime", "winc", "binc",     "movestogo",
                                                  "depth", "nodes", "mate", "movetime", "perft"};
    return text_index_of(word, names, GO_NUMBERS);
}

static int64_t clamp_limit(int64_t value, int64_t max) {
    return value < 1 ? 1 : value > max ? max : value;
}

/* A limit of zero or less is the smallest one, where to the search it would mean none. */
static void apply_numbers(const int64_t *values, const bool *given, int side,
                          search_limits *limits) {
    int clock_side = given[WTIME + side] ? side : !side;
    limits->has_clock = given[WTIME + clock_side];
    limits->clock_ms = values[WTIME + clock_side];
    limits->increment_ms = values[WINC + clock_side];
    if (values[MOVESTOGO] > 0)
        limits->moves_to_go = (int)clamp_limit(values[MOVESTOGO], INT16_MAX);
    if (given[DEPTH])
        limits->depth = (int)clamp_limit(values[DEPTH], DEPTH_MAX);
    if (given[NODES])
        limits->nodes = (uint64_t)clamp_limit(values[NODES], INT64_MAX);
    if (given[MATE])
        limits->mate_moves = (int)clamp_limit(values[MATE], PLY_MAX);
    if (given[MOVETIME])
        limits->movetime_ms = clamp_limit(values[MOVETIME], INT64_MAX);
}

void uci_parse_go(char *text, const position *pos, uci_go *go, error_message *message) {
    int64_t values[GO_NUMBERS] = {0};
    bool given[GO_NUMBERS] = {false};
    int awaited = GO_NUMBERS; /* the number that the last word named */
    bool lists_moves = false;
    *go = (uci_go){0};
    message->text[0] = '\0';
    for (const char *word; (word = text_next_word(&text));) {
        chess_move move = lists_moves ? notation_parse_uci(pos, word) : MOVE_NONE;
        int named = go_number_named(word);
        double fraction;
        if (awaited < GO_NUMBERS && text_to_int(word, &values[awaited])) {
            given[awaited] = true;
        } else if (awaited < GO_NUMBERS && text_to_double(word, &fraction)) {
            values[awaited] = fraction > 1e18 ? INT64_MAX : fraction < 0 ? 0 : (int64_t)fraction;
            given[awaited] = true;
        } else if (move && go->limits.move_count < MOVES_MAX) {
            go->limits.moves[go->limits.move_count++] = move;
        } else if (strcasecmp(word, "searchmoves") == 0) {
            lists_moves = true;
        } else if (strcasecmp(word, "infinite") == 0) {
            go->is_infinite = true;
        } else if (strcasecmp(word, "ponder") == 0) {
            go->limits.ponder = true;
        } else if (named == GO_NUMBERS) {
            error_set(message, STATUS_OK, "go: skipped '%.30s'", word);
        }
        go->is_perft |= named == PERFT;
        awaited = named;
    }
    if (go->is_perft)
        *go =
            (uci_go){.limits.depth = given[PERFT] ? (int)clamp_limit(values[PERFT], DEPTH_MAX) : 0,
                     .is_perft = true};
    else if (!go->is_infinite)
        apply_numbers(values, given, pos->side, &go->limits);
}

status uci_parse_setoption(char *text, char **name, char **value, error_message *error) {
    char *named = cut_at_word(text, "name");
    *value = text_trim(cut_at_word(named, "value"));
    if (strcmp(*value, "<empty>") == 0)
        **value = '\0';
    /* The words of a name may be apart by any white space. */
    char *end = *name = named;
    for (const char *word; (word = text_next_word(&named));) {
        if (end > *name)
            *end++ = ' ';
        size_t length = strlen(word);
        end = (char *)memmove(end, word, length) + length;
    }
    *end = '\0';
    return end > *name ? STATUS_OK
                       : error_set(error, STATUS_BAD_INPUT, "setoption needs 'name' and a name");
}

void uci_print_info(FILE *out, const search_report *report, const position *root) {
    uint64_t nodes = search_nodes(&report->counters);
    double seconds = (double)(report->elapsed_ns + 1) / NS_PER_SECOND;
    fprintf(out, "info depth %d seldepth %d multipv %d score ", report->depth,
            max_int(report->counters.selective_depth, report->depth), report->line_number);
    if (score_is_mate(report->score))
        fprintf(out, "mate %d", score_mate_moves(report->score));
    else
        fprintf(out, "cp %d", report->score);
    if (report->bound == BOUND_LOWER || report->bound == BOUND_UPPER)
        fputs(report->bound == BOUND_LOWER ? " lowerbound" : " upperbound", out);
    if (root) {
        wdl_chances chances = wdl_of(report->score, root);
        fprintf(out, " wdl %d %d %d", chances.win, chances.draw, chances.loss);
    }
    fprintf(out, " nodes %" PRIu64 " nps %.0f hashfull %d time %" PRId64, nodes,
            (double)nodes / seconds, report->hash_permille, report->elapsed_ns / NS_PER_MS);
    if (report->counters.table_hits)
        fprintf(out, " tbhits %" PRIu64, report->counters.table_hits);
    char text[MOVE_TEXT_BYTES];
    for (int i = 0; i < report->pv.length; i++)
        fprintf(out, "%s %s", i == 0 ? " pv" : "", notation_uci(report->pv.moves[i], text));
    fputc('\n', out);
}

static void print_rank(FILE *out, int rank, int ranks, const search_counters *counters,
                       int64_t elapsed_ns) {
    fprintf(out,
            "info string rank %d of %d time %" PRId64 " busy_ms %" PRId64 " host_nodes %" PRIu64
            " chip_nodes %" PRIu64 " chip_jobs %" PRIu64 " chip_cycles %" PRIu64 " splits %" PRIu64,
            rank, ranks, elapsed_ns / NS_PER_MS, counters->busy_ns / NS_PER_MS,
            counters->host_nodes, counters->core_nodes, counters->core_jobs, counters->core_cycles,
            counters->splits);
    if (counters->bitstream)
        fprintf(out, " bitstream %08" PRIx32, counters->bitstream);
    for (int core = 0; core < min_int(counters->cores, CORES_COUNTED); core++)
        fprintf(out, "%s %" PRIu64, core == 0 ? " core_nodes" : "", counters->nodes_by_core[core]);
    fputc('\n', out);
}

void uci_print_ranks(FILE *out, const search_counters *by_rank, int ranks, int64_t elapsed_ns) {
    for (int rank = 0; rank < ranks; rank++)
        print_rank(out, rank, ranks, &by_rank[rank], elapsed_ns);
}

void uci_print_best_move(FILE *out, const variation *pv) {
    char text[MOVE_TEXT_BYTES];
    fprintf(out, "bestmove %s", notation_uci(pv->length ? pv->moves[0] : MOVE_NONE, text));
    if (pv->length > 1)
        fprintf(out, " ponder %s", notation_uci(pv->moves[1], text));
    fputc('\n', out);
}

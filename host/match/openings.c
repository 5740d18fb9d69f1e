#include "match/openings.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/fingerprint.h"
#include "base/text.h"
#include "base/util.h"
#include "chess/chess960.h"
#include "chess/epd.h"
#include "chess/fen.h"
#include "chess/movegen.h"
#include "chess/notation.h"

struct opening_set {
    opening_options options;
    error_message note;
    int count, capacity;
    char **lines; /* "FEN|move move ...": compact, and the same on every machine */
};

enum { OPENING_TEXT_BYTES = FEN_MAX_BYTES + OPENING_MAX_PLIES * MOVE_TEXT_BYTES };

static void skip(void *context, const error_message *reason) {
    const opening_set *set = context;
    if (set->options.on_skip)
        set->options.on_skip(set->options.context, reason);
}

static status append(opening_set *set, const char *text, error_message *error) {
    if (set->count == set->capacity) {
        size_t capacity = 2 * (size_t)set->capacity + 256;
        char **grown = capacity <= INT_MAX
                           ? (char **)realloc((void *)set->lines, capacity * sizeof *grown)
                           : NULL;
        if (!grown)
            return error_set(error, STATUS_FAILED, "out of memory");
        set->lines = grown;
        set->capacity = (int)capacity;
    }
    set->lines[set->count] = strdup(text);
    return set->lines[set->count++] ? STATUS_OK : error_set(error, STATUS_FAILED, "out of memory");
}

static status skip_game(opening_set *set, const pgn_game *game, const char *cause) {
    error_message reason;
    error_set(&reason, STATUS_BAD_INPUT, "%s:%ld: %s", set->options.path, game->line, cause);
    skip(set, &reason);
    return STATUS_OK;
}

/* A file of Chess960 starts may lack the Variant tag, without which its reader drops their rights.
 */
static position start_of(const opening_set *set, const pgn_game *game) {
    position start = game->start;
    const char *fen = pgn_find_tag(game, "FEN");
    if (set->options.is_chess960 && fen)
        fen_parse_as(fen, true, &start, NULL);
    position_set_chess960(&start, set->options.is_chess960);
    return start;
}

static status add_game(void *context, const pgn_game *game, error_message *error) {
    opening_set *set = context;
    if (game->start.chess960 && !set->options.is_chess960)
        return skip_game(set, game, "it is Chess960, and the match is not");
    position start = start_of(set, game);
    char text[OPENING_TEXT_BYTES];
    fen_format(&start, text);
    char *end = stpcpy(text + strlen(text), "|");
    game_state state;
    game_start(&state, &start);
    int plies = min_int(game->ply_count, set->options.plies);
    /* UCI has no sure way to send a null move, so the opening ends at one. */
    for (int i = 0; i < plies && game->plies[i].move != MOVE_NONE; i++) {
        chess_move move = game->plies[i].move;
        if (move_kind(move) == MOVE_CASTLE)
            move = position_castling_move(&state.pos, move_castles_short(move));
        if (!movegen_is_legal(&state.pos, move))
            return skip_game(set, game, "its castling is not legal in Chess960");
        char name[MOVE_TEXT_BYTES];
        end = stpcpy(stpcpy(end, " "), notation_uci(move, name));
        game_play(&state, move);
    }
    return game_check_ending(&state) == GAME_ONGOING
               ? append(set, text, error)
               : skip_game(set, game, "the game is already over");
}

static status load_epd(opening_set *set, error_message *error) {
    line_reader *reader = NULL;
    status result = line_reader_open(set->options.path, &reader, error);
    while (result == STATUS_OK) {
        epd_record record;
        result = epd_read_as(reader, set->options.is_chess960, &record, error);
        if (result == STATUS_OK) {
            if (!set->note.text[0])
                set->note = *error;
            pgn_game game = {.start = record.pos, .line = line_reader_number(reader)};
            result = add_game(set, &game, error);
        } else if (result == STATUS_BAD_INPUT) {
            skip(set, error);
            result = STATUS_OK;
        }
    }
    line_reader_close(reader);
    return result == STATUS_END ? STATUS_OK : result;
}

/* Goes by the name, and failing that by whether one of the first lines is a position. */
static bool is_epd(const char *path) {
    enum { LINES_TO_TRY = 20 };
    const char *extension = strrchr(path, '.') ? strrchr(path, '.') : "";
    if (strcasecmp(extension, ".epd") == 0 || strcasecmp(extension, ".fen") == 0)
        return true;
    struct stat file;
    line_reader *reader = NULL;
    if (strcasecmp(extension, ".pgn") == 0 || stat(path, &file) != 0 || !S_ISREG(file.st_mode) ||
        line_reader_open(path, &reader, NULL) != STATUS_OK)
        return false; /* a pipe can be read only once */
    epd_record record;
    error_message ignored;
    status result = STATUS_BAD_INPUT;
    for (int i = 0; i < LINES_TO_TRY && result == STATUS_BAD_INPUT; i++)
        result = epd_read(reader, &record, &ignored);
    line_reader_close(reader);
    return result == STATUS_OK;
}

static void shuffle(opening_set *set) {
    rng random = {set->options.seed};
    for (int i = set->count - 1; i > 0; i--) {
        int other = rng_below(&random, i + 1);
        char *line = set->lines[i];
        set->lines[i] = set->lines[other];
        set->lines[other] = line;
    }
}

status openings_open(const opening_options *options, opening_set **set, error_message *error) {
    opening_set *opened = calloc(1, sizeof *opened);
    if (!opened)
        return error_set(error, STATUS_FAILED, "out of memory");
    opened->options = *options;
    int usual_plies = options->path ? OPENING_MAX_PLIES : OPENING_RANDOM_PLIES;
    opened->options.plies =
        options->plies < 0 ? usual_plies : min_int(options->plies, OPENING_MAX_PLIES);
    if (options->path) {
        status result =
            is_epd(options->path)
                ? load_epd(opened, error)
                : pgn_visit_file(options->path, &(pgn_visitor){opened, add_game, skip}, error);
        if (result == STATUS_OK && opened->count == 0) {
            result = error_set(error, STATUS_BAD_INPUT, "%s has no playable opening, in PGN or EPD",
                               options->path);
        }
        if (result != STATUS_OK) {
            openings_close(opened);
            return result;
        }
    }
    if (!options->in_order)
        shuffle(opened);
    *set = opened;
    return STATUS_OK;
}

void openings_close(opening_set *set) {
    if (!set)
        return;
    for (int i = 0; i < set->count; i++)
        free(set->lines[i]);
    free((void *)set->lines);
    free(set);
}

int openings_count(const opening_set *set) {
    return set->count;
}

const error_message *openings_note(const opening_set *set) {
    return &set->note;
}

uint64_t openings_fingerprint(const opening_set *set) {
    const char *variant = set->options.is_chess960 ? "Chess960" : "";
    uint64_t fingerprint = fingerprint_add(FINGERPRINT_EMPTY, variant, strlen(variant));
    for (int i = 0; i < set->count; i++)
        fingerprint = fingerprint_add(fingerprint, set->lines[i], strlen(set->lines[i]) + 1);
    if (set->count == 0) {
        char text[48];
        snprintf(text, sizeof text, "%" PRIu64 " %d", set->options.seed, set->options.plies);
        fingerprint = fingerprint_add(fingerprint, text, strlen(text));
    }
    return fingerprint;
}

static void add_opening_move(game_record *game, chess_move move) {
    game_record_add(game, &(move_record){.move = move, .score = SCORE_NONE});
    game->opening_plies++;
}

/* The mover's lead in pawns, once up to `depth` plies of captures are played out. */
static int settled_material(const position *pos, int alpha, int beta, int depth) {
    static const int values[] = {[PAWN] = 1, [KNIGHT] = 3, [BISHOP] = 3, [ROOK] = 5, [QUEEN] = 9};
    int best = 0;
    for (int type = PAWN; type < KING; type++) {
        best += values[type] * (bb_count(position_pieces(pos, pos->side, type)) -
                                bb_count(position_pieces(pos, !pos->side, type)));
    }
    chess_move moves[MOVES_MAX];
    int count = depth > 0 && best < beta ? movegen_noisy(pos, moves) : 0;
    for (int i = 0; i < count && best < beta; i++) {
        position next;
        position_play(pos, moves[i], &next);
        best = max_int(best, -settled_material(&next, -beta, -max_int(alpha, best), depth - 1));
    }
    return best;
}

/* Random moves often hang a piece, and a pair of games from there tells nothing. */
static bool is_level(const game_state *state) {
    enum { CAPTURE_PLIES = 6 };
    return !state->pos.checkers && game_check_ending(state) == GAME_ONGOING &&
           settled_material(&state->pos, -1, 1, CAPTURE_PLIES) == 0;
}

static void start_random_game(const opening_set *set, int index, game_record *game) {
    rng seeds = {set->options.seed};
    seeds.state = rng_next(&seeds) + (uint64_t)index;
    rng random = {rng_next(&seeds)};
    position start = set->options.is_chess960 ? chess960_start(rng_below(&random, CHESS960_STARTS))
                                              : fen_start_position();
    do {
        game_record_start(game, &start);
        while (game->ply_count < set->options.plies &&
               game_check_ending(&game->state) == GAME_ONGOING) {
            game_state next = game->state;
            add_opening_move(game, game_play_random(&next, &random));
        }
    } while (!is_level(&game->state));
}

void openings_start_game(const opening_set *set, int index, game_record *game) {
    if (set->count == 0) {
        start_random_game(set, index, game);
        return;
    }
    char text[OPENING_TEXT_BYTES];
    stpcpy(text, set->lines[index % set->count]);
    char *moves = text + strcspn(text, "|");
    *moves++ = '\0';
    position start;
    fen_parse_as(text, set->options.is_chess960, &start, NULL);
    game_record_start(game, &start);
    for (const char *word = NULL; (word = text_next_word(&moves));)
        add_opening_move(game, notation_parse_uci(&game->state.pos, word));
}

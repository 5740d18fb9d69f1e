#include "tune/training_set.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "chess/movegen.h"
#include "tune/selfplay_record.h"

enum {
    OPENING_PLIES = 12,   /* shared by too many games to tell them apart */
    SHUFFLING_PLIES = 50, /* after these the fifty-move rule colours the result */
    GAME_MAX_POSITIONS = 1024,
};

struct training_scratch {
    double held_out_share;
    int thinning;
    uint64_t quiet_seen;
    uint64_t *seen; /* open addressing; 0 is free */
    size_t seen_count, seen_capacity;
    sample_extractor extractor;
    int position_count, feature_count; /* of the game in hand */
    training_position positions[GAME_MAX_POSITIONS];
    feature features[GAME_MAX_POSITIONS * SAMPLE_MAX_FEATURES];
};

training_set *training_set_create(double held_out_share, int thinning) {
    training_set *set = calloc(1, sizeof *set);
    training_scratch *scratch = calloc(1, sizeof *scratch);
    if (!set || !scratch) {
        free(set);
        free(scratch);
        return NULL;
    }
    scratch->held_out_share = held_out_share;
    scratch->thinning = thinning;
    sample_extractor_init(&scratch->extractor);
    set->scratch = scratch;
    return set;
}

static void free_games(game_list *list) {
    for (int index = 0; index < list->game_count; index++) {
        free(list->games[index]);
    }
    free((void *)list->games);
}

void training_set_destroy(training_set *set) {
    if (set) {
        free_games(&set->fitted);
        free_games(&set->held_out);
        free(set->scratch->seen);
        free(set->scratch);
        free(set);
    }
}

static status out_of_memory(error_message *error) {
    return error_set(error, STATUS_FAILED,
                     "out of memory for positions; use fewer games, or --thin");
}

static uint64_t hash_more(uint64_t hash, uint64_t value) {
    return rng_next(&(rng){hash ^ value});
}

static uint64_t *find_slot(uint64_t *table, size_t capacity, uint64_t hash) {
    size_t index = (hash >> 1) & (capacity - 1);
    while (table[index] && table[index] != hash) {
        index = (index + 1) & (capacity - 1);
    }
    return &table[index];
}

static bool make_room_to_remember(training_scratch *scratch) {
    if (2 * scratch->seen_count < scratch->seen_capacity) {
        return true;
    }
    size_t capacity = scratch->seen_capacity ? 2 * scratch->seen_capacity : 1024;
    uint64_t *table = calloc(capacity, sizeof *table);
    if (!table) {
        return false;
    }
    for (size_t index = 0; index < scratch->seen_capacity; index++) {
        if (scratch->seen[index]) {
            *find_slot(table, capacity, scratch->seen[index]) = scratch->seen[index];
        }
    }
    free(scratch->seen);
    scratch->seen = table;
    scratch->seen_capacity = capacity;
    return true;
}

/* STATUS_END if a game with this hash came before. */
static status begin_game(training_set *set, uint64_t hash, error_message *error) {
    training_scratch *scratch = set->scratch;
    if (!make_room_to_remember(scratch)) {
        return out_of_memory(error);
    }
    uint64_t *slot = find_slot(scratch->seen, scratch->seen_capacity, hash | 1);
    if (*slot) {
        set->duplicates++;
        return STATUS_END;
    }
    *slot = hash | 1;
    scratch->seen_count++;
    scratch->position_count = scratch->feature_count = 0;
    return STATUS_OK;
}

bool training_position_is_quiet(const position *pos) {
    static const int worth[PIECE_TYPES] = {1, 3, 3, 5, 9, 0};
    if (pos->checkers) {
        return false;
    }
    chess_move moves[MOVES_MAX];
    int count = movegen_noisy(pos, moves);
    for (int index = 0; index < count; index++) {
        int from = move_from(moves[index]);
        int victim = position_victim(pos, moves[index]);
        bitboard defenders = position_attackers(pos, move_to(moves[index]),
                                                position_occupied(pos) ^ bb_square(from)) &
                             pos->by_color[pos->side ^ 1];
        if (!defenders ||
            (victim != NO_TYPE && worth[victim] > worth[piece_type(pos->board[from])])) {
            return false;
        }
    }
    return true;
}

static void offer_position(training_scratch *scratch, const position *pos, int ply, int search_cp) {
    if (scratch->position_count == GAME_MAX_POSITIONS || !training_position_is_quiet(pos)) {
        return;
    }
    /* At random, because a fixed stride could keep only one side's turns. */
    if (rng_below(&(rng){scratch->quiet_seen++}, scratch->thinning) != 0) {
        return;
    }
    sample terms =
        sample_extract(&scratch->extractor, pos, scratch->features + scratch->feature_count);
    scratch->positions[scratch->position_count++] =
        (training_position){terms, (uint16_t)ply, (int16_t)search_cp};
    scratch->feature_count += terms.sum_end[SUMS - 1];
}

static bool make_room_for_game(game_list *list) {
    if (list->game_count < list->capacity) {
        return true;
    }
    if (list->capacity > INT32_MAX / 2) {
        return false;
    }
    int capacity = max_int(1024, 2 * list->capacity);
    training_game **games =
        (training_game **)realloc((void *)list->games, (size_t)capacity * sizeof(training_game *));
    if (games) {
        list->games = games;
        list->capacity = capacity;
    }
    return games != NULL;
}

static status keep_game(training_set *set, uint64_t hash, float result, int last_ply,
                        error_message *error) {
    const training_scratch *scratch = set->scratch;
    if (scratch->position_count == 0) {
        return STATUS_OK;
    }
    bool held_out = (double)(hash >> 32) < scratch->held_out_share * 0x1p32;
    game_list *list = held_out ? &set->held_out : &set->fitted;
    size_t position_bytes = (size_t)scratch->position_count * sizeof(training_position);
    size_t feature_bytes = (size_t)scratch->feature_count * sizeof(feature);
    training_game *game =
        make_room_for_game(list) ? malloc(sizeof *game + position_bytes + feature_bytes) : NULL;
    if (!game) {
        return out_of_memory(error);
    }
    *game = (training_game){result, last_ply, scratch->position_count, scratch->feature_count};
    memcpy(game->positions, scratch->positions, position_bytes);
    memcpy(game->positions + game->position_count, scratch->features, feature_bytes);
    list->games[list->game_count++] = game;
    list->position_count += game->position_count;
    uint64_t contents = (uint64_t)(result * 1024) << 32 | (uint64_t)game->feature_count;
    set->fingerprint = hash_more(hash_more(set->fingerprint, hash), contents * 2 + held_out);
    return STATUS_OK;
}

status training_set_add_position(training_set *set, const position *pos, float result,
                                 error_message *error) {
    /* The same position with another result is new evidence, but must be held out alike. */
    status begun = begin_game(set, hash_more(pos->key, (uint64_t)(result * 1024)), error);
    if (begun != STATUS_OK) {
        return begun == STATUS_END ? STATUS_OK : begun;
    }
    offer_position(set->scratch, pos, 0, SCORE_NONE);
    return keep_game(set, hash_more(pos->key, 0), result, 0, error);
}

status training_set_add_game(training_set *set, const pgn_game *game, error_message *error) {
    static const float whites_share[] = {[PGN_WHITE_WINS] = 1, [PGN_DRAW] = 0.5F};
    if (game->result == PGN_UNFINISHED) {
        set->unfinished++;
        return STATUS_OK;
    }
    uint64_t hash = hash_more(game->start.key, 0);
    for (int ply = 0; ply < game->ply_count; ply++) {
        hash = hash_more(hash, game->plies[ply].move);
    }
    status begun = begin_game(set, hash, error);
    if (begun != STATUS_OK) {
        return begun == STATUS_END ? STATUS_OK : begun;
    }
    bool scored = selfplay_record_version(game) == SELFPLAY_VERSION;
    position pos = game->start;
    for (int ply = 0; ply < game->ply_count && game->plies[ply].move != MOVE_NONE; ply++) {
        chess_move move = game->plies[ply].move;
        int search_cp = scored ? selfplay_record_score(&game->plies[ply]) : SCORE_NONE;
        bool past_opening = scored ? search_cp != SCORE_NONE : pos.fullmove > OPENING_PLIES / 2;
        if (past_opening && pos.rule50 < SHUFFLING_PLIES && !position_is_noisy(&pos, move)) {
            offer_position(set->scratch, &pos, ply, search_cp);
        }
        position_advance(&pos, move);
    }
    return keep_game(set, hash, whites_share[game->result], game->ply_count, error);
}

typedef struct {
    int games;
    int last_game; /* counted from 1 */
} weight_usage;

static void count_usage(const training_game *game, int number, weight_usage usage[][2]) {
    const feature *features = training_game_features(game);
    for (int index = 0; index < game->position_count; index++) {
        const sample *terms = &game->positions[index].terms;
        for (int stage = terms->phase == 0; stage <= (terms->phase < PHASE_MAX); stage++) {
            for (int used = 0; used < terms->sum_end[SUM_CORE - 1]; used++) {
                weight_usage *weight = &usage[features[used].pair][stage];
                weight->games += weight->last_game != number;
                weight->last_game = number;
            }
        }
        features += terms->sum_end[SUMS - 1];
    }
}

int training_set_weights_exercised(const training_set *set, int min_games) {
    weight_usage usage[HOST_PAIRS][2] = {0};
    for (int index = 0; index < set->fitted.game_count; index++) {
        count_usage(set->fitted.games[index], index + 1, usage);
    }
    int exercised = 0;
    for (int index = 0; index < weights_group_count(); index++) {
        weight_group group = weights_group(index);
        int end = group.prior == PRIOR_FIXED ? 0 : min_int(group.first + group.count, HOST_PAIRS);
        for (int pair = group.first; pair < end; pair++) {
            exercised += group.prior != PRIOR_ENDGAME && usage[pair][0].games >= min_games;
            exercised += usage[pair][1].games >= min_games;
        }
    }
    return exercised;
}

#include "core/wire.h"

#include <string.h>

#include "eval/core_board.h"

#define SAME(a, b) ((int)(a) == (int)(b))
_Static_assert(SAME(CORE_FEATURES_ALL + 1, 1 << WIRE_FEATURES_BITS),
               "features go on the wire as they are");
_Static_assert(SAME(WIRE_TABLE_SCALES, CORE_TABLES - 1), "each table of terms has a place");
_Static_assert(SAME(WIRE_OUTCOME_DONE, CORE_DONE) && SAME(WIRE_OUTCOME_FAILED, CORE_FAILED) &&
                   SAME(WIRE_OUTCOME_OUT_OF_BUDGET, CORE_OUT_OF_BUDGET) &&
                   SAME(WIRE_OUTCOME_CANCELLED, CORE_CANCELLED),
               "so do outcomes");

#define PUT(words, name, value) put(words, WIRE_##name##_AT, WIRE_##name##_BITS, (uint32_t)(value))
#define GET(words, name) get(words, WIRE_##name##_AT, WIRE_##name##_BITS)

/* The field is still zero, and lies within one word. */
static void put(uint32_t *words, int at, int bits, uint32_t value) {
    words[at / 32] |= (value & UINT32_MAX >> (32 - bits)) << at % 32;
}

static uint64_t get(const uint32_t *words, int at, int bits) {
    uint64_t value = words[at / 32];
    if (at % 32 + bits > 32)
        value |= (uint64_t)words[at / 32 + 1] << 32;
    return value >> at % 32 & UINT64_MAX >> (64 - bits);
}

static int put_header(uint32_t *words, int type, int tag, int frame_words) {
    words[0] = 0;
    PUT(words, TYPE, type);
    PUT(words, VERSION, WIRE_VERSION);
    PUT(words, LENGTH, frame_words - 1);
    PUT(words, TAG, tag);
    return frame_words;
}

uint32_t wire_make_header(int type, int tag, int words) {
    uint32_t header;
    put_header(&header, type, tag, words);
    return header;
}

wire_header wire_read_header(uint32_t word) {
    return (wire_header){(int)GET(&word, TYPE), (int)GET(&word, VERSION),
                         (int)GET(&word, LENGTH) + 1, (uint16_t)GET(&word, TAG)};
}

/* Between the board as White sees it and as the mover does, either way. */
static chess_move turn_move(int side, chess_move move) {
    return move ? move_make(square_relative(side, move_from(move)),
                            square_relative(side, move_to(move)), move_kind(move))
                : MOVE_NONE;
}

static void put_long(uint32_t *words, int at, uint64_t value) {
    put(words, at, 32, (uint32_t)value);
    put(words, at + 32, 32, (uint32_t)(value >> 32));
}

ALWAYS_INLINE int piece_words(const position *pos) {
    int pairs = max_int(bb_count(pos->by_color[WHITE]), bb_count(pos->by_color[BLACK]));
    return (2 * pairs + WIRE_PIECES_PER_WORD - 1) / WIRE_PIECES_PER_WORD;
}

int wire_job_words(const core_job *job) {
    return WIRE_JOB_WORDS + job->history_length + piece_words(&job->pos);
}

int wire_load_turns(const core_job *job) {
    return job->history_length + WIRE_PIECES_PER_WORD * piece_words(&job->pos);
}

/* The sides take turns, and the mover at the root is next. A side that has run out gives blanks. */
ALWAYS_INLINE void put_pieces(const position *pos, uint32_t *words, int count) {
    int color = !pos->side;
    bitboard left = pos->by_color[color], others_left = pos->by_color[!color];
    while (count-- > 0) {
        uint32_t word = 0;
#pragma GCC unroll 3
        for (int i = 0; i < WIRE_PIECES_PER_WORD; i++) {
            int entry = piece_make(color, NO_TYPE) * SQUARES;
            if (left)
                entry =
                    pos->board[bb_first(left)] * SQUARES + square_relative(color, bb_first(left));
            word = word << WIRE_PIECE_BITS | (uint32_t)entry;
            bitboard rest = left & (left - 1);
            left = others_left;
            others_left = rest;
            color = !color;
        }
        words[count] = word;
    }
}

CPU_CLONES int wire_encode_job(const core_job *job, int slot, uint32_t *words) {
    const position *pos = &job->pos;
    memset(words, 0, WIRE_JOB_WORDS * sizeof *words);
    PUT(words, BETA, job->beta);
    PUT(words, BIAS, job->bias);
    PUT(words, BUDGET, job->node_budget);
    PUT(words, FEATURES, job->features);
    PUT(words, PERFT, job->mode == CORE_JOB_PERFT);
    PUT(words, PLY_LIMIT, job->ply_limit);
    PUT(words, KEYS, job->history_length);
    PUT(words, SHARES, job->shares);
    PUT(words, GENERATION, job->generation);
    PUT(words, PARTIAL, core_job_is_partial(job));
    PUT(words, REPORT_DEPTH, job->report_depth);
    PUT(words, TAKES_HELP, job->takes_help);
    PUT(words, USES_ANNEX, job->uses_annex);
    PUT(words, EXCLUDED, turn_move(pos->side, job->excluded));
    put_long(words, WIRE_SKIPPED_AT, pos->side == WHITE ? job->skipped : core_mirror(job->skipped));
    PUT(words, DEPTH, job->depth);
    PUT(words, CASTLING, pos->side == WHITE ? pos->castling : core_turn_rights(pos->castling));
    PUT(words, RULE50, pos->rule50);
    PUT(words, EN_PASSANT, pos->en_passant != NO_SQUARE);
    PUT(words, EN_PASSANT_FILE, square_file(pos->en_passant));
    PUT(words, HINT_TO, job->first_move ? square_relative(pos->side, move_to(job->first_move)) : 0);
    PUT(words, HINT_TYPE,
        job->first_move ? piece_type(pos->board[move_from(job->first_move)]) : NO_TYPE);
    for (int age = 0; age < job->history_length; age++)
        words[WIRE_JOB_WORDS + age] = (uint32_t)job->history[job->history_length - 1 - age];
    int before = WIRE_JOB_WORDS + job->history_length, count = wire_job_words(job);
    put_pieces(pos, words + before, count - before);
    return put_header(words, WIRE_TYPE_JOB, slot, count);
}

int wire_encode_cancel(int slot, uint32_t *words) {
    return put_header(words, WIRE_TYPE_CANCEL, slot, 1);
}

int wire_encode_forget(uint32_t *words) {
    return put_header(words, WIRE_TYPE_FORGET, 0, 1);
}

int wire_encode_entry(const core_entry *entry, uint32_t *words) {
    memset(words, 0, WIRE_ENTRY_WORDS * sizeof *words);
    put_header(words, WIRE_TYPE_ENTRY, 0, WIRE_ENTRY_WORDS);
    PUT(words, ENTRY_DEPTH, entry->depth);
    PUT(words, ENTRY_LOWER, entry->is_lower_bound);
    PUT(words, ENTRY_BLACK, entry->side);
    PUT(words, ENTRY_GENERATION, entry->generation);
    PUT(words, ENTRY_MOVER, entry->mover);
    put_long(words, WIRE_ENTRY_KEY_AT, entry->key);
    PUT(words, ENTRY_SCORE, entry->score);
    PUT(words, ENTRY_MOVE, turn_move(entry->side, entry->move));
    return WIRE_ENTRY_WORDS;
}

bool wire_decode_entry(const uint32_t words[WIRE_ENTRY_WORDS], core_entry *entry) {
    int side = (int)GET(words, ENTRY_BLACK);
    *entry = (core_entry){.key = GET(words, ENTRY_KEY),
                          .move = turn_move(side, (chess_move)GET(words, ENTRY_MOVE)),
                          .score = (int16_t)GET(words, ENTRY_SCORE),
                          .depth = (uint8_t)GET(words, ENTRY_DEPTH),
                          .side = (uint8_t)side,
                          .mover = NO_TYPE,
                          .generation = (uint8_t)GET(words, ENTRY_GENERATION),
                          .is_lower_bound = GET(words, ENTRY_LOWER)};
    return words[0] == wire_make_header(WIRE_TYPE_ENTRY, (int)GET(words, TAG), WIRE_ENTRY_WORDS) &&
           entry->depth > 0 && !score_is_mate(entry->score);
}

int wire_encode_residuals(const core_residual *residuals, int count, uint32_t *words) {
    memset(words + 1, 0, (size_t)count * sizeof *words);
    for (int i = 0; i < count; i++) {
        PUT(words + 1 + i, RESIDUAL_VALUE, residuals[i].value);
        PUT(words + 1 + i, RESIDUAL_ADDRESS, residuals[i].address);
    }
    return put_header(words, WIRE_TYPE_RESIDUALS, 0, 1 + count);
}

int wire_encode_result(const core_job *job, const core_result *result, int slot, uint32_t *words) {
    memset(words, 0, WIRE_RESULT_WORDS * sizeof *words);
    PUT(words, LEAVES, result->leaves);
    PUT(words, SCORE, result->score);
    PUT(words, MOVE, turn_move(job->pos.side, result->move));
    PUT(words, NODES, result->nodes);
    put(words, WIRE_CYCLES_AT, 32, (uint32_t)result->cycles);
    put(words, WIRE_CYCLES_AT + 32, WIRE_CYCLES_BITS - 32, (uint32_t)(result->cycles >> 32));
    PUT(words, OUTCOME, result->outcome);
    return put_header(words, WIRE_TYPE_RESULT, slot, WIRE_RESULT_WORDS);
}

int wire_result_slot(const uint32_t words[WIRE_RESULT_WORDS]) {
    return (int)(GET(words, TAG) % CORE_SLOTS);
}

core_result wire_decode_result(const core_job *job, const uint32_t words[WIRE_RESULT_WORDS]) {
    core_result result = {.tag = job->tag, .outcome = CORE_FAILED};
    if (words[0] != wire_make_header(WIRE_TYPE_RESULT, wire_result_slot(words), WIRE_RESULT_WORDS))
        return result;
    result.outcome = (core_outcome)GET(words, OUTCOME);
    result.nodes = GET(words, NODES);
    result.cycles = GET(words, CYCLES);
    if (result.outcome == CORE_DONE && job->mode == CORE_JOB_PERFT) {
        result.leaves = GET(words, LEAVES);
    } else if (result.outcome == CORE_DONE) {
        result.score = (int16_t)GET(words, SCORE);
        if (result.score < -SCORE_INFINITE || result.score > SCORE_INFINITE)
            return (core_result){.tag = job->tag, .outcome = CORE_FAILED};
        result.move = turn_move(job->pos.side, (chess_move)GET(words, MOVE));
    }
    return result;
}

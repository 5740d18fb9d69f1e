#include "accel/wire.h"

#include <string.h>

#define SAME(a, b) ((int)(a) == (int)(b))
_Static_assert(SAME(WIRE_FEATURE_CHECK_EXTENSION, ACCEL_CHECK_EXTENSION) &&
                   SAME(WIRE_FEATURE_QUIESCENCE_LIMIT, ACCEL_QUIESCENCE_LIMIT),
               "features go on the wire as they are");
_Static_assert(SAME(WIRE_OUTCOME_DONE, ACCEL_DONE) && SAME(WIRE_OUTCOME_FAILED, ACCEL_FAILED) &&
                   SAME(WIRE_OUTCOME_OUT_OF_BUDGET, ACCEL_OUT_OF_BUDGET) &&
                   SAME(WIRE_OUTCOME_CANCELLED, ACCEL_CANCELLED),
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

int wire_piece_words(const position *pos) {
    return (bb_count(position_occupied(pos)) + WIRE_PIECES_PER_WORD - 1) / WIRE_PIECES_PER_WORD;
}

static uint32_t next_piece_word(const position *pos, bitboard *pieces) {
    uint32_t word = 0;
    for (int i = 0; i < WIRE_PIECES_PER_WORD; i++) {
        int square = *pieces ? bb_pop(pieces) : NO_SQUARE;
        int entry =
            square == NO_SQUARE ? NO_PIECE * SQUARES : pos->board[square] * SQUARES + square;
        word |= (uint32_t)entry << (i * WIRE_PIECE_BITS);
    }
    return word;
}

int wire_encode_job(const accel_job *job, uint32_t *words) {
    const position *pos = &job->pos;
    memset(words, 0, WIRE_JOB_WORDS * sizeof *words);
    PUT(words, BETA, job->beta);
    PUT(words, BIAS, job->bias);
    PUT(words, BUDGET, job->node_budget);
    PUT(words, FIRST_MOVE, job->first_move);
    PUT(words, DEPTH, job->depth);
    PUT(words, CASTLING, pos->castling);
    PUT(words, FEATURES, job->features);
    PUT(words, RULE50, pos->rule50);
    PUT(words, SIDE, pos->side);
    PUT(words, EN_PASSANT_FILE, square_file(pos->en_passant));
    PUT(words, EN_PASSANT, pos->en_passant != NO_SQUARE);
    PUT(words, PERFT, job->mode == ACCEL_JOB_PERFT);
    PUT(words, PLY_LIMIT, job->ply_limit);
    PUT(words, PIECE_WORDS, wire_piece_words(pos));

    int length = WIRE_JOB_WORDS;
    for (bitboard pieces = position_occupied(pos); pieces;)
        words[length++] = next_piece_word(pos, &pieces);
    for (int i = 0; i < job->history_length; i++)
        words[length++] = (uint32_t)job->history[i];
    return put_header(words, WIRE_TYPE_JOB, job->tag, length);
}

int wire_encode_cancel(uint16_t tag, uint32_t *words) {
    return put_header(words, WIRE_TYPE_CANCEL, tag, 1);
}

int wire_encode_weights(const chip_weights *weights, int frame, uint32_t *words) {
    int first = frame * WIRE_WEIGHTS_PER_FRAME;
    for (int i = 0; i < WIRE_WEIGHTS_PER_FRAME; i++) {
        chip_weight entry = chip_table_entry(weights, (first + i) / CHIP_TABLE_ENTRIES,
                                             (first + i) % CHIP_TABLE_ENTRIES);
        words[1 + i] = (uint16_t)entry.mg | (uint32_t)(uint16_t)entry.eg << 16;
    }
    return put_header(words, WIRE_TYPE_WEIGHTS, first, 1 + WIRE_WEIGHTS_PER_FRAME);
}

accel_result wire_decode_result(const accel_job *job, const uint32_t words[WIRE_RESULT_WORDS]) {
    accel_result result = {.tag = job->tag, .outcome = ACCEL_FAILED};
    uint32_t header;
    put_header(&header, WIRE_TYPE_RESULT, job->tag, WIRE_RESULT_WORDS);
    if (words[0] != header)
        return result;
    result.outcome = (accel_outcome)GET(words, OUTCOME);
    result.nodes = GET(words, NODES);
    result.cycles = GET(words, CYCLES);
    if (result.outcome == ACCEL_DONE && job->mode == ACCEL_JOB_PERFT) {
        result.leaves = GET(words, LEAVES);
    } else if (result.outcome == ACCEL_DONE) {
        result.score = (int16_t)GET(words, SCORE);
        result.move = (chess_move)GET(words, MOVE);
    }
    return result;
}

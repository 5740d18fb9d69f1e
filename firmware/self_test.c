#include "self_test.h"

enum { SLOTS = 16, DEPTH = 2, PLY_LIMIT = 31, ALL_RIGHTS = 15, NO_TYPE = 6, TIMEOUT_US = 5000 };

/* Peter McKenzie's position, full of castling, pins, promotion and en passant. From a1, White to
 * move. Each side has 16 men, so with a blank for the mover they fill 11 words. */
static const char board[] = "R...K..R"
                            "PPPBBPPP"
                            "..N..Q.p"
                            ".p..P..."
                            "...PN..."
                            "bn..pnp."
                            "p.ppqpb."
                            "r...k..r";
enum { LEAVES = 2039, PIECE_WORDS = 11 };

/* The next man of a colour from `square` on, as docs/protocol.md codes it. */
static uint32_t next_piece(int *square, int color) {
    for (; *square < 64; ++*square)
        for (int type = 0; type < NO_TYPE; type++)
            if (board[*square] == (color ? "pnbrqk" : "PNBRQK")[type])
                return (uint32_t)((type * 2 + color) << 6 | ((*square)++ ^ (color ? 56 : 0)));
    return (uint32_t)(NO_TYPE * 2 + color) << 6;
}

static void code_pieces(uint32_t words[PIECE_WORDS]) {
    int squares[2] = {0, 0};
    int color = 0;
    for (int word = PIECE_WORDS - 1; word >= 0; word--) {
        words[word] = 0;
        for (int i = 0; i < WIRE_PIECES_PER_WORD; i++) {
            color = !color;
            words[word] = words[word] << WIRE_PIECE_BITS | next_piece(&squares[color], color);
        }
    }
}

static void send_job(int slot, const uint32_t pieces[PIECE_WORDS]) {
    volatile uint32_t *core = &registers[REGISTER_CORE_DATA];
    *core = make_header(WIRE_TYPE_JOB, WIRE_JOB_WORDS + PIECE_WORDS, (uint32_t)slot);
    *core = 0;
    *core = UINT32_MAX;
    *core = PLACED(PERFT, 1) | PLACED(PLY_LIMIT, PLY_LIMIT);
    *core = PLACED(DEPTH, DEPTH) | PLACED(CASTLING, ALL_RIGHTS) | PLACED(HINT_TYPE, NO_TYPE);
    for (int i = WIRE_EXCLUDED_AT / 32; i < WIRE_JOB_WORDS; i++)
        *core = 0;
    for (int i = 0; i < PIECE_WORDS; i++)
        *core = pieces[i];
}

bool self_test_passes(int core) {
    uint32_t pieces[PIECE_WORDS];
    code_pieces(pieces);
    registers[REGISTER_CORE_SELECT] = (uint32_t)core;
    for (int slot = 0; slot < SLOTS; slot++)
        send_job(slot, pieces);
    uint32_t passed = 0;
    for (int answers = 0; answers < SLOTS; answers++) {
        uint32_t words[WIRE_RESULT_WORDS];
        for (int i = 0; i < WIRE_RESULT_WORDS; i++) {
            if (!await_flag(FLAG_CORE_HAS_WORD, TIMEOUT_US))
                return false;
            words[i] = registers[REGISTER_CORE_DATA];
        }
        uint32_t slot = FIELD(words[0], TAG) % SLOTS;
        if (words[0] == make_header(WIRE_TYPE_RESULT, WIRE_RESULT_WORDS, slot) &&
            words[WIRE_LEAVES_AT / 32] == LEAVES)
            passed |= 1U << slot;
    }
    return passed == (1U << SLOTS) - 1;
}

#include "chess/zobrist.h"

#include "base/random.h"

zobrist_key_set zobrist;

__attribute__((constructor(101))) static void draw_keys(void) {
    rng random = {ZOBRIST_SEED};
    for (int piece = 0; piece < PIECES; piece++)
        for (int square = 0; square < SQUARES; square++)
            zobrist.piece[piece][square] = rng_next(&random);
    for (int right = 0; right < 4; right++)
        zobrist.castling_right[right] = rng_next(&random);
    for (int file = 0; file < 8; file++)
        zobrist.en_passant_file[file] = rng_next(&random);
    zobrist.black_to_move = rng_next(&random);

    for (int rights = 0; rights < 16; rights++)
        for (int right = 0; right < 4; right++)
            if (rights >> right & 1)
                zobrist.castling[rights] ^= zobrist.castling_right[right];
}

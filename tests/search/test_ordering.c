#include "base/util.h"
#include "chess/fen.h"
#include "chess/movegen.h"
#include "search/exchange.h"
#include "search/tree/move_picker.h"
#include "support/check.h"

/* What `side` makes by taking `exposed` on `square` with its cheapest man, or by declining. */
static int plain_exchange(const position *pos, int square, bitboard occupied, int side,
                          int exposed) {
    bitboard takers = position_attackers(pos, square, occupied) & occupied & pos->by_color[side];
    for (int type = PAWN; type <= KING; type++) {
        if (!(takers & pos->by_type[type]))
            continue;
        occupied ^= bb_square(bb_first(takers & pos->by_type[type]));
        int worth = type == KING ? SCORE_MATE : exchange_value[type];
        return max_int(0, exposed - plain_exchange(pos, square, occupied, !side, worth));
    }
    return 0;
}

static void exchanges_match_a_plain_recursion(void **state) {
    (void)state;
    rng random = {1};
    for (int i = 0; i < 3000; i++) {
        position pos = test_random_game(&random, 80).pos;
        chess_move moves[MOVES_MAX];
        for (int count = movegen_all(&pos, moves); count-- > 0;) {
            chess_move move = moves[count];
            if (move_kind(move) != MOVE_NORMAL)
                continue;
            int value =
                exchange_value[piece_type(pos.board[move_to(move)])] -
                plain_exchange(&pos, move_to(move),
                               position_occupied(&pos) ^ bb_square(move_from(move)), !pos.side,
                               exchange_value[piece_type(pos.board[move_from(move)])]);
            if (!exchange_gains(&pos, move, value) || exchange_gains(&pos, move, value + 1)) {
                char fen[FEN_MAX_BYTES];
                fen_format(&pos, fen);
                fail_msg("move %#x in %s is worth %d", move, fen, value);
            }
        }
    }
}

static history_tables tables;

static int pick_all(const position *pos, chess_move hash_move, chess_move killer,
                    chess_move *picked) {
    const int earlier[CONTINUATIONS] = {1, 2, 3};
    search_settings usual = search_default_settings();
    history_view view;
    move_picker picker;
    history_view_open(&view, &tables, pos, earlier);
    move_picker_start(&picker, pos, &tables, &view, &usual.use, &usual.numbers, hash_move, killer);
    int count = 0;
    while (count < MOVES_MAX && (picked[count] = move_picker_next(&picker)))
        count++;
    return count;
}

static void the_picker_puts_winning_captures_first_and_losing_ones_last(void **state) {
    (void)state;
    position pos = test_position("6k1/8/4p3/1r1p3n/P5P1/8/8/3Q2K1 w - -");
    chess_move picked[MOVES_MAX] = {0};
    int count = pick_all(&pos, test_move(&pos, "Kh1"), test_move(&pos, "Kh2"), picked);
    static const char *const first[] = {"Kh1", "axb5", "gxh5", "Kh2"};
    for (int i = 0; i < COUNT_OF(first); i++)
        assert_int_equal(picked[i], test_move(&pos, first[i]));
    assert_int_equal(picked[count - 1], test_move(&pos, "Qxd5"));
}

static void the_picker_gives_each_legal_move_once(void **state) {
    (void)state;
    rng random = {2};
    for (size_t i = 0; i < sizeof tables / sizeof(int16_t); i++)
        ((int16_t *)&tables)[i] = (int16_t)rng_between(&random, -HISTORY_LIMIT, HISTORY_LIMIT);
    position pos = test_position("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - -");
    for (int i = 0; i < 3000; i++, pos = test_random_game(&random, 150).pos) {
        chess_move legal[MOVES_MAX];
        chess_move picked[MOVES_MAX];
        int count = movegen_all(&pos, legal);
        chess_move hash_move = count && i % 2 ? legal[rng_below(&random, count)] : MOVE_NONE;
        chess_move killer =
            count && i % 3 ? legal[rng_below(&random, count)] : (chess_move)rng_next(&random);
        assert_int_equal(pick_all(&pos, hash_move, killer, picked), count);
        for (int index = 0; index < count; index++)
            assert_true(move_is_among(legal[index], picked, count));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exchanges_match_a_plain_recursion),
        cmocka_unit_test(the_picker_puts_winning_captures_first_and_losing_ones_last),
        cmocka_unit_test(the_picker_gives_each_legal_move_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "base/clock.h"
#include "chess/fen.h"
#include "exhibition/manners.h"
#include "support/check.h"

enum { PLIES = 80 };

/* The engine has Black, has just moved, and has given every move `score`. */
static ledger after_scores(const char *fen, int score, ledger_game *game, ledger_ply *plies,
                           chessboard *board) {
    for (int ply = 0; ply < PLIES; ply++)
        plies[ply] = (ledger_ply){.score = ply % 2 ? score : SCORE_NONE};
    *game = (ledger_game){.player_color = WHITE, .ply_count = PLIES, .plies = plies};
    *board = (chessboard){.game_number = 1};
    ledger match = {.game_count = 1, .games = game, .boards = board};
    assert_int_equal(fen_parse(fen, &board->state.pos, NULL), STATUS_OK);
    return match;
}

static void offers_a_draw_only_in_a_dead_level_ending_and_does_not_pester(void **state) {
    (void)state;
    static const char ending[] = "4k3/4p3/8/8/8/8/4P3/4K3 w - - 0 41";
    ledger_game game;
    chessboard board;
    ledger_ply plies[PLIES];
    ledger match = after_scores(ending, 0, &game, plies, &board);
    assert_true(manners_offers_draw(&match, &board));
    board.offer_ply[BLACK] = PLIES - 4;
    assert_false(manners_offers_draw(&match, &board));
    match = after_scores(ending, 40, &game, plies, &board);
    assert_false(manners_offers_draw(&match, &board));
    assert_false(manners_accepts_draw(&match, &board));
    match = after_scores("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 41", 0, &game, plies,
                         &board);
    assert_false(manners_offers_draw(&match, &board));
    assert_true(manners_accepts_draw(&match, &board));
    match = after_scores(FEN_START, 0, &game, plies, &board);
    assert_false(manners_accepts_draw(&match, &board));
}

static void plays_on_at_a_level_or_against_a_flag_that_may_fall(void **state) {
    (void)state;
    ledger_game game;
    chessboard board;
    ledger_ply plies[PLIES];
    ledger match = after_scores(FEN_START, -900, &game, plies, &board);
    assert_true(manners_resigns(&match, &board, -900));
    assert_false(manners_resigns(&match, &board, 0));
    assert_false(manners_resigns(&match, &board, SCORE_NONE));
    game.elo = 1500;
    assert_false(manners_resigns(&match, &board, -900));
    game.elo = 0;
    board.clocks[WHITE] = game_clock_start(&(time_control){1, {{.time_ns = NS_PER_SECOND}}});
    assert_false(manners_resigns(&match, &board, -900));
}

static void judges_from_where_the_odds_began(void **state) {
    (void)state;
    ledger_game game;
    chessboard board;
    ledger_ply plies[PLIES];
    ledger match = after_scores(FEN_START, -900, &game, plies, &board);
    match.settings.odds = ODDS_QUEEN;
    assert_false(manners_resigns(&match, &board, -900));
    assert_false(manners_claims_draw(&match, &board, -500));
    plies[PLIES - 1].score = plies[PLIES - 3].score = -500;
    assert_false(manners_accepts_draw(&match, &board));
    plies[PLIES - 1].score = plies[PLIES - 3].score = -1800;
    assert_true(manners_accepts_draw(&match, &board));
    assert_true(manners_resigns(&match, &board, -1800));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(offers_a_draw_only_in_a_dead_level_ending_and_does_not_pester),
        cmocka_unit_test(plays_on_at_a_level_or_against_a_flag_that_may_fall),
        cmocka_unit_test(judges_from_where_the_odds_began),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

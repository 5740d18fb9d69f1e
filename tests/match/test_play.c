/* Games between scripted players on simulated time, so that clocks can be checked exactly. */
#include "support/check.h"

#include <string.h>

#include "base/clock.h"
#include "base/util.h"
#include "chess/fen.h"
#include "chess/movegen.h"
#include "match/game_line.h"
#include "match/openings.h"
#include "match/play.h"
#include "match/uci_player.h"

typedef struct {
    player base;
    rng random;
    int64_t move_ns;
    int score;
} scripted_player;

static game_record game, other_game;

static player_outcome agree_to_play(player *self, error_message *detail) {
    (void)self, (void)detail;
    return PLAYER_OK;
}

static player_outcome move_at_random(player *self, const move_request *request, move_record *move,
                                     error_message *detail) {
    (void)detail;
    scripted_player *script = (scripted_player *)self;
    game_state state = request->game->state;
    move->move = game_play_random(&state, &script->random);
    move->elapsed_ns = script->move_ns;
    move->score = script->score;
    return PLAYER_OK;
}

/* White takes `white_ns` for each move, and Black no time. */
static void play_out(const char *fen, const char *control, int64_t white_ns, adjudication rules,
                     int white_score, int black_score) {
    const player base = {.new_game = agree_to_play, .choose_move = move_at_random};
    scripted_player white = {base, {1}, white_ns, white_score};
    scripted_player black = {base, {2}, 0, black_score};
    player_limits limits = {0};
    assert_int_equal(time_control_parse(control, &limits.clock, NULL), STATUS_OK);
    game_setup setup = {{&white.base, &black.base}, {&limits, &limits}, rules, 0};
    position start = test_position(fen);
    game_record_start(&game, &start);
    assert_true(play_game(&setup, &game));
}

static void expect_end(record_ending ending, pgn_result result, int plies) {
    assert_string_equal(ending_name(game.ending), ending_name(ending));
    assert_int_equal(game.result, result);
    assert_int_equal(game.ply_count, plies);
}

static void a_flag_falls_on_the_nanosecond(void **state) {
    (void)state;
    const adjudication rules = {.max_moves = 12};
    play_out(FEN_START, "3+0.5", NS_PER_SECOND, rules, 0, 0);
    expect_end(ENDING_TIME_FORFEIT, PGN_BLACK_WINS, 10);
    play_out(FEN_START, "4/4", NS_PER_SECOND, rules, 0, 0);
    expect_end(ENDING_MOVE_LIMIT, PGN_DRAW, 24);
    play_out(FEN_START, "4/4", NS_PER_SECOND + 1, rules, 0, 0);
    expect_end(ENDING_TIME_FORFEIT, PGN_BLACK_WINS, 6);
    play_out(FEN_START, "2/3:2/2:4", NS_PER_SECOND, rules, 0, 0);
    expect_end(ENDING_TIME_FORFEIT, PGN_BLACK_WINS, 18);
    play_out("4k3/8/8/8/8/8/8/Q3K3 w - - 0 1", "0.5", NS_PER_SECOND, rules, 0, 0);
    expect_end(ENDING_TIME_FORFEIT, PGN_DRAW, 0);
}

static void time_controls_are_read_and_written_alike(void **state) {
    (void)state;
    const char *const good[] = {"3+0.03", "40/60", "0+1", "40/7200:20/3600:900+30"};
    const char *const bad[] = {"", "0", "1+", "-1", "0/5", "1:30", "40/", "1+1+1", "1e9", "1,5"};
    time_control control;
    char text[TIME_CONTROL_TEXT_BYTES];
    for (int i = 0; i < COUNT_OF(good); i++) {
        assert_int_equal(time_control_parse(good[i], &control, NULL), STATUS_OK);
        time_control_format(&control, text);
        assert_string_equal(text, good[i]);
    }
    for (int i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(time_control_parse(bad[i], &control, NULL), STATUS_BAD_INPUT);
}

static void adjudication_needs_both_sides_to_agree(void **state) {
    (void)state;
    const adjudication rules = {.resign_moves = 3,
                                .resign_cp = 500,
                                .draw_moves = 2,
                                .draw_cp = 10,
                                .draw_from_move = 6,
                                .max_moves = 8};
    play_out(FEN_START, "1", 0, rules, -500, 500);
    expect_end(ENDING_ADJUDICATED_WIN, PGN_BLACK_WINS, 6);
    play_out(FEN_START, "1", 0, rules, 10, -10);
    expect_end(ENDING_ADJUDICATED_DRAW, PGN_DRAW, 10);
    const int disputes[][2] = {{500, -499}, {500, 500}, {0, 11}, {SCORE_NONE, -500}};
    for (int i = 0; i < COUNT_OF(disputes); i++) {
        play_out(FEN_START, "1", 0, rules, disputes[i][0], disputes[i][1]);
        expect_end(ENDING_MOVE_LIMIT, PGN_DRAW, 16);
    }
}

static void mating_material_allows_for_the_defenders_pieces(void **state) {
    (void)state;
    static const struct {
        const char *fen;
        bool white_can_mate;
    } cases[] = {
        {"4k3/7q/8/8/8/8/8/N3K3 w - -", false},  {"4k3/7r/8/8/8/8/8/N3K3 w - -", true},
        {"4k3/7r/8/8/8/8/8/B3K3 w - -", false},  {"4k3/7p/8/8/8/8/8/B3K3 w - -", true},
        {"4k3/6b1/8/8/8/8/8/B3K3 w - -", false}, {"4k3/7b/8/8/8/8/8/B3K3 w - -", true},
        {"4k3/8/8/8/8/8/8/NN2K3 w - -", true},   {"4k3/8/8/8/8/8/P7/4K3 w - -", true},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        position pos = test_position(cases[i].fen);
        assert_int_equal(referee_can_mate(&pos, WHITE), cases[i].white_can_mate);
    }
}

static void hear(char *line, move_record *move) {
    uci_reply reply;
    uci_reply_read(line, &reply);
    uci_player_note_info(&reply.info, move);
}

static void only_the_best_lines_exact_score_is_taken(void **state) {
    (void)state;
    move_record move = {.score = SCORE_NONE};
    hear((char[]){"info depth 7 seldepth 9 multipv 1 score mate -3 nodes 50"}, &move);
    hear((char[]){"info depth 7 score cp 5 multipv 2 nodes 60 pv e2e4"}, &move);
    hear((char[]){"info depth 8 currmove e2e4 string score cp 9 nodes 1"}, &move);
    hear((char[]){"info depth 8 score cp 900 upperbound pv e2e4"}, &move);
    hear((char[]){"info depth 9 score lowerbound mate 2"}, &move);
    assert_int_equal(move.score, -SCORE_MATE + 6);
    assert_int_equal(move.depth, 7);
    assert_int_equal(move.nodes, 60);
}

static void a_game_comes_back_from_its_line(void **state) {
    (void)state;
    play_out(FEN_START, "9999", 1500000, (adjudication){0}, -SCORE_MATE, SCORE_NONE);
    referee_forfeit(&game, BLACK, ENDING_ILLEGAL_MOVE, "a|b\n");
    static char line[1 << 16];
    FILE *stream = fmemopen(line, sizeof line, "w");
    game_line_write(&game, stream);
    fclose(stream);
    assert_int_equal(game_line_parse(line, &other_game, NULL), STATUS_OK);
    assert_int_equal(other_game.state.pos.key, game.state.pos.key);
    assert_int_equal(other_game.offender, BLACK);
    assert_string_equal(other_game.detail, "a|b?");
    for (int i = 0; i < game.ply_count; i++) {
        assert_int_equal(other_game.moves[i].score, game.moves[i].score);
        assert_int_equal(other_game.moves[i].left_ns, game.moves[i].left_ns);
    }
}

static void random_openings_repeat_by_seed_and_hang_nothing(void **state) {
    (void)state;
    opening_set *set = NULL;
    assert_int_equal(openings_open(&(opening_options){.plies = -1}, &set, NULL), STATUS_OK);
    for (int index = 0; index < 300; index++) {
        openings_start_game(set, index, &game);
        assert_int_not_equal(other_game.state.pos.key, game.state.pos.key);
        openings_start_game(set, index, &other_game);
        assert_int_equal(other_game.state.pos.key, game.state.pos.key);
        assert_int_equal(game.opening_plies, OPENING_RANDOM_PLIES);
        const position *pos = &game.state.pos;
        bitboard queen = position_pieces(pos, !pos->side, QUEEN);
        chess_move moves[MOVES_MAX];
        for (int i = movegen_all(pos, moves) - 1; i >= 0 && queen; i--)
            assert_false(move_to(moves[i]) == bb_first(queen) &&
                         piece_type(pos->board[move_from(moves[i])]) == PAWN);
    }
    openings_close(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flag_falls_on_the_nanosecond),
        cmocka_unit_test(time_controls_are_read_and_written_alike),
        cmocka_unit_test(adjudication_needs_both_sides_to_agree),
        cmocka_unit_test(mating_material_allows_for_the_defenders_pieces),
        cmocka_unit_test(only_the_best_lines_exact_score_is_taken),
        cmocka_unit_test(a_game_comes_back_from_its_line),
        cmocka_unit_test(random_openings_repeat_by_seed_and_hang_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

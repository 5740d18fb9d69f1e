/* zaffre audit: checks an exhibition's log, and searches the engine's moves again. */
#include <inttypes.h>
#include <string.h>

#include "base/json.h"
#include "base/util.h"
#include "cli/command.h"
#include "cli/engine_flags.h"
#include "cli/narration.h"
#include "cli/search_output.h"
#include "exhibition/audit.h"
#include "exhibition/fields.h"
#include "exhibition/happenings.h"
#include "exhibition/records.h"
#include "exhibition/thought.h"

enum {
    DEFAULT_MOVETIME_MS = 300,
    HEAD_DIGITS_MIN = 12,
    /* Past this a game is decided, and a difference means nothing. */
    SCORE_LIMIT_CP = 1000,
};

static const char meaning[] =
    "\nThis shows that no record was changed, added or lost before a head that you hold from\n"
    "elsewhere: the screen, or a PGN that was given out. Whoever has the folder could write all\n"
    "of it anew, so without such a head it shows only that the files agree. Searching again\n"
    "shows whether the moves are like this program's. It cannot show who chose them, and searches\n"
    "on a clock or on several ranks do not repeat exactly.";

typedef struct {
    engine *player; /* NULL to search nothing */
    search_limits limits;
    bool as_json, has_checked_pgn;
    json_t *events;
    int moves, searched, same, book_moves, operator_actions, incidents;
    int total_loss_cp, worst_loss_cp;
    json_writer json;
} review;

static status search_again(review *self, const game_state *game, chess_move only,
                           search_result *result, error_message *error) {
    search_limits limits = self->limits;
    if (only) { /* no deeper than the free search went, so that the scores can be compared */
        limits.depth = max_int(result->best.depth, 1);
        limits.moves[limits.move_count++] = only;
    }
    return engine_search(self->player, game, &limits, NULL, result, error);
}

static int bounded(int score) {
    return clamp_int(score, -SCORE_LIMIT_CP, SCORE_LIMIT_CP);
}

static void print_move(review *self, const ledger *match, const json_t *record, chess_move played,
                       chess_move choice, int score, int loss_cp) {
    const chessboard *board = ledger_board_of(match, record);
    const ledger_game *game = ledger_game_at(match, board);
    char number[16];
    char texts[2][MOVE_TEXT_BYTES];
    char scores[2][SCORE_TEXT_BYTES] = {"-"};
    if (self->as_json) {
        json_open_object(&self->json, NULL);
        json_put_int(&self->json, "game", game->number);
        json_put_int(&self->json, "ply", game->ply_count);
        json_put_string(&self->json, "played", notation_uci(played, texts[0]));
        json_put_string(&self->json, "choice", notation_uci(choice, texts[1]));
        json_put_int(&self->json, "loss_cp", loss_cp);
        json_close_object(&self->json);
        return;
    }
    int logged = thought_score(json_object_get(record, "thought"));
    if (logged != SCORE_NONE)
        output_score(logged, scores[0]);
    ledger_move_number(game, game->ply_count, number);
    printf("%4d %6s %-8s %8s  %-8s %8s %6d%s\n", game->number, number,
           notation_san(&board->state.pos, played, texts[0]), scores[0],
           notation_san(&board->state.pos, choice, texts[1]), output_score(score, scores[1]),
           loss_cp,
           !field_is(record, "by", "engine") ? "  entered by the operator"
           : game->elo                       ? "  played at a level"
                                             : "");
}

static status review_move(review *self, const ledger *match, const json_t *record,
                          error_message *error) {
    const chessboard *board = ledger_board_of(match, record);
    chess_move played = notation_parse_uci(&board->state.pos, field_text(record, "move"));
    search_result result;
    if (search_again(self, &board->state, MOVE_NONE, &result, error) != STATUS_OK)
        return STATUS_FAILED;
    chess_move choice = search_best_move(&result);
    int score = result.best.score;
    if (choice != played && search_again(self, &board->state, played, &result, error) != STATUS_OK)
        return STATUS_FAILED;
    int loss_cp = max_int(bounded(score) - bounded(result.best.score), 0);
    self->searched++;
    self->same += choice == played;
    self->total_loss_cp += loss_cp;
    self->worst_loss_cp = max_int(self->worst_loss_cp, loss_cp);
    print_move(self, match, record, played, choice, score, loss_cp);
    return STATUS_OK;
}

static void note_happening(review *self, const ledger *match, const json_t *record) {
    error_message words;
    happening kind = happening_of(match, record, &words);
    if (kind == HAPPENING_NONE)
        return;
    self->incidents += kind == HAPPENING_INCIDENT;
    self->operator_actions += kind == HAPPENING_INTERVENTION;
    char place[PLACE_TEXT_BYTES];
    ledger_place(match, records_is_of_one_board(record) ? ledger_board_of(match, record) : NULL,
                 place);
    if (self->as_json) {
        json_array_append_new(self->events,
                              json_pack("{ss sI ss so}", "kind",
                                        kind == HAPPENING_INCIDENT ? "incident" : "intervention",
                                        "record", (json_int_t)match->head.records + 1, "place",
                                        place, "text", json_from_text(words.text)));
        return;
    }
    printf("     At %s: ", place);
    narrate_text(words.text);
    putchar('\n');
}

static status visit(void *context, const ledger *match, const json_t *record,
                    error_message *error) {
    review *self = context;
    bool is_move = field_is(record, "type", "move");
    bool is_engines = is_move && ledger_is_engines_turn(match, ledger_board_of(match, record));
    self->moves += is_move;
    note_happening(self, match, record);
    bool is_book = field_is(json_object_get(record, "thought"), "source", "book");
    self->book_moves += is_book;
    return is_engines && !is_book && self->player ? review_move(self, match, record, error)
                                                  : STATUS_OK;
}

static void print_json(review *self, const ledger *match, const char *fault) {
    json_close_array(&self->json);
    json_put_bool(&self->json, "intact", !fault);
    json_put_string(&self->json, "fault", fault);
    json_put_int(&self->json, "records", match->head.records);
    json_put_string(&self->json, "head", match->head.hash);
    json_put_int(&self->json, "games", match->game_count);
    json_put_int(&self->json, "moves", self->moves);
    json_put_int(&self->json, "book_moves", self->book_moves);
    json_put_int(&self->json, "searched", self->searched);
    json_put_int(&self->json, "same", self->same);
    json_put_real(&self->json, "mean_loss_cp",
                  self->total_loss_cp / (double)max_int(self->searched, 1));
    json_put_int(&self->json, "worst_loss_cp", self->worst_loss_cp);
    json_put_int(&self->json, "operator_actions", self->operator_actions);
    json_put_int(&self->json, "incidents", self->incidents);
    json_put_value(&self->json, "events", self->events);
    json_put_bool(&self->json, "pgn_checked", self->has_checked_pgn);
    json_end(&self->json);
}

static void print_summary(const review *self, const ledger *match) {
    printf("\nThe chain is intact: %" PRId64 " records, %d games, %d moves. Its head is\n%s\n",
           match->head.records, match->game_count, self->moves, match->head.hash);
    puts(self->has_checked_pgn ? "The PGN beside it is what the log gives."
                               : "No PGN was compared with it.");
    printf("Book moves: %d. The operator's interventions: %d. Incidents: %d.\n", self->book_moves,
           self->operator_actions, self->incidents);
    if (self->searched)
        printf("Searched again, %d of %d moves are the same. The mean loss is %.1f centipawns, and "
               "the worst %d.\n",
               self->same, self->searched, self->total_loss_cp / (double)self->searched,
               self->worst_loss_cp);
    puts(meaning);
}

/* The chain is checked whole first, so that a fault is not kept waiting by the searches. */
static int audit(audit_request *request, review *self) {
    ledger match = {0};
    error_message error;
    status result = audit_log(request, &match, &self->has_checked_pgn, &error);
    if (self->as_json && result != STATUS_BAD_INPUT) {
        self->json = json_begin(stdout);
        json_open_array(&self->json, "reviews");
        self->events = json_array();
    }
    if (result == STATUS_OK) {
        if (self->player && !self->as_json)
            puts("game   move played     logged  choice      score   loss");
        ledger_free(&match);
        request->context = self;
        request->visit = visit;
        result = audit_log(request, &match, &self->has_checked_pgn, &error);
    }
    if (self->as_json && result != STATUS_BAD_INPUT)
        print_json(self, &match, result == STATUS_OK ? NULL : error.text);
    else if (result == STATUS_OK)
        print_summary(self, &match);
    ledger_free(&match);
    return result == STATUS_OK ? EXIT_DONE : cli_fail(result, &error);
}

static int run(int argc, char **argv) {
    audit_request request = {0};
    review self = {0};
    limit_flags given = {0};
    bool checks_only = false;
    flag_list paths = {0};
    engine_flags shared;
    const flag flags[] = {
        {"--dir", "FOLDER", "the same as naming the folder", .list = &paths},
        {"--head", "HASH", "a head that was published: 12 digits of it, or more",
         .text = &request.known_head},
        {"--no-search", NULL, "only check the chain", .on = &checks_only},
        LIMIT_FLAGS(given),
        {"--json", NULL, "print one JSON object", .on = &self.as_json},
        {0},
    };
    const flag_syntax syntax = {
        "audit FOLDER|LOG [options]",
        "Checks that an exhibition's log is whole and unchanged. Then searches each of the "
        "engine's "
        "moves again, for 300 ms unless a limit is given, and shows how many centipawns it loses "
        "against the engine's choice now.",
        flags, engine_flags_start(&shared), &paths};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    const char *head = request.known_head;
    if (paths.count != 1)
        return cli_bad_input(
            "name one match's folder or log, such as 'zaffre audit zaffre-match-1'");
    if (head && (strlen(head) < HEAD_DIGITS_MIN || strlen(head) > CHAIN_HASH_DIGITS ||
                 head[strspn(head, "0123456789abcdefABCDEF")]))
        return cli_bad_input("--head takes %d to %d hexadecimal digits", HEAD_DIGITS_MIN,
                             CHAIN_HASH_DIGITS);
    request.path = paths.items[0];
    shared.book = NULL; /* a book would answer in place of the search */
    self.limits = limit_flags_read(given, (limit_flags){.movetime_ms = DEFAULT_MOVETIME_MS});
    if (!checks_only && !(self.player = engine_flags_open(&shared, &exit_status)))
        return exit_status;
    exit_status = audit(&request, &self);
    engine_close(self.player);
    return exit_status;
}

const cli_command cmd_audit = {"audit", "check an exhibition's log", run};

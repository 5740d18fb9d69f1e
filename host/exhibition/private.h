/* Private to this folder: an exhibition's state, and the steps that its files share. */
#pragma once
#include "eval/eval.h"
#include "exhibition/exhibition.h"
#include "exhibition/folder.h"
#include "exhibition/seat.h"
#include "match/uci_commands.h"

struct exhibition {
    exhibition_options options;
    ledger match;
    match_folder folder;
    eval_weights *weights;
    json_t *versions, *findings;

    /* The clock of the side to move. */
    int64_t spent_ns, read_ns;
    bool is_running;

    error_message disk_trouble; /* while it is not empty, the clocks stand */
    int64_t disk_tried_ns;

    seat engine;
    int prepared_game;  /* that the engine has been told of */
    int unclocked_game; /* a game whose clocks wait for the engine to be ready, or 0 */
    int faults;         /* since the last move */
    int64_t failed_ns;
    unsigned revision; /* of the ledger, that the search is for */
    int searched_game, searched_ply;
    position searched;    /* after any expected move */
    position pondered_on; /* before it */
    chess_move pondered, expected;
    uint64_t expected_key; /* of the position in which that move is expected */
    char position_command[UCI_POSITION_BYTES];
};

/* Adds the type, actor, time and clock to `fields`, which it takes over, and commits the record.
 * STATUS_BAD_INPUT if the ledger refuses it, and STATUS_FAILED if the disk does. */
status exhibition_record(exhibition *self, const char *type, actor by, json_t *fields,
                         error_message *error);

/* `thought` may be NULL. */
status exhibition_record_move(exhibition *self, actor by, chess_move move, json_t *thought,
                              error_message *error);
status exhibition_record_finish(exhibition *self, actor by, finish how, int loser,
                                error_message *error);

/* Claims a draw, first playing `move` unless that is MOVE_NONE. The claim must be good. */
status exhibition_record_claim(exhibition *self, actor by, chess_move move, json_t *thought,
                               error_message *error);
void exhibition_record_incident(exhibition *self, const char *text);

/* Reads the clock, and ends the game if the laws do. */
void exhibition_settle(exhibition *self);

/* engine_turn.c: keeps the engine alive, and at the search that the game calls for. */
void exhibition_drive_engine(exhibition *self);

/* Private to this folder: an exhibition's state, and the steps that its files share. */
#pragma once
#include "eval/eval.h"
#include "exhibition/delay.h"
#include "exhibition/exhibition.h"
#include "exhibition/folder.h"
#include "exhibition/seat.h"
#include "match/uci_commands.h"

/* The engine's latest search for a chessboard. */
typedef struct {
    json_t *thought;
    unsigned lines_heard;
    unsigned revision, fresh_lines; /* the chessboard's, that it is for */
    int ply;                        /* of `root` */
    position root;                  /* after any guess */
    position guessed_at;            /* before it */
    chess_move guess;               /* the person's move that it ponders on */
} board_search;

/* What the log does not hold about a chessboard. */
typedef struct {
    int64_t spent_ns; /* by the side to move */
    bool is_running;
    bool awaits_engine; /* the clocks stand until it is ready */
    board_search search;
    chess_move expected;
    uint64_t expected_key; /* of the position in which that move is expected */
} board_play;

typedef struct asked_review asked_review;

struct exhibition {
    exhibition_options options;
    ledger match;
    delayed_match delayed; /* in use if its seconds are not 0 */
    match_folder folder;
    eval_weights *weights;
    json_t *versions, *findings;

    board_play plays[CHESSBOARDS_MAX];
    int64_t read_ns; /* when the clocks were last read */

    error_message disk_trouble; /* while it is not empty, the clocks stand */
    int64_t disk_tried_ns;
    uint64_t live_pgn_stamp;
    bool has_live_pgn_failed;

    seat engine;
    const chessboard *served; /* that the engine's search is for, or NULL */
    int prepared_game;        /* the last that the engine has been told of, or 0 */
    int faults;               /* since the last move */
    int64_t failed_ns;
    char position_command[UCI_POSITION_BYTES];

    asked_review *reviews;  /* a list */
    asked_review *reviewed; /* that the engine last searched for */
    position reviewed_at;
};

/* Adds the type, actor, time and clocks to `fields`, which it takes over, and commits the record.
 * `board` is NULL for a record about the whole exhibition. STATUS_BAD_INPUT if the ledger refuses
 * it, and STATUS_FAILED if the disk does. */
status exhibition_record(exhibition *self, const chessboard *board, const char *type, actor by,
                         json_t *fields, error_message *error);

/* `thought` may be NULL. */
status exhibition_record_move(exhibition *self, const chessboard *board, actor by, chess_move move,
                              json_t *thought, error_message *error);
status exhibition_record_finish(exhibition *self, const chessboard *board, actor by, finish how,
                                int loser, error_message *error);

/* Claims a draw, first playing `move` unless that is MOVE_NONE. The claim must be good. */
status exhibition_record_claim(exhibition *self, const chessboard *board, actor by, chess_move move,
                               json_t *thought, error_message *error);
void exhibition_record_incident(exhibition *self, const char *text);
void exhibition_report_trouble(const exhibition *self, const char *message);

/* The time used on each chessboard's move. */
void exhibition_list_spent(const exhibition *self, int64_t times_ms[CHESSBOARDS_MAX]);

/* Reads the clocks, and ends the games that the laws do. */
void exhibition_settle(exhibition *self);

/* engine_turn.c: keeps the engine alive, and at the search that the games call for. */
void exhibition_drive_engine(exhibition *self);

/* disclosure.c: the match as far as a role has seen it. */
const ledger *exhibition_seen_by(const exhibition *self, viewer_role role);

/* NULL if there is no such game, or it is not for this viewer. */
const ledger_game *exhibition_game_for(const exhibition *self, viewer who, int64_t number);
bool exhibition_shows_scores(const exhibition *self, viewer_role role, const ledger_game *game);
bool exhibition_is_log_open(const exhibition *self);

/* Replaces the live PGN, if it has changed. */
void exhibition_publish(exhibition *self);

/* view_thinking.c */
json_t *exhibition_view_machine(const exhibition *self);
json_t *exhibition_view_analysis(const exhibition *self, const chessboard *board);
json_t *exhibition_view_graph(const ledger_game *game);

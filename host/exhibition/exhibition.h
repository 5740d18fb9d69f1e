/* Games between people and the engine, which runs in a process of its own. Every change is on
 * the disk before it is acknowledged, so the match can be resumed after any crash. One thread; but
 * for opening and closing, nothing waits for the engine. */
#pragma once
#include "engine/options.h"
#include "exhibition/ledger.h"

enum { EXHIBITION_STEP_MS = 100 };

typedef struct exhibition exhibition;

/* What it points to must outlive the exhibition. */
typedef struct {
    const char *folder;
    bool passes_over_others; /* a match that is over, in use or different gives STATUS_END */
    /* Fields for the log's first record. A match that is resumed must agree with those chosen. */
    json_t *defaults, *chosen;

    const char *const *engine_command;
    engine_options engine; /* as that command sets them */
    const char *weights_path;
    int elo; /* for a game whose player does not choose; 0 for full strength */
    bool has_fixed_level, ponders, resigns;
    int64_t movetime_ms; /* the most for a move of the engine's, or 0 */
    int delay_seconds;   /* by which spectators get the moves late */
    bool has_one_seat;   /* a simultaneous display is refused */

    /* Hears each record once it is on the disk, and any trouble. Either may be NULL. */
    void *context;
    void (*on_record)(void *context, const ledger *match, const json_t *record);
    void (*on_trouble)(void *context, const char *message);
} exhibition_options;

/* Starts or resumes the match, and checks the engine, which takes a moment. */
status exhibition_open(const exhibition_options *options, exhibition **opened,
                       error_message *error);

/* Stops the clocks and seals the log. Fails if that or the PGN cannot be written. */
status exhibition_close(exhibition *self, chain_head *last, error_message *error);

/* Call it when the descriptor, unless that is -1, has input; after any action; and at least every
 * EXHIBITION_STEP_MS. */
void exhibition_step(exhibition *self);
int exhibition_descriptor(const exhibition *self);

const ledger *exhibition_ledger(const exhibition *self);
int64_t exhibition_clock_ms(const exhibition *self, const chessboard *board, int color);

typedef enum {
    ACTION_DONE,
    ACTION_UNKNOWN,
    ACTION_INVALID,   /* its arguments, or an illegal move */
    ACTION_FORBIDDEN, /* to this actor */
    ACTION_UNTIMELY,  /* out of turn, repeated, or not in this state of the match */
    ACTION_NOT_SAVED,
} action_outcome;

/* docs/exhibition.md lists the actions and their arguments. `board` is a chessboard's index,
 * and `reason` explains a refusal. */
action_outcome exhibition_act(exhibition *self, actor by, int board, const char *action,
                              const json_t *arguments, error_message *reason);

typedef enum { ROLE_SPECTATOR, ROLE_PLAYER, ROLE_OPERATOR, ROLES } viewer_role;

typedef struct {
    viewer_role role;
    int board; /* the index of the chessboard that is looked at; a player has only one */
} viewer;

/* What there is to show. The machine and the analysis are as they are now, whoever asks: they are
 * not for a player, and must be held back from spectators by exhibition_delay_seconds. */
typedef enum { VIEW_MATCH, VIEW_CLOCKS, VIEW_HALL, VIEW_MACHINE, VIEW_ANALYSIS, VIEWS } view_kind;

/* The caller owns what these return. */
json_t *exhibition_view(const exhibition *self, viewer who, view_kind kind);

/* Changes whenever that view may have, but for the running of a clock. */
uint64_t exhibition_view_stamp(const exhibition *self, viewer who, view_kind kind);

/* Or ANALYSIS_HIDDEN. */
int exhibition_delay_seconds(const exhibition *self, view_kind kind);

/* Every game at the viewer's chessboard, in short. */
json_t *exhibition_view_games(const exhibition *self, viewer who);

/* One game, position by position, or NULL. When a player or the operator asks for one that is over,
 * the engine reviews it in its spare time. */
json_t *exhibition_view_game(exhibition *self, viewer who, int64_t number);

/* A game's review, or NULL if the viewer can have none yet. */
char *exhibition_review_pgn(const exhibition *self, viewer who, int64_t number);

/* The games as the viewer may see them; NULL if memory ran out. */
char *exhibition_pgn(const exhibition *self, viewer who);

/* Changes whenever the spectators' PGN may have. */
uint64_t exhibition_pgn_stamp(const exhibition *self);

/* Seals the log, so that a copy passes an audit, and returns its path. NULL if it holds more than
 * this role may see. */
const char *exhibition_offer_log(exhibition *self, viewer_role role);

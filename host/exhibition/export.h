/* An exhibition's games as PGN, with clocks, evaluations and the log's head. */
#pragma once
#include "exhibition/ledger.h"

#define EXPORT_HEAD_TAG "LogHead"
#define EXPORT_RECORDS_TAG "LogRecords"

typedef enum { EXPORT_NOTHING, EXPORT_MOVES, EXPORT_EVALUATIONS } export_detail;

/* Zeroed, it chooses everything. */
typedef struct {
    export_detail (*detail_of)(const void *context, const ledger_game *game);
    const void *context;
    /* As the program that wrote version 1 did, whose files an audit must recognise: with no
     * ratings, and with a level's scores. */
    bool is_version_1;
} export_choice;

/* One game, with all that its pgn_game points to. NULL if memory ran out. */
typedef struct export_game export_game;
export_game *export_game_create(const ledger *match, const ledger_game *game, export_detail detail,
                                bool is_version_1);
void export_game_free(export_game *self); /* takes NULL */
const pgn_game *export_game_pgn(const export_game *self);

/* False if memory ran out; the caller checks the stream for errors. */
bool export_pgn(const ledger *match, const export_choice *choice, FILE *stream);

/* The same as text, which the caller frees; NULL if memory ran out. */
char *export_pgn_text(const ledger *match, const export_choice *choice);

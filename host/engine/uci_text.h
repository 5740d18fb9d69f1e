/* The words of UCI's longer commands and answers. Parsers cut up their text in place. */
#pragma once
#include <stdio.h>

#include "base/error.h"
#include "search/search.h"

/* What follows `position`. `message` is as for fen_parse, and on failure `game` is unchanged. */
status uci_parse_position(char *text, bool chess960, game_state *game, error_message *message);

typedef struct {
    search_limits limits;
    bool is_infinite; /* the move must wait for `stop` */
    bool is_perft;    /* count to limits.depth, which is 0 if none was given; do not search */
} uci_go;

/* What follows `go`. It skips what it cannot use, and then leaves a note in `message`. */
void uci_parse_go(char *text, const position *pos, uci_go *go, error_message *message);

/* What follows `setoption`. The value is empty if there is none. */
status uci_parse_setoption(char *text, char **name, char **value, error_message *error);

/* With `root`, the position searched, it adds the chances of a win, a draw and a loss. */
void uci_print_info(FILE *out, const search_report *report, const position *root);

/* What each rank has done in a search, as an `info string` for each. */
void uci_print_ranks(FILE *out, const search_counters *by_rank, int ranks, int64_t elapsed_ns);

void uci_print_best_move(FILE *out, const variation *pv);

/* A line that another engine printed, understood. */
#pragma once
#include "search/search.h"

typedef enum {
    REPLY_OTHER,
    REPLY_NAME,      /* id name TEXT */
    REPLY_OPTION,    /* option TEXT */
    REPLY_UCI_OK,    /* uciok */
    REPLY_READY_OK,  /* readyok */
    REPLY_INFO,      /* info TEXT */
    REPLY_STRING,    /* info string TEXT */
    REPLY_BEST_MOVE, /* bestmove TEXT [ponder PONDER] */
} reply_kind;

/* What the line leaves out is 0, unless said otherwise. */
typedef struct {
    int depth;
    int line_number;   /* multipv; 1 if there is none */
    int score;         /* the mover's, with mates as the search has them; or SCORE_NONE */
    score_bound bound; /* BOUND_NONE if there is no score */
    int64_t nodes;
    const char *pv; /* from its first move to the end of the line; "" if there is none */
} uci_info;

/* It points into the line that it was read from. */
typedef struct {
    reply_kind kind;
    char *text;         /* whole and trimmed; the caller may change it */
    const char *ponder; /* "" if there is none */
    uci_info info;
} uci_reply;

void uci_reply_read(char *line, uci_reply *reply);

/* The move that `text` begins with, such as a best move or a line's first. MOVE_NONE unless it is
 * legal. */
chess_move uci_read_move(const position *pos, const char *text);

/* The score for UCI's "mate N". */
int uci_mate_score(int64_t moves);

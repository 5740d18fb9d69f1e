/* Searches where a book ends, and finds the moves that lead to bad positions. */
#pragma once
#include "tune/book_work.h"

typedef struct {
    book_line line;
    position pos; /* at its end */
    int victim;   /* the colour that stands badly there; its last move came from the book */
    int score;    /* the victim's */
} book_fault;

typedef struct {
    const book *checked;
    engine *player;
    search_limits limits;
    int margin_cp;
    /* NULL, or where to write the book without each victim's last move. The exits that this makes
     * are checked in turn. */
    const char *pruned_path;
    book_progress progress;
} book_check_task;

typedef struct {
    int64_t exits, pruned_moves;
    key_map faults; /* in the order of their finding; the caller frees it */
} book_findings;

/* Follows every playable move from the start. Where there is none it searches, and then follows
 * any move to which the book has an answer, as a book for one colour needs. */
status book_check(const book_check_task *task, book_findings *found, error_message *error);

const book_fault *book_check_fault(const book_findings *found, size_t index);

/* Private to this folder: the messages between ranks during a search. An idle rank asks another for
 * work, and gets a task or a refusal. Only the scheduler calls these. */
#pragma once
#include "search/worker.h"

void peers_begin(searcher *rank);

/* Handles all messages that have come, and answers those who asked for work. `has_work` says
 * whether this rank may soon have some to share. Returns whether anything came. */
bool peers_serve(searcher *rank, bool has_work);

/* Asks for work if `wanted` and not yet asked; otherwise takes the question back. */
void peers_want_work(searcher *rank, bool wanted);

/* These two act at once if the other rank is this one. */
void peers_answer(searcher *rank, int lender, const task_answer *answer);
void peers_cancel(searcher *rank, const loan *recalled);

/* Rank 0 ends the search; each other rank then says farewell, with its final counters. */
void peers_end_search(searcher *rank);
void peers_say_farewell(searcher *rank, const error_message *news);

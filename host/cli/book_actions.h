/* The actions of `zaffre book`, and what they share. */
#pragma once
#include "base/output.h"
#include "cli/flags.h"
#include "cli/progress.h"
#include "tune/book_work.h"

#define JSON_FLAG(target)                                                                          \
    { "--json", NULL, "end with one line of JSON", .on = &(target) }

int book_build_run(int argc, char **argv);
int book_grow_run(int argc, char **argv);
int book_check_run(int argc, char **argv);

/* The book that the one operand names. With none, or "default", the built-in one. */
status book_open_operand(const flag_list *operands, book **opened, error_message *error);

/* Refuses an output that cannot be written, is being written, or holds something else. */
status book_claim_output(output_claim *claim, const char *path, error_message *error);

book_progress book_progress_on(progress_bar *bar);

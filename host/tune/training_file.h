/* Reads games and labelled positions into a training set. */
#pragma once
#include "tune/training_set.h"

/* A name that ends in .epd, .fen or .book is labelled EPD; any other is PGN. A bad game or line is
 * skipped and counted, and `note` describes the file's first; otherwise it is empty. A file with
 * nothing readable in it is STATUS_BAD_INPUT. */
status training_file_read(training_set *set, const char *path, error_message *note,
                          error_message *error);

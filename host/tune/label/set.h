/* Several files of labels, read as one. */
#pragma once
#include "tune/label/file.h"

typedef struct {
    label_file *files;
    int file_count;
    int64_t label_count;
} label_set;

/* Each path is a file, or a folder whose files of labels are all taken, in the order of their
 * names. Close the set even if this fails. */
status label_set_open(const char *const *paths, int path_count, label_set *set,
                      error_message *error);
void label_set_close(label_set *set);

/* Names each teacher once, with "; " between them. STATUS_BAD_INPUT if they do not all fit. */
status label_set_teachers(const label_set *set, char *text, size_t size, error_message *error);

/* A file that grows by whole records: one that cannot be written leaves no part behind. */
#pragma once
#include <stdio.h>

#include "base/error.h"

typedef struct {
    const char *path; /* the caller's; NULL while closed */
    int descriptor;
} append_file;

/* Creates the file if need be. */
status append_file_open(append_file *file, const char *path, error_message *error);
void append_file_close(append_file *file); /* takes one that is zeroed or closed */

/* Returns once the bytes are on the disk. */
status append_file_write(append_file *file, const char *bytes, size_t length, error_message *error);

/* Reads a record back exactly, with its newline if one comes within `most` bytes. Returns its
 * length, which is 0 at the end of the file. */
size_t append_file_read_line(FILE *stream, char *line, size_t most);

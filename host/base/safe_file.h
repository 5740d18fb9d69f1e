/* Replaces a file whole or not at all: writes beside it, syncs, then renames. */
#pragma once
#include <stdio.h>

#include "base/error.h"

typedef struct {
    FILE *stream; /* write here; commit notices any failed write */
    char *path;
    char *temporary_path;
} safe_file;

/* After STATUS_OK, exactly one of commit and abandon must follow. */
status safe_file_open(safe_file *file, const char *path, error_message *error);

/* On failure the old file is untouched. */
status safe_file_commit(safe_file *file, error_message *error);
void safe_file_abandon(safe_file *file);

/* Removes what killed writers of `path` left beside it. Opening does this too. */
void safe_file_tidy(const char *path);

/* A log of JSON records, one to a line, in which each record's hash covers all before it.
 * docs/exhibition.md gives the format. */
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "base/append_file.h"

enum { CHAIN_HASH_DIGITS = 64, CHAIN_LINE_MAX_BYTES = 1 << 18 };

typedef struct {
    int64_t records;
    char hash[CHAIN_HASH_DIGITS + 1]; /* of the last */
} chain_head;

chain_head chain_empty_head(void);

/* How far a log is sound. */
typedef struct {
    chain_head head;
    int64_t sound_bytes;
    bool is_torn;       /* part of a line follows */
    bool lacks_newline; /* after the last record, which is otherwise whole */
} chain_end;

/* `head` includes the record. Anything but STATUS_OK ends the reading, and is its result. */
typedef status (*chain_visitor)(void *context, const json_t *record, const chain_head *head,
                                error_message *error);

/* Fails with STATUS_BAD_INPUT at a whole line that does not follow from those before it. */
status chain_read(FILE *log, chain_visitor visit, void *context, chain_end *end,
                  error_message *error);

/* Returns once the record is on the disk. On failure the file and `head` are as they were. */
status chain_append(append_file *log, chain_head *head, const json_t *record, error_message *error);

/* Writes the SHA-256 of some bytes, in hexadecimal. */
void chain_digest(const void *bytes, size_t length, char hash[CHAIN_HASH_DIGITS + 1]);

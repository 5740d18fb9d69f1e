/* A file of labelled positions. docs/network.md has the format. Positions come in families: those
 * a move or two from one parent, each stored as the squares where it differs. */
#pragma once
#include <stddef.h>
#include <stdio.h>

#include "base/error.h"
#include "chess/position.h"

#define LABEL_FILE_SUFFIX ".labels"

enum {
    LABEL_FILE_VERSION = 1,
    LABEL_TEACHER_BYTES = 96,
    LABEL_BLOCK_BYTES = 1 << 16,
    LABEL_CHANGES_MAX = 15,
    LABEL_SCORE_MAX = 4000,
    FAMILY_MAX = 128,
    FAMILY_BYTES_MAX = 8 + SQUARES / 2 + 1 + FAMILY_MAX * (3 + 2 * LABEL_CHANGES_MAX),
};

typedef struct {
    int16_t score_cp; /* for the side to move */
    uint8_t side;
    uint8_t change_count;
    struct {
        uint8_t square, piece; /* what stands there instead, perhaps NO_PIECE */
    } changes[LABEL_CHANGES_MAX];
} label;

typedef struct {
    uint8_t board[SQUARES]; /* the parent's */
    int count;
    label labels[FAMILY_MAX];
} label_family;

void label_family_start(label_family *family, const position *parent);

/* Does nothing if the family is full, or `pos` is too far from the parent. */
void label_family_add(label_family *family, const position *pos, int score_cp);

/* Returns the bytes written, at most FAMILY_BYTES_MAX. */
size_t label_family_pack(const label_family *family, uint8_t *bytes);

/* Returns the bytes read, or 0 unless they hold a family whose positions each have two kings and at
 * most 32 men. */
size_t label_family_unpack(const uint8_t *bytes, size_t length, label_family *family);

/* Whole families, under one checksum. */
typedef struct {
    uint32_t length, label_count;
    uint8_t bytes[LABEL_BLOCK_BYTES];
} label_block;

typedef struct {
    int64_t offset;
    uint32_t label_count;
} label_block_place;

typedef struct {
    char *path;
    FILE *stream;
    char teacher[LABEL_TEACHER_BYTES];
    int64_t label_count;
    int block_count;
    label_block_place *blocks;
} label_file;

/* Both list the blocks, leaving out a last one that was cut short. The second makes the file if
 * need be, and refuses one that has another teacher, or that another run is writing. */
status label_file_open(const char *path, label_file *file, error_message *error);
status label_file_extend(const char *path, const char *teacher, label_file *file,
                         error_message *error);
void label_file_close(label_file *file); /* takes one that failed to open */

status label_file_read(const label_file *file, int index, label_block *block, error_message *error);
status label_file_append(label_file *file, const label_block *block, error_message *error);

/* An engine that scores positions for the network to learn from. One search of a parent, with a
 * line for each of several moves, labels a whole family. */
#pragma once
#include "base/random.h"
#include "tune/label/file.h"

typedef struct {
    const char *command;         /* NULL is this program */
    const char *const *settings; /* UCI options, as NAME=VALUE */
    int setting_count;
    int64_t depth;
    int64_t lines; /* asked for each parent, at most FAMILY_MAX */
} teacher_options;

typedef struct teacher teacher;

status teacher_open(const teacher_options *options, teacher **opened, error_message *error);
void teacher_close(teacher *self); /* takes NULL */

/* Such as "Stockfish 15.1 at depth 1". */
const char *teacher_name(const teacher *self);

/* The teacher works between the two calls. The family may come back empty. */
void teacher_ask(teacher *self, const position *parent, rng *random);
status teacher_answer(teacher *self, label_family *family, error_message *error);

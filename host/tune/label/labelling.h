/* Fills a folder with labelled positions. Each rank has its own games, teacher and file, so ranks
 * never wait for each other. */
#pragma once
#include "tune/label/teacher.h"

typedef struct {
    const char *folder;
    int64_t positions; /* wanted in the folder, with those that are there */
    int64_t game_nodes;
    int64_t seed;
    teacher_options teacher;
    int ranks;                   /* in all */
    int first_rank, local_ranks; /* those that this process runs, as threads */
    /* Called from one thread at a time. `done` assumes that other processes keep pace. */
    void (*on_progress)(void *context, int64_t done, int64_t wanted);
    void *context;
} labelling_options;

typedef struct {
    int64_t positions; /* in the folder */
    char teacher[LABEL_TEACHER_BYTES];
} labelling_result;

/* Blocks. A run that is killed loses at most a block for each rank. */
status labelling_run(const labelling_options *options, labelling_result *result,
                     error_message *error);

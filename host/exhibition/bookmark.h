/* A small file beside a log, rewritten several times a second: the log's head, so that a cut can be
 * noticed, and the time spent on each move under way. It is not synced, so it may lag behind the
 * log, but it never runs ahead. */
#pragma once
#include "exhibition/chain.h"
#include "exhibition/settings.h"

typedef struct {
    chain_head head;
    int boards;
    int64_t spent_ms[CHESSBOARDS_MAX];
} bookmark;

/* False if there is none, or it cannot be understood. */
bool bookmark_read(const char *path, bookmark *mark);

/* In place, so it needs no more room on the disk. */
bool bookmark_write(int descriptor, const bookmark *mark);

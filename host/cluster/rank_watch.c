#include "cluster/rank_watch.h"

#include <assert.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    pid_t id;
    int stat_file; /* which stays with the process, even if its id passes to another */
    bool was_stopped;
} watched_rank;

struct rank_watch {
    int64_t looked_ns;
    rank_state worst;
    int count, capacity;
    watched_rank ranks[];
};

rank_watch *rank_watch_create(int capacity) {
    rank_watch *watch = calloc(1, sizeof *watch + (size_t)capacity * sizeof watch->ranks[0]);
    if (watch)
        watch->capacity = capacity;
    return watch;
}

void rank_watch_destroy(rank_watch *watch) {
    for (int i = 0; watch && i < watch->count; i++)
        close(watch->ranks[i].stat_file);
    free(watch);
}

void rank_watch_add(rank_watch *watch, pid_t id) {
    assert(watch->count < watch->capacity);
    char path[32];
    snprintf(path, sizeof path, "/proc/%ld/stat", (long)id);
    int stat_file = open(path, O_RDONLY | O_CLOEXEC);
    if (stat_file >= 0)
        watch->ranks[watch->count++] = (watched_rank){id, stat_file, false};
}

/* The file starts "ID (NAME) STATE". A debugger's stop is another letter, and does not count. */
static rank_state read_state(const watched_rank *rank) {
    char text[64] = "";
    const char *name_end =
        pread(rank->stat_file, text, sizeof text - 1, 0) > 0 ? strrchr(text, ')') : NULL;
    if (!name_end || name_end[2] == 'Z' || name_end[2] == 'X')
        return RANK_ENDED;
    return name_end[2] == 'T' ? RANK_STOPPED : RANKS_RUNNING;
}

rank_state rank_watch_look(rank_watch *watch) {
    int64_t now_ns = clock_now_ns(clock_real());
    if (now_ns - watch->looked_ns < RANK_WATCH_PERIOD_NS)
        return watch->worst;
    watch->looked_ns = now_ns;
    for (watched_rank *rank = watch->ranks; rank < watch->ranks + watch->count; rank++) {
        rank_state state = read_state(rank);
        if (state > watch->worst && (state != RANK_STOPPED || rank->was_stopped))
            watch->worst = state;
        rank->was_stopped = state == RANK_STOPPED;
    }
    return watch->worst;
}

void rank_watch_kill(rank_watch *watch) {
    for (int i = 0; i < watch->count; i++)
        if (read_state(&watch->ranks[i]) != RANK_ENDED)
            kill(watch->ranks[i].id, SIGKILL);
}

#include "base/threads.h"

#include <assert.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
    thread_work *work;
    void *context;
    atomic_int next_index;
    atomic_bool has_failed;
    status result;
    error_message error;
} crew;

static void work_as(crew *all, int index) {
    error_message error;
    status result = all->work(all->context, index, &all->has_failed, &error);
    if (result != STATUS_OK && !atomic_exchange(&all->has_failed, true)) {
        all->result = result;
        all->error = error;
    }
}

static void *start(void *argument) {
    crew *all = argument;
    work_as(all, atomic_fetch_add(&all->next_index, 1));
    return NULL;
}

status threads_run(int count, thread_work *work, void *context, error_message *error) {
    assert(count >= 1 && count <= THREADS_MAX);
    crew all = {.work = work, .context = context, .next_index = 1};
    pthread_t threads[THREADS_MAX];
    int started = 0, failure = 0;
    while (started < count - 1 && !(failure = pthread_create(&threads[started], NULL, start, &all)))
        started++;
    if (failure)
        atomic_store(&all.has_failed, true);
    else
        work_as(&all, 0);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    if (failure)
        return error_set(error, STATUS_FAILED, "cannot start a thread: %s", strerror(failure));
    return all.result == STATUS_OK ? STATUS_OK : error_set(error, all.result, "%s", all.error.text);
}

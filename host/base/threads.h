/* One piece of work on several threads at once. */
#pragma once
#include <stdatomic.h>

#include "base/error.h"

enum { THREADS_MAX = 256 };

/* `index` counts from 0. Long work should end early once another thread `has_failed`. */
typedef status thread_work(void *context, int index, const atomic_bool *has_failed,
                           error_message *error);

/* The caller's thread is number 0. Waits for all, and gives the first failure. */
status threads_run(int count, thread_work *work, void *context, error_message *error);

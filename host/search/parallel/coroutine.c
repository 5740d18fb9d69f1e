/* The first switch is by setcontext, and the rest by siglongjmp, which makes no system call.
 * Its fortified form would refuse to jump to another stack. */
#undef _FORTIFY_SOURCE
#include "search/parallel/coroutine.h"

#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define ANNOUNCE_SWITCH(saved, bottom, size) __sanitizer_start_switch_fiber(saved, bottom, size)
#define CONFIRM_SWITCH(saved, bottom, size) __sanitizer_finish_switch_fiber(saved, bottom, size)
#define FORGET_FRAMES(bottom, size) ASAN_UNPOISON_MEMORY_REGION(bottom, size)
#else
#define ANNOUNCE_SWITCH(saved, bottom, size) (void)(saved)
#define CONFIRM_SWITCH(saved, bottom, size) (void)(saved)
#define FORGET_FRAMES(bottom, size)
#endif

/* Address space only: a page costs memory once the search has been that deep. */
enum { STACK_BYTES = 4 << 20, GUARD_BYTES = 64 << 10 };

struct coroutine {
    ucontext_t start;
    bool has_started;
    sigjmp_buf own, caller;
    void (*body)(void *argument);
    void *argument;
    void *stack;
    const void *caller_stack;
    size_t caller_stack_bytes;
};

/* makecontext passes only ints, so the pointer comes in halves. */
static void enter(unsigned high, unsigned low) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    coroutine *routine = (coroutine *)(uintptr_t)((uint64_t)high << 32 | low);
    CONFIRM_SWITCH(NULL, &routine->caller_stack, &routine->caller_stack_bytes);
    routine->body(routine->argument);
    abort();
}

static void prepare_context(coroutine *routine) {
    uint64_t address = (uintptr_t)routine;
    getcontext(&routine->start);
    routine->start.uc_stack = (stack_t){.ss_sp = routine->stack, .ss_size = STACK_BYTES};
    makecontext(&routine->start, (void (*)(void))enter, 2, (unsigned)(address >> 32),
                (unsigned)address);
    /* Otherwise AddressSanitizer wipes what it knows of this stack at every switch. */
    routine->start.uc_stack = (stack_t){0};
}

coroutine *coroutine_create(void (*body)(void *argument), void *argument) {
    coroutine *routine = calloc(1, sizeof *routine);
    if (!routine)
        return NULL;
    routine->stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
    if (routine->stack == MAP_FAILED) {
        free(routine);
        return NULL;
    }
    madvise(routine->stack, STACK_BYTES, MADV_NOHUGEPAGE);
    mprotect(routine->stack, GUARD_BYTES, PROT_NONE);
    routine->body = body;
    routine->argument = argument;
    prepare_context(routine);
    return routine;
}

void coroutine_destroy(coroutine *routine) {
    if (!routine)
        return;
    FORGET_FRAMES(routine->stack, STACK_BYTES);
    munmap(routine->stack, STACK_BYTES);
    free(routine);
}

void coroutine_resume(coroutine *routine) {
    void *saved = NULL;
    ANNOUNCE_SWITCH(&saved, routine->stack, STACK_BYTES);
    if (!sigsetjmp(routine->caller, 0)) {
        if (routine->has_started)
            siglongjmp(routine->own, 1);
        routine->has_started = true;
        setcontext(&routine->start);
    }
    CONFIRM_SWITCH(saved, NULL, NULL);
}

void coroutine_yield(coroutine *routine) {
    void *saved = NULL;
    ANNOUNCE_SWITCH(&saved, routine->caller_stack, routine->caller_stack_bytes);
    if (!sigsetjmp(routine->own, 0))
        siglongjmp(routine->caller, 1);
    CONFIRM_SWITCH(saved, &routine->caller_stack, &routine->caller_stack_bytes);
}

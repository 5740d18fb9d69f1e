#include "base/huge_pages.h"

#include <stdint.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

static size_t whole_pages(size_t bytes) {
    return (bytes + HUGE_PAGE_BYTES - 1) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
}

void *huge_pages_alloc(size_t bytes) {
    /* Maps a page too many, and trims both ends to get the alignment. */
    bytes = whole_pages(bytes);
    char *mapped = mmap(NULL, bytes + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        return NULL;
    size_t before = -(uintptr_t)mapped % HUGE_PAGE_BYTES;
    if (before)
        munmap(mapped, before);
    munmap(mapped + before + bytes, HUGE_PAGE_BYTES - before);
    madvise(mapped + before, bytes, MADV_HUGEPAGE);
    return mapped + before;
}

void huge_pages_free(void *memory, size_t bytes) {
    if (memory)
        munmap(memory, whole_pages(bytes));
}

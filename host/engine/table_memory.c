#include "engine/table_memory.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/huge_pages.h"

enum { MEBIBYTE = 1 << 20 };

/* The system would promise more than it has, and kill us when the table is cleared. */
static status check_fits(int megabytes, error_message *error) {
    long installed = sysconf(_SC_PHYS_PAGES) / (MEBIBYTE / sysconf(_SC_PAGESIZE));
    if (installed > 0 && megabytes > installed / 10 * 9)
        return error_set(error, STATUS_BAD_INPUT,
                         "a hash table of %d MiB does not fit in this machine's %ld MiB of memory",
                         megabytes, installed);
    return STATUS_OK;
}

status table_memory_open(cluster *ranks, int megabytes, table_memory *memory,
                         error_message *error) {
    table_memory opened = {.bytes = (size_t)megabytes * MEBIBYTE};
    status result = check_fits(megabytes, error);
    if (ranks)
        result = cluster_agree(ranks, result, error);
    if (result != STATUS_OK)
        return result;

    if (ranks) {
        result = cluster_share(ranks, opened.bytes, &opened.shared, error);
        if (result != STATUS_OK)
            return result;
        opened.address = cluster_shared_address(opened.shared);
    } else {
        opened.address = huge_pages_alloc(opened.bytes);
        if (!opened.address)
            return error_set(error, STATUS_BAD_INPUT, "no room for a hash table of %d MiB: %s",
                             megabytes, strerror(errno));
    }
    *memory = opened;
    return STATUS_OK;
}

void table_memory_close(table_memory *memory) {
    if (memory->shared)
        cluster_unshare(memory->shared);
    else
        huge_pages_free(memory->address, memory->bytes);
    *memory = (table_memory){0};
}

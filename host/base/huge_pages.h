/* Memory for tables that are read at random. In small pages, most such reads also miss the TLB,
 * which under a hypervisor costs more than the read. */
#pragma once
#include <stddef.h>

/* Zeroed, and in huge pages where the system allows. NULL when memory runs out. */
void *huge_pages_alloc(size_t bytes);
void huge_pages_free(void *memory, size_t bytes); /* takes NULL */

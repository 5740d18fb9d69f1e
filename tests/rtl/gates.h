/* A simulator of the synthesized gates. Verilator would take many minutes to compile them. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* Reads what netlist_to_gates.py wrote, and powers it up in a random state. */
bool gates_load(const char *path);

/* Gives the annex a memory that answers in the next cycle, or with NULL none. */
void gates_attach_memory(uint64_t *words);

/* One clock cycle. Both words hold the ports in the order of that script's lists. */
uint64_t gates_tick(uint64_t inputs);

/* The weights as the RTL's tables hold them: see docs/protocol.md. */
#pragma once
#include "eval/core_eval.h"

/* An entry of one of the WIRE_TABLES, as the two words that carry it. */
void wire_table_entry(const core_weights *weights, int table, int address, uint32_t words[2]);

/* The numbers of the core's search, which the RTL reads from the same list. */
#pragma once

enum {
#include "core/core_rules.inc"
};

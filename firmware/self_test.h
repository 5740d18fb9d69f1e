/* Has every slot of a core count moves from a position whose count is known. Needs no weights. */
#pragma once
#include "hardware.h"

/* The core has just been reset, and the dispatcher is stopped. */
bool self_test_passes(int core);

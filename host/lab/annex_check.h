/* Whether a board's annex gives back what it was given. In play its failure would be silent. */
#pragma once
#include "accel/accel.h"

/* For a device with one core, and no job in flight. Leaves entries in its tables. */
bool annex_check(accel *device);

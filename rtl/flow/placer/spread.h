/* The first, rough placement: gradient descent on the nets' lengths, against a field that grows
 * until nothing overlaps. Objects swell where tracks are short. */
#pragma once
#include "base/random.h"
#include "timing.h"
#include "wiring.h"

/* Leaves each object near where it should be, but not on a legal site. */
void spread(design *chip, wiring *wires, timing *paths, rng *random);

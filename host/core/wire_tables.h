/* The core's weights and margins, as the frames that fill its tables. */
#pragma once
#include "core/margins.h"
#include "core/wire.h"

/* Writes one of the WIRE_WEIGHT_FRAMES, and returns its length. */
int wire_encode_weights(const core_weights *weights, const core_margins *margins, int frame,
                        uint32_t *words);

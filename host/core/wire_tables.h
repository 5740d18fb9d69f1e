/* The weights as the RTL's tables hold them: see docs/protocol.md. */
#pragma once
#include "core/wire.h"

/* Writes one of the WIRE_WEIGHT_FRAMES, and returns its length. */
int wire_encode_weights(const core_weights *weights, int frame, uint32_t *words);

/* The checksum of a board's weights, for the host and the firmware. Each frame has a CRC already:
 * this names the whole set, and is cheap on a processor with no multiplier. */
#pragma once
#include <stdint.h>

static inline uint32_t link_checksum(uint32_t sum, uint32_t word) {
    return (sum << 5) + sum + word;
}

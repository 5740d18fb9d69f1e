#include "core/model_crew.h"

CPU_CLONES unsigned core_model_others_in(const core_model_crews *crews, int slot, int ply,
                                         uint32_t tag) {
    unsigned others = 0;
#pragma GCC unroll 1 /* so that it becomes vector instructions */
    for (int other = 0; other < CORE_SLOTS; other++)
        others |= (unsigned)((crews->paths[ply][other] == tag) & (crews->heights[other] >= ply))
                  << other;
    return others & ~(1U << slot);
}

void core_model_recall(core_model_crews *crews, unsigned slots, int ply, int score) {
    crews->recalled |= slots;
    for (; slots; slots &= slots - 1) {
        crews->heights[__builtin_ctz(slots)] = ply - 1;
        crews->scores[__builtin_ctz(slots)] = score;
    }
}

int core_model_next_wanted(core_model_crews *crews) {
    unsigned later = crews->wanted & -(2U << crews->last_joined);
    return crews->last_joined = __builtin_ctz(later ? later : crews->wanted);
}

/* Private to the model: how the slots of a crew keep out of each other's way, as in
 * rtl/core/core_paths.sv. */
#pragma once
#include "core/model_node.h"

typedef struct {
    unsigned wanted; /* by slot: its job is running, and takes help */
    int last_joined;
    /* A slot is inside the nodes of its path down to its height. */
    uint32_t paths[CORE_CREW_PLIES + 1][CORE_SLOTS];
    int heights[CORE_SLOTS];
    unsigned recalled;      /* by slot: another has concluded the node just below its height */
    int scores[CORE_SLOTS]; /* of that node */
} core_model_crews;

/* The same position is another node in another job, or at another depth. */
static inline uint32_t core_model_tag(const core_model_node *node, int holder) {
    return ((uint32_t)node->key ^ (uint32_t)((node->depth & 31) * CORE_SLOTS + holder)) %
           (1U << CORE_CREW_TAG_BITS);
}

/* The other slots that are inside a node. */
unsigned core_model_others_in(const core_model_crews *crews, int slot, int ply, uint32_t tag);

/* Sends these slots back from the node at `ply` to its parent. */
void core_model_recall(core_model_crews *crews, unsigned slots, int ply, int score);

/* The holder of the job whose turn it is to get a helper. One must be wanted. */
int core_model_next_wanted(core_model_crews *crews);

#include "search/offload/watch_list.h"

#include <string.h>

#include "base/util.h"
#include "chess/movegen.h"

_Static_assert((int)WATCHED_NODES > 2 * (int)LINE_PLIES_MAX,
               "no node of this line or the last, which may have jobs out, is ever replaced");

watched_node *watch_list_find(watch_list *list, uint64_t key) {
    const uint8_t *end = list->marks + list->count;
    for (const uint8_t *at = list->marks; (at = memchr(at, (uint8_t)key, (size_t)(end - at))); at++)
        if (list->nodes[at - list->marks].pos.key == key)
            return &list->nodes[at - list->marks];
    return NULL;
}

static int free_place(watch_list *list) {
    if (list->count < WATCHED_NODES)
        return list->count++;
    int oldest = 0;
    for (int i = 1; i < WATCHED_NODES; i++)
        oldest = list->nodes[i].seen < list->nodes[oldest].seen ? i : oldest;
    return oldest;
}

watched_node *watch_list_add(watch_list *list, const position *pos) {
    int place = free_place(list);
    watched_node *here = &list->nodes[place];
    list->marks[place] = (uint8_t)pos->key;
    *here = (watched_node){*pos, .verdicts.key = pos->key};
    here->move_count = movegen_all(pos, here->moves);
    return here;
}

void watched_node_deal(watched_node *here, core_share share, int most, int margin) {
    bitboard targets = watched_node_brothers(here, MOVE_NONE), own = 0;
    /* Ranks meet a node at different plies, so only its key may say who gets the first target. */
    for (int turn = (int)(here->pos.key % (uint64_t)share.count); targets; turn++) {
        bitboard target = bb_square(bb_pop(&targets));
        own |= turn % share.count == share.index ? target : 0;
    }
    here->lane_count = min_int(clamp_int(most, 1, NODE_LANES_MAX), bb_count(own));
    for (int i = 0; i < here->lane_count; i++)
        here->lanes[i] = (lane){.margin = margin, .tag = LANE_IDLE};
    for (int turn = 0; own; turn++)
        here->lanes[turn % here->lane_count].targets |= bb_square(bb_pop(&own));
}

lane *watched_node_lane(watched_node *here, int target) {
    for (lane *own = here->lanes; own < here->lanes + here->lane_count; own++)
        if (bb_has(own->targets, target))
            return own;
    return NULL;
}

lane *watched_node_part(watched_node *here, int target) {
    lane *own = watched_node_lane(here, target);
    if (!own || own->targets == bb_square(target))
        return own;
    if (here->lane_count == NODE_LANES_MAX)
        return NULL;
    own->targets ^= bb_square(target);
    lane *parted = &here->lanes[here->lane_count++];
    *parted = *own;
    parted->targets = bb_square(target);
    parted->tag = LANE_IDLE;
    return parted;
}

/* As a job does, this takes all the promotions between two squares for one move. */
bitboard watched_node_brothers(const watched_node *here, chess_move eldest) {
    bitboard targets = 0;
    for (const chess_move *move = here->moves; move < here->moves + here->move_count; move++)
        if (move_from(*move) != move_from(eldest) || move_to(*move) != move_to(eldest))
            targets |= bb_square(move_to(*move));
    return targets;
}

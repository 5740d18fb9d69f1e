#include "eval/network/sums.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    NO_VIEW = -1,
    CACHE_LINE_BYTES = 64,
    PLIES_BEFORE = 2, /* a base is looked for this far up */
    PLACES = PLIES_BEFORE + NETWORK_PLIES_MAX,
    KEPT_ROWS = COLORS * NETWORK_VIEWS_MAX,
};

typedef struct {
    bitboard by_type[PIECE_TYPES];
    bitboard white;
    uint8_t board[SQUARES];
} placement;

typedef struct {
    uint64_t key;
    int views[COLORS];
    placement men;
} place;

struct network_sums {
    const network_kernels *kernels;
    int width; /* 0 before the first network */
    uint32_t checksum;
    place places[PLACES];
    /* When a king changes its view, it starts from the sums that that view had last. */
    placement kept[COLORS][NETWORK_VIEWS_MAX];
    int16_t *values; /* the kept rows, then two for each place */
    char room[CACHE_LINE_BYTES +
              (size_t)(KEPT_ROWS + COLORS * PLACES) * NETWORK_WIDTH_MAX * sizeof(int16_t)];
};

network_sums *network_sums_create(const network_kernels *kernels) {
    network_sums *sums = calloc(1, sizeof *sums);
    if (sums) {
        sums->kernels = kernels;
        sums->values = (int16_t *)(sums->room + -(uintptr_t)sums->room % CACHE_LINE_BYTES);
    }
    return sums;
}

void network_sums_destroy(network_sums *sums) {
    free(sums);
}

static inline int16_t *kept_values(const network_sums *sums, int side, int view) {
    return sums->values + (ptrdiff_t)(view * COLORS + side) * sums->width;
}

static inline int16_t *place_values(const network_sums *sums, int index, int side) {
    return sums->values + (ptrdiff_t)(KEPT_ROWS + index * COLORS + side) * sums->width;
}

const int16_t *network_sums_at(const network_sums *sums, int ply, int side) {
    return place_values(sums, PLIES_BEFORE + ply, side);
}

static placement empty_board(void) {
    placement men = {0};
    memset(men.board, NO_PIECE, sizeof men.board);
    return men;
}

static void begin(network_sums *sums, const network *net) {
    sums->width = net->shape.width;
    sums->checksum = net->checksum;
    for (int i = 0; i < PLACES; i++)
        sums->places[i] = (place){.views = {NO_VIEW, NO_VIEW}, .men = empty_board()};
    for (int view = 0; view < 2 * net->shape.zones; view++) {
        for (int side = 0; side < COLORS; side++) {
            sums->kept[side][view] = empty_board();
            memcpy(kept_values(sums, side, view), network_row(net, network_bias_row(net->shape)),
                   (size_t)sums->width * sizeof(int16_t));
        }
    }
}

ALWAYS_INLINE bitboard squares_that_differ(const placement *men, const position *pos) {
    bitboard differ = men->white ^ pos->by_color[WHITE];
    for (int type = 0; type < PIECE_TYPES; type++)
        differ |= men->by_type[type] ^ pos->by_type[type];
    return differ;
}

ALWAYS_INLINE void remember(placement *men, const position *pos) {
    memcpy(men->by_type, pos->by_type, sizeof men->by_type);
    men->white = pos->by_color[WHITE];
    memcpy(men->board, pos->board, sizeof men->board);
}

ALWAYS_INLINE void list_changes(const placement *men, const position *pos, bitboard differ,
                                int view, int side, network_changes *changes) {
    changes->added_count = changes->removed_count = 0;
    while (differ) {
        int square = bb_pop(&differ);
        network_note_change(changes, view, side, square, men->board[square], pos->board[square]);
    }
}

/* Gives place `to` the sums of `pos`, from those of place `from`, which may be the same. */
ALWAYS_INLINE void bring(network_sums *sums, const network *net, const position *pos, int from,
                         int to) {
    const place *base = &sums->places[from];
    place *own = &sums->places[to];
    bitboard differ = squares_that_differ(&base->men, pos);
    for (int side = 0; side < COLORS; side++) {
        int view = network_view(net->shape, side, position_king(pos, side));
        int16_t *values = place_values(sums, to, side);
        network_changes changes;
        if (view == base->views[side]) {
            list_changes(&base->men, pos, differ, view, side, &changes);
            sums->kernels->update(net, place_values(sums, from, side), &changes, values);
        } else {
            placement *men = &sums->kept[side][view];
            int16_t *kept = kept_values(sums, side, view);
            list_changes(men, pos, squares_that_differ(men, pos), view, side, &changes);
            sums->kernels->update(net, kept, &changes, kept);
            remember(men, pos);
            memcpy(values, kept, (size_t)sums->width * sizeof *values);
        }
        own->views[side] = view;
    }
    own->key = pos->key;
    remember(&own->men, pos);
}

ALWAYS_INLINE int distance(const network_sums *sums, int index, const position *pos) {
    return bb_count(squares_that_differ(&sums->places[index].men, pos));
}

CPU_CLONES int network_evaluate(network_sums *sums, const network *net, const position *pos,
                                const position *parent, int ply) {
    assert(ply >= 0 && ply < NETWORK_PLIES_MAX);
    if (sums->checksum != net->checksum || sums->width != net->shape.width)
        begin(sums, net);
    int own = PLIES_BEFORE + ply, above = own - 1;
    if (parent && sums->places[above].key != parent->key) {
        bool from_grandparent = distance(sums, above - 1, parent) < distance(sums, above, parent);
        bring(sums, net, parent, above - from_grandparent, above);
    }
    bring(sums, net, pos, parent ? above : own, own);
    int output = network_output_for(bb_count(position_occupied(pos)));
    return network_score_cp(net, output,
                            sums->kernels->weigh(net, output, place_values(sums, own, pos->side),
                                                 place_values(sums, own, !pos->side)));
}

int network_evaluate_afresh(const network *net, const position *pos) {
    const network_kernels *kernels = network_kernels_best();
    placement none = empty_board();
    int16_t values[COLORS][NETWORK_WIDTH_MAX];
    for (int side = 0; side < COLORS; side++) {
        network_changes changes;
        list_changes(&none, pos, position_occupied(pos),
                     network_view(net->shape, side, position_king(pos, side)), side, &changes);
        kernels->update(net, network_row(net, network_bias_row(net->shape)), &changes,
                        values[side]);
    }
    int output = network_output_for(bb_count(position_occupied(pos)));
    return network_score_cp(net, output,
                            kernels->weigh(net, output, values[pos->side], values[!pos->side]));
}

#include "knowledge/kbnk.h"

#include <stdlib.h>

#include "chess/attacks.h"
#include "chess/movegen.h"

/* A team is the three winning men. The board is mirrored to put the bishop on a dark square, of
 * which each pair of squares has one. */
enum { TEAMS = SQUARES * SQUARES * SQUARES / 2, MIRROR = 7, SLICES = 256, SLICE = TEAMS / SLICES };

typedef struct {
    int king, bishop, knight;
} team;

/* For each team, sets of squares of the lone king. */
struct kbnk_table {
    int layers;   /* that are whole */
    int step;     /* within the next: slices are judged, and then taken back */
    bool has_new; /* in that layer, so far */
    bool is_complete;
    bitboard won[TEAMS];           /* with the team to move */
    bitboard lost[TEAMS];          /* with the lone king to move */
    bitboard fresh[TEAMS];         /* lost since the last layer */
    uint8_t layer[TEAMS][SQUARES]; /* in which it was lost, from 1 for mate */
};

static int index_of(team men) {
    return (men.king * SQUARES + men.knight) * (SQUARES / 2) + men.bishop / 2;
}

static team team_at(int index) {
    int bishop = 2 * (index % (SQUARES / 2));
    return (team){index / (SQUARES * SQUARES / 2), bishop + !bb_has(BB_DARK_SQUARES, bishop),
                  index / (SQUARES / 2) % SQUARES};
}

static bitboard squares_of(team men) {
    return bb_square(men.king) | bb_square(men.bishop) | bb_square(men.knight);
}

static bitboard next_to(bitboard set) {
    bitboard beside = bb_east(set) | bb_west(set);
    return beside | bb_forward(WHITE, beside | set) | bb_forward(BLACK, beside | set);
}

static bitboard find_lost(team men, bitboard won) {
    bitboard occupied = squares_of(men);
    bitboard checks = attacks_bishop(men.bishop, occupied) | attacks_knight(men.knight);
    bitboard open = ~(checks | attacks_king(men.king));
    bitboard escapes = open & (~won | occupied);
    bitboard legal = bb_count(occupied) == 3 ? ~(occupied | attacks_king(men.king)) : 0;
    return legal & ~next_to(escapes) & (checks | next_to(open));
}

static void take_moves_back(kbnk_table *table, team men, bitboard lost) {
    bitboard empty = ~squares_of(men);
    for (bitboard from = attacks_king(men.king) & empty; from;)
        table->won[index_of((team){bb_pop(&from), men.bishop, men.knight})] |= lost;
    for (bitboard from = attacks_bishop(men.bishop, ~empty) & empty; from;)
        table->won[index_of((team){men.king, bb_pop(&from), men.knight})] |= lost;
    for (bitboard from = attacks_knight(men.knight) & empty; from;)
        table->won[index_of((team){men.king, men.bishop, bb_pop(&from)})] |= lost;
}

static void judge_team(kbnk_table *table, int index) {
    table->fresh[index] = find_lost(team_at(index), table->won[index]) & ~table->lost[index];
    table->lost[index] |= table->fresh[index];
    for (bitboard kings = table->fresh[index]; kings; table->has_new = true)
        table->layer[index][bb_pop(&kings)] = (uint8_t)(table->layers + 1);
}

kbnk_table *kbnk_create(void) {
    return calloc(1, sizeof(kbnk_table));
}

void kbnk_destroy(kbnk_table *table) {
    free(table);
}

bool kbnk_covers(const position *pos) {
    return bb_count(position_occupied(pos)) == 4 && position_pieces(pos, pos->side, BISHOP) &&
           position_pieces(pos, pos->side, KNIGHT);
}

bool kbnk_grow(kbnk_table *table) {
    if (table->is_complete)
        return false;
    int first = table->step % SLICES * SLICE;
    for (int index = first; index < first + SLICE; index++) {
        if (table->step < SLICES)
            judge_team(table, index);
        else if (table->fresh[index])
            take_moves_back(table, team_at(index), table->fresh[index]);
    }
    if (++table->step == 2 * SLICES) {
        table->layers++;
        table->step = 0;
        table->is_complete = !table->has_new;
        table->has_new = false;
    }
    return true;
}

bool kbnk_is_between_layers(const kbnk_table *table) {
    return table->step == 0;
}

int kbnk_mate_moves(const kbnk_table *table, const position *pos, chess_move move) {
    position next;
    position_play(pos, move, &next);
    int mirror = next.by_type[BISHOP] & BB_DARK_SQUARES ? 0 : MIRROR;
    team men = {position_king(&next, pos->side) ^ mirror, bb_first(next.by_type[BISHOP]) ^ mirror,
                bb_first(next.by_type[KNIGHT]) ^ mirror};
    return table->layer[index_of(men)][position_king(&next, next.side) ^ mirror];
}

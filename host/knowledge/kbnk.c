#include "knowledge/kbnk.h"

#include <pthread.h>

#include "chess/attacks.h"
#include "chess/movegen.h"

/* A team is the three winning men. The board is mirrored to put the bishop on a dark square, of
 * which each pair of squares has one. */
enum { TEAMS = SQUARES * SQUARES * SQUARES / 2, MIRROR = 7 };

typedef struct {
    int king, bishop, knight;
} team;

/* For each team, sets of squares of the lone king. */
static struct {
    int layers;
    bool is_complete;
    bitboard won[TEAMS];           /* with the team to move */
    bitboard lost[TEAMS];          /* with the lone king to move */
    bitboard fresh[TEAMS];         /* lost since the last layer */
    uint8_t layer[TEAMS][SQUARES]; /* in which it was lost, from 1 for mate */
} table;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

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

static void take_moves_back(team men, bitboard lost) {
    bitboard empty = ~squares_of(men);
    for (bitboard from = attacks_king(men.king) & empty; from;)
        table.won[index_of((team){bb_pop(&from), men.bishop, men.knight})] |= lost;
    for (bitboard from = attacks_bishop(men.bishop, ~empty) & empty; from;)
        table.won[index_of((team){men.king, bb_pop(&from), men.knight})] |= lost;
    for (bitboard from = attacks_knight(men.knight) & empty; from;)
        table.won[index_of((team){men.king, men.bishop, bb_pop(&from)})] |= lost;
}

static void add_layer(void) {
    table.layers++;
    table.is_complete = true;
    for (int index = 0; index < TEAMS; index++) {
        table.fresh[index] = find_lost(team_at(index), table.won[index]) & ~table.lost[index];
        table.lost[index] |= table.fresh[index];
        for (bitboard kings = table.fresh[index]; kings; table.is_complete = false)
            table.layer[index][bb_pop(&kings)] = (uint8_t)table.layers;
    }
    for (int index = 0; index < TEAMS; index++)
        if (table.fresh[index])
            take_moves_back(team_at(index), table.fresh[index]);
}

bool kbnk_covers(const position *pos) {
    return bb_count(position_occupied(pos)) == 4 && position_pieces(pos, pos->side, BISHOP) &&
           position_pieces(pos, pos->side, KNIGHT);
}

bool kbnk_grow(void) {
    pthread_mutex_lock(&lock);
    if (!table.is_complete)
        add_layer();
    bool has_grown = !table.is_complete;
    pthread_mutex_unlock(&lock);
    return has_grown;
}

/* 0 if it is not known to win. */
static int layer_after(position pos, chess_move move) {
    position_advance(&pos, move);
    int mirror = pos.by_type[BISHOP] & BB_DARK_SQUARES ? 0 : MIRROR;
    team men = {position_king(&pos, !pos.side) ^ mirror, bb_first(pos.by_type[BISHOP]) ^ mirror,
                bb_first(pos.by_type[KNIGHT]) ^ mirror};
    return table.layer[index_of(men)][position_king(&pos, pos.side) ^ mirror];
}

bool kbnk_keep_best(const position *pos, chess_move *moves, int *count) {
    int best = UINT8_MAX;
    int kept = 0;
    pthread_mutex_lock(&lock);
    for (int i = 0; i < *count; i++) {
        int layer = layer_after(*pos, moves[i]);
        if (layer && layer <= best) {
            kept = layer < best ? 0 : kept;
            best = layer;
            moves[kept++] = moves[i];
        }
    }
    pthread_mutex_unlock(&lock);
    *count = kept ? kept : *count;
    return kept > 0;
}

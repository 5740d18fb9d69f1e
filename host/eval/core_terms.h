/* How the core packs one side's features into an address for each table of its evaluation.
 * rtl/core/core_pawn_terms.sv and core_attack_terms.sv do the same. */
#pragma once
#include <stdlib.h>

#include "eval/core_board.h"
#include "eval/core_weights.h"

/* A side's pawns and king, turned so that its pawns go north. */
typedef struct {
    bitboard pawns, enemy_pawns, passed, occupied;
    int king, enemy_king;
} core_pawn_view;

static inline bitboard core_fill_south(bitboard set) {
    set |= set >> 8;
    set |= set >> 16;
    return set | set >> 32;
}

static inline bitboard core_files(bitboard set) {
    return core_fill_south(set) & BB_ROW_1;
}

static inline bitboard core_beside(bitboard set) {
    return bb_east(set) | bb_west(set);
}

static inline int core_count(bitboard set, int most) {
    return min_int(bb_count(set), most);
}

static inline int core_distance(int a, int b) {
    return max_int(abs(square_file(a) - square_file(b)), abs(square_row(a) - square_row(b)));
}

ALWAYS_INLINE int core_pawns_address(const core_pawn_view *view) {
    bitboard pawns = view->pawns;
    bitboard files = core_files(pawns);
    return core_count(files & ~core_beside(files), 7) |
           core_count(core_files(pawns & core_fill_south(pawns >> 8)), 7) << 3 |
           core_count(core_files(pawns & core_beside(pawns | pawns << 8)), 7) << 6;
}

ALWAYS_INLINE int core_passers_address(const core_board *board, int side,
                                       const core_pawn_view *view) {
    /* Sets the top bit of each rank that is not empty, and gathers those bits by a product. */
    bitboard ranks = (((view->passed & ~BB_FILE_H) + ~BB_FILE_H) | view->passed) & BB_FILE_H;
    int address = (int)(ranks * UINT64_C(0x0002040810204081) >> 57 & 63);
    bitboard bishops = core_pieces(board, side, BISHOP);
    bool blocked = view->passed << 8 & view->occupied;
    bool pair = (bishops & BB_DARK_SQUARES) && (bishops & ~BB_DARK_SQUARES);
    bool open_rook = core_files(core_pieces(board, side, ROOK)) & ~core_files(view->pawns);
    return address | blocked << 6 | pair << 7 | open_rook << 8;
}

ALWAYS_INLINE int core_king_address(const core_board *board, int side, const core_pawn_view *view) {
    bitboard row = bb_square(view->king) | core_beside(bb_square(view->king));
    bool storm = (row << 8 | row << 16 | row << 24) & view->enemy_pawns;
    int enemy_queen = core_count(core_pieces(board, !side, QUEEN), 1);
    return bb_count(row << 8 & view->pawns) | bb_count(row << 16 & view->pawns) << 2 |
           bb_count(core_files(row) & ~core_files(view->pawns)) << 4 | storm << 6 |
           enemy_queen << 7 | (side == OWN) << 8;
}

/* The foremost passed pawn's rank, and each king's distance from the square before it. */
ALWAYS_INLINE int core_race_address(const core_pawn_view *view) {
    if (!view->passed)
        return 0;
    int stop = bb_last(view->passed) + 8;
    return square_row(stop) << 6 | core_distance(view->king, stop) << 3 |
           core_distance(view->enemy_king, stop);
}

/* For each type: its mobility, how many there are, and what most changes their worth. */
ALWAYS_INLINE void core_piece_addresses(const core_board *board, int side, const core_sight *ours,
                                        bitboard area, int enemy_force,
                                        int addresses[CORE_TABLES]) {
    bitboard pawns = core_pieces(board, side, PAWN);
    bitboard bishops = core_pieces(board, side, BISHOP);
    bitboard rooks = core_pieces(board, side, ROOK);
    bitboard shades = (bishops & BB_DARK_SQUARES ? BB_DARK_SQUARES : 0) |
                      (bishops & ~BB_DARK_SQUARES ? ~BB_DARK_SQUARES : 0);
    bitboard free_rooks = core_files(rooks) & ~core_files(pawns);
    bool on_open_file = free_rooks & ~core_files(board->by_type[PAWN]);
    addresses[CORE_TABLE_KNIGHTS] = core_count(ours->by_type[KNIGHT] & area, 15) |
                                    core_count(core_pieces(board, side, KNIGHT), 2) << 4 |
                                    core_count(pawns, 7) << 6;
    addresses[CORE_TABLE_BISHOPS] = core_count(ours->by_type[BISHOP] & area, 31) / 2 |
                                    core_count(bishops, 2) << 4 |
                                    core_count(pawns & shades, 7) << 6;
    addresses[CORE_TABLE_ROOKS] = core_count(ours->by_type[ROOK] & area, 31) / 2 |
                                  core_count(rooks, 2) << 4 | core_count(free_rooks, 2) << 6 |
                                  on_open_file << 8;
    addresses[CORE_TABLE_QUEENS] = core_count(ours->by_type[QUEEN] & area, 31) / 2 |
                                   (core_pieces(board, side, QUEEN) != 0) << 4 |
                                   min_int(enemy_force, 15) << 5;
}

ALWAYS_INLINE int core_threats_address(const core_board *board, int side, const core_sight *ours,
                                       const core_sight *theirs) {
    bitboard victims = board->by_side[!side];
    bitboard pawns = victims & board->by_type[PAWN];
    bitboard minors = victims & (board->by_type[KNIGHT] | board->by_type[BISHOP]);
    bitboard rooks = victims & board->by_type[ROOK];
    bitboard queens = victims & board->by_type[QUEEN];
    bitboard officers = minors | rooks | queens;
    bitboard by_minors = ours->by_type[KNIGHT] | ours->by_type[BISHOP];
    bitboard hanging = ours->any & ~theirs->any;
    bitboard pushes = bb_forward(side, core_pieces(board, side, PAWN)) & ~core_occupied(board) &
                      ~theirs->by_type[PAWN] & (ours->any | ~theirs->any);
    return ((ours->by_type[PAWN] & minors) != 0) |
           ((ours->by_type[PAWN] & (rooks | queens)) != 0) << 1 | ((by_minors & rooks) != 0) << 2 |
           (((by_minors | ours->by_type[ROOK]) & queens) != 0) << 3 |
           ((hanging & officers) != 0) << 4 | ((hanging & pawns) != 0) << 5 |
           ((by_minors & minors) != 0) << 6 |
           ((bb_pawn_attacks(side, pushes) & officers) != 0) << 7 |
           ((ours->any & ~theirs->by_type[PAWN] & (minors | rooks)) != 0) << 8;
}

ALWAYS_INLINE int core_danger_address(const core_board *board, int side, const core_sight *ours,
                                      const core_sight *theirs) {
    bitboard ring = ours->by_type[KING];
    bitboard safe = ~board->by_side[!side] & (~ours->any | (ring & ~ours->twice & theirs->twice));
    const bitboard *by = theirs->by_type;
    int attackers = ((ring & by[KNIGHT]) != 0) + ((ring & by[BISHOP]) != 0) +
                    ((ring & by[ROOK]) != 0) + ((ring & by[QUEEN]) != 0);
    int checks = ((safe & by[KNIGHT] & attacks_knight(ours->king)) != 0) +
                 ((safe & by[BISHOP] & ours->king_diagonals) != 0) +
                 ((safe & by[ROOK] & ours->king_lines) != 0) +
                 ((safe & by[QUEEN] & (ours->king_diagonals | ours->king_lines)) != 0);
    bool weak = ring & theirs->any & ~ours->twice;
    int enemy_queen = core_count(core_pieces(board, !side, QUEEN), 1);
    return core_count(ring & theirs->any, 7) | min_int(attackers, 3) << 3 |
           min_int(checks, 3) << 5 | weak << 7 | enemy_queen << 8;
}

/* 1 for a minor piece, 3 for a rook and 6 for a queen. */
static inline int core_force_of(int type) {
    return 0x63110 >> 4 * type & 15;
}

ALWAYS_INLINE int core_force(const core_board *board, int side) {
    int force = 0;
    for (int type = KNIGHT; type < KING; type++)
        force += core_force_of(type) * bb_count(core_pieces(board, side, type));
    return force;
}

ALWAYS_INLINE int core_scale_address(const core_board *board, const int force[COLORS], int side,
                                     const core_pawn_view *view) {
    bitboard ours = core_pieces(board, side, BISHOP);
    bitboard theirs = core_pieces(board, !side, BISHOP);
    bitboard shade = ours & BB_DARK_SQUARES ? BB_DARK_SQUARES : ~BB_DARK_SQUARES;
    bool opposite = ours && theirs && !(ours & ~shade) && !(theirs & shade);
    return core_count(core_files(view->pawns), 3) |
           clamp_int(force[side] - force[!side], 0, 3) << 2 |
           min_int((force[OWN] + force[ENEMY] + 3) / 4, 7) << 4 | opposite << 7 |
           (view->passed != 0) << 8;
}

/* Fills in all but CORE_TABLE_PIECES, and returns the address of the side's scale. */
ALWAYS_INLINE int core_addresses(const core_board *board, const core_sight sights[COLORS],
                                 const int force[COLORS], int side, int addresses[CORE_TABLES]) {
    const core_sight *ours = &sights[side];
    const core_sight *theirs = &sights[!side];
    bitboard pawns = core_pieces(board, side, PAWN);
    core_pawn_view view = {
        .pawns = side == OWN ? pawns : core_mirror(pawns),
        .enemy_pawns =
            side == OWN ? board->by_type[PAWN] ^ pawns : core_mirror(board->by_type[PAWN] ^ pawns),
        .occupied = side == OWN ? core_occupied(board) : core_mirror(core_occupied(board)),
        .king = square_relative(side, ours->king),
        .enemy_king = square_relative(side, theirs->king),
    };
    view.passed =
        view.pawns & ~core_fill_south((view.enemy_pawns | core_beside(view.enemy_pawns)) >> 8);
    bitboard area = ~(pawns | theirs->by_type[PAWN]);

    addresses[CORE_TABLE_PAWNS] = core_pawns_address(&view);
    addresses[CORE_TABLE_PASSERS] = core_passers_address(board, side, &view);
    addresses[CORE_TABLE_KING] = core_king_address(board, side, &view);
    addresses[CORE_TABLE_RACE] = core_race_address(&view);
    addresses[CORE_TABLE_FORCES] =
        min_int(force[side], 15) | min_int(force[!side], 15) << 4 | (pawns == 0) << 8;
    core_piece_addresses(board, side, ours, area, force[!side], addresses);
    addresses[CORE_TABLE_THREATS] = core_threats_address(board, side, ours, theirs);
    addresses[CORE_TABLE_DANGER] = core_danger_address(board, side, ours, theirs);
    return core_scale_address(board, force, side, &view);
}

static inline int core_divide_down(int value, int power_of_two) {
    return (value - (value & (power_of_two - 1))) / power_of_two;
}

/* Blends the two sums by the phase, adds the network's units, and scales the lead. */
static inline int core_blend(int mg, int eg, const int force[COLORS], int network,
                             const int8_t *scales, const int scale_addresses[COLORS]) {
    int phase = min_int(force[OWN] + force[ENEMY], CORE_PHASE_MAX);
    int sum = mg * phase + eg * (CORE_PHASE_MAX - phase) +
              network * (CORE_PHASE_MAX / CORE_NETWORK_UNITS_PER_CP);
    int lead =
        clamp_int(core_divide_down(sum, CORE_PHASE_MAX), -CORE_LEAD_LIMIT, CORE_LEAD_LIMIT - 1);
    return core_divide_down(lead * (CORE_SCALE_ONE + scales[scale_addresses[lead < 0]]),
                            CORE_SCALE_ONE);
}

/* Knights, bishops, rooks and queens: mobility and good squares. Scoring them fills the attack
 * map. */
#pragma once
#include "eval/term_pawns.h"

ALWAYS_INLINE void map_pawns_and_king(attack_map *map, const position *pos, int color) {
    int king = position_king(pos, color);
    bitboard advanced = bb_forward(color, position_pieces(pos, color, PAWN));
    bitboard by_pawns = beside(advanced);
    bitboard by_two_pawns = bb_east(advanced) & bb_west(advanced);
    bitboard by_king = attacks_king(king);
    map->king[color] = king;
    map->by_type[color][PAWN] = by_pawns;
    map->by_type[color][KING] = by_king;
    map->any[color] = by_pawns | by_king;
    map->twice[color] = by_two_pawns | (by_pawns & by_king);
    /* A king on the edge gets as large a zone as any other. */
    int centre = square_make(clamp_int(square_file(king), 1, 6), clamp_int(square_row(king), 1, 6));
    map->king_zone[color] = (attacks_king(centre) | bb_square(centre)) & ~by_two_pawns;
}

ALWAYS_INLINE bitboard blocked_pawns(const position *pos, int color) {
    return position_pieces(pos, color, PAWN) & bb_forward(color ^ 1, position_occupied(pos));
}

/* Bishops see through queens, and rooks through queens and their own side's rooks. */
ALWAYS_INLINE bitboard battery_attacks(const position *pos, int color, int type, int square) {
    bitboard occupied = position_occupied(pos);
    if (type == BISHOP || type == ROOK) {
        occupied ^= pos->by_type[QUEEN];
    }
    if (type == ROOK) {
        occupied ^= position_pieces(pos, color, ROOK);
    }
    return attacks_piece(type, square, occupied);
}

ALWAYS_INLINE score_pair score_mobility(scorer side, int type, bitboard reach) {
    int squares = bb_count(reach);
    score_pair score =
        WEIGH(side, forward_mobility[type - KNIGHT], bb_count(reach & rank_band(side.us, 4, 7)));
    switch (type) {
    case KNIGHT:
        return score + WEIGH(side, knight_mobility[squares], 1);
    case BISHOP:
        return score + WEIGH(side, bishop_mobility[squares], 1);
    case ROOK:
        return score + WEIGH(side, rook_mobility[squares], 1);
    default:
        return score + WEIGH(side, queen_mobility[squares], 1);
    }
}

ALWAYS_INLINE score_pair score_bishop(scorer side, const position *pos, const attack_map *map,
                                      int square) {
    bitboard pawns = pos->by_type[PAWN] & same_shade(square);
    int own_pawns = min_int(bb_count(pawns & pos->by_color[side.us]), 8);
    bool defended = bb_has(map->by_type[side.us][PAWN], square);
    score_pair score = WEIGH(side, bishop_pawns[defended][own_pawns], 1);
    score += WEIGH(side, bishop_blocked_pawns[0],
                   bb_count(pawns & blocked_pawns(pos, side.us) & BB_CENTRE_FILES));
    score += WEIGH(side, bishop_enemy_pawns[0], bb_count(pawns & pos->by_color[side.them]));
    return score + WEIGH(side, bishop_long_diagonal[0],
                         bb_has_several(attacks_bishop(square, pos->by_type[PAWN]) & BB_CENTRE));
}

ALWAYS_INLINE score_pair score_rook(scorer side, const position *pos, int square) {
    bitboard file = bb_file(square_file(square));
    int edge = edge_distance(square_file(square));
    bitboard pawns = pos->by_type[PAWN] & file;
    bool has_own_pawn = (pawns & pos->by_color[side.us]) != 0;
    int kind = (pawns != 0) + has_own_pawn;
    bool counts = !has_own_pawn | ((blocked_pawns(pos, side.us) & file) != 0);
    return WEIGH(side, rook_file[kind][edge], counts);
}

/* What can be scored for all pieces of a type at once. */
ALWAYS_INLINE score_pair score_posts(scorer side, const position *pos, const pawn_entry *pawns,
                                     const attack_map *map, int type) {
    bitboard pieces = position_pieces(pos, side.us, type);
    bitboard attacked = map->by_type[side.us][type];
    int rammed = bb_count(bb_forward(WHITE, position_pieces(pos, WHITE, PAWN)) &
                          position_pieces(pos, BLACK, PAWN));
    score_pair score =
        WEIGH(side, piece_closed[type - KNIGHT][min_int(rammed, 4)], bb_count(pieces));
    if (type == KNIGHT || type == BISHOP) {
        int minor = type - KNIGHT;
        bitboard holes = pawns->holes[side.us];
        bitboard outposts = holes & map->by_type[side.us][PAWN];
        score += WEIGH(side, outpost[minor][0], bb_count(pieces & holes & ~outposts));
        score += WEIGH(side, outpost[minor][1], bb_count(pieces & outposts));
        score += WEIGH(side, outpost_in_reach[minor],
                       (attacked & outposts & ~pos->by_color[side.us]) != 0);
        score += WEIGH(side, minor_behind_pawn[minor],
                       bb_count(pieces & bb_forward(side.them, pos->by_type[PAWN])));
    } else if (type == ROOK) {
        bool king_is_back = relative_rank(side.us, map->king[side.them]) >= 6;
        score += WEIGH(side, rook_seventh[0],
                       bb_count(pieces & bb_relative_row(side.us, 6)) * king_is_back);
    }
    return score;
}

ALWAYS_INLINE score_pair score_piece_type(scorer side, const placement_table *table,
                                          const position *pos, const pawn_entry *pawns,
                                          attack_map *map, int type) {
    scorer defender = scorer_for(side.weights, side.trace, side.them);
    bitboard fixed_pawns = blocked_pawns(pos, side.us) |
                           (position_pieces(pos, side.us, PAWN) & rank_band(side.us, 1, 1));
    bitboard useful =
        ~(fixed_pawns | position_pieces(pos, side.us, KING) | map->by_type[side.them][PAWN]);
    score_pair score = 0;
    map->by_type[side.us][type] = 0;
    if (!position_pieces(pos, side.us, type)) {
        return 0;
    }
    for (bitboard pieces = position_pieces(pos, side.us, type); pieces;) {
        int square = bb_pop(&pieces);
        bitboard attacks = battery_attacks(pos, side.us, type, square);
        map->twice[side.us] |= map->any[side.us] & attacks;
        map->any[side.us] |= attacks;
        map->by_type[side.us][type] |= attacks;
        int zone_hits = min_int(bb_count(attacks & map->king_zone[side.them]), 4);
        map->danger[side.them] += WEIGH(defender, danger_attacker[type - KNIGHT][zone_hits], 1);
        score += score_placement(side, table, map->king, type, square);
        score += score_mobility(side, type, attacks & useful);
        if (type == BISHOP) {
            score += score_bishop(side, pos, map, square);
        } else if (type == ROOK) {
            score += score_rook(side, pos, square);
        }
    }
    return score + score_posts(side, pos, pawns, map, type);
}

ALWAYS_INLINE score_pair score_pieces(scorer side, const placement_table *table,
                                      const position *pos, const pawn_entry *pawns,
                                      attack_map *map) {
    score_pair score = score_piece_type(side, table, pos, pawns, map, KNIGHT);
    score += score_piece_type(side, table, pos, pawns, map, BISHOP);
    score += score_piece_type(side, table, pos, pawns, map, ROOK);
    return score + score_piece_type(side, table, pos, pawns, map, QUEEN);
}

/* Needs the whole attack map. Room matters in step with the pieces that need it. */
ALWAYS_INLINE score_pair score_space(scorer side, const position *pos, const attack_map *map) {
    bitboard pawns = position_pieces(pos, side.us, PAWN);
    bitboard safe = BB_CENTRE_FILES & rank_band(side.us, 1, 4) & ~pawns;
    int room = bb_count(safe & front_span(side.them, pawns) & ~map->any[side.them]);
    score_pair score = WEIGH(side, space[min_int(bb_count(officers(pos, side.us)), 7)], room);
    return score + WEIGH(side, centre_control[0], bb_count(map->any[side.us] & BB_CENTRE));
}

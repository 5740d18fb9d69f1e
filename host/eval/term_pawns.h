/* Terms that depend only on pawns and kings, and so can be cached by them. */
#pragma once
#include "eval/term_placement.h"

typedef struct {
    uint64_t key;
    bitboard passed;        /* of both sides */
    bitboard holes[COLORS]; /* where no enemy pawn can ever attack that side's pieces */
    score_pair score;       /* for White */
    score_pair danger[COLORS];
    score_pair drawish; /* the part that is the same for either leader */
} pawn_entry;

ALWAYS_INLINE score_pair score_passer(scorer side, const int kings[COLORS], int square,
                                      bool protected, bool phalanx) {
    int rank = relative_rank(side.us, square);
    int stop = square + pawn_step(side.us);
    score_pair score = WEIGH(side, passed[rank], 1);
    score += WEIGH(side, passed_file[edge_distance(square_file(square))], 1);
    score += WEIGH(side, passed_protected[rank], protected);
    score += WEIGH(side, passed_phalanx[rank], phalanx);
    for (int whose = OWN_KING; whose <= ENEMY_KING; whose++) {
        int distance = king_steps(kings[side.us ^ whose], stop);
        score += WEIGH(side, passed_king_slope[whose][rank], min_int(distance, 5) - 3);
        score += WEIGH(side, passed_king[whose][rank][distance], 1);
    }
    return score;
}

ALWAYS_INLINE score_pair score_pawn(scorer side, const position *pos, const int kings[COLORS],
                                    int square, bitboard *passed) {
    bitboard ours = position_pieces(pos, side.us, PAWN);
    bitboard theirs = position_pieces(pos, side.them, PAWN);
    int rank = relative_rank(side.us, square);
    int edge = edge_distance(square_file(square));
    int stop = square + pawn_step(side.us);
    bitboard ahead = file_ahead(side.us, square);
    bitboard neighbours = ours & beside(bb_file(square_file(square)));
    bitboard phalanx = neighbours & bb_row(square_row(square));
    bitboard support = ours & attacks_pawn(side.them, square);
    bitboard levers = theirs & attacks_pawn(side.us, square);
    bitboard sentries = theirs & attacks_pawn(side.us, stop);
    bitboard stoppers = theirs & (ahead | beside(ahead));
    bool opposed = (theirs & ahead) != 0;
    bool rammed = bb_has(theirs, stop);
    bool doubled = (ours & ahead) != 0;
    bool isolated = neighbours == 0;
    bool left_behind = !isolated & ((neighbours & ~beside(ahead)) == 0);

    score_pair score = WEIGH(side, doubled[isolated][edge], doubled);
    score += WEIGH(side, isolated[opposed][edge], isolated);
    score += WEIGH(side, backward[opposed][rank], left_behind & (rammed | (sentries != 0)));
    score += WEIGH(side, unsupported[opposed], !isolated & ((support | phalanx) == 0));
    score += WEIGH(side, chained[opposed][rank], bb_count(support));
    score += WEIGH(side, phalanx[opposed][rank], phalanx != 0);
    score += WEIGH(side, rammed[rank], rammed);
    if (!stoppers && !doubled) {
        *passed |= bb_square(square);
        return score + score_passer(side, kings, square, support != 0, phalanx != 0);
    }
    /* It can force its way past its stoppers, or a neighbour can lure a lone blocker away. */
    bool outnumbers = (stoppers == (levers | sentries)) &&
                      (bb_count(support) >= bb_count(levers)) &&
                      (bb_count(phalanx) >= bb_count(sentries));
    bool breaks_through = (stoppers == bb_square(stop)) & (rank >= 4) & (support != 0);
    bool candidate = (outnumbers | breaks_through) & !doubled;
    return score + WEIGH(side, candidate[opposed][rank], candidate);
}

/* The rank of the pawn nearest our side, or 0. */
ALWAYS_INLINE int rearmost_rank(int color, bitboard pawns) {
    return pawns ? relative_rank(color, color == WHITE ? bb_first(pawns) : bb_last(pawns)) : 0;
}

ALWAYS_INLINE score_pair score_shelter(scorer side, const position *pos, int king,
                                       score_pair *danger) {
    int king_rank = relative_rank(side.us, king);
    int king_file = square_file(king);
    bitboard pawns = pos->by_type[PAWN] & rank_band(side.us, king_rank, 7);
    score_pair score = place_on_board(side, KING, square_relative(side.us, king));
    *danger = WEIGH(side, danger_king_square[min_int(king_rank, 3)][edge_distance(king_file)], 1);
    int middle = clamp_int(king_file, 1, 6);
    for (int file = middle - 1; file <= middle + 1; file++) {
        int ours = rearmost_rank(side.us, pawns & pos->by_color[side.us] & bb_file(file));
        int theirs = rearmost_rank(side.us, pawns & pos->by_color[side.them] & bb_file(file));
        bool rammed = (ours != 0) & (theirs == ours + 1);
        int edge = edge_distance(file);
        score += WEIGH(side, shelter[file == king_file][edge][ours], 1);
        score += WEIGH(side, storm[rammed][edge][theirs], 1);
        *danger += WEIGH(side, danger_shelter[edge][ours], 1);
        *danger += WEIGH(side, danger_storm[rammed][theirs], 1);
    }
    bitboard files = files_of(pos->by_type[PAWN]);
    if (files) {
        int east = bb_first(files >> king_file | 0x80);
        int west = 7 - bb_last((files << (7 - king_file) & BB_ROW_1) | 1);
        score += WEIGH(side, king_pawn_distance[min_int(east, west)], 1);
    }
    return score;
}

/* Few pawn imbalances, or play on one wing only, leave the defender little to guard. */
ALWAYS_INLINE score_pair drawish_pawns(scorer side, const position *pos) {
    bitboard pawns = pos->by_type[PAWN];
    bool both_wings = ((pawns & BB_QUEENSIDE) != 0) & ((pawns & ~BB_QUEENSIDE) != 0);
    int unopposed =
        bb_count(files_of(pawns & pos->by_color[WHITE]) ^ files_of(pawns & pos->by_color[BLACK]));
    score_pair drawish = WEIGH(side, scale_one_wing[0], pawns && !both_wings);
    return drawish + WEIGH(side, scale_unopposed[min_int(unopposed, 4)], pawns != 0);
}

ALWAYS_INLINE score_pair score_pawns_of(scorer side, const placement_table *table,
                                        const position *pos, pawn_entry *entry) {
    const int kings[COLORS] = {position_king(pos, WHITE), position_king(pos, BLACK)};
    score_pair score = score_shelter(side, pos, kings[side.us], &entry->danger[side.us]);
    for (bitboard pawns = position_pieces(pos, side.us, PAWN); pawns;) {
        int square = bb_pop(&pawns);
        score += score_placement(side, table, kings, PAWN, square);
        score += score_pawn(side, pos, kings, square, &entry->passed);
    }
    entry->holes[side.us] = rank_band(side.us, 3, 5) &
                            ~beside(front_span(side.them, position_pieces(pos, side.them, PAWN)));
    entry->drawish = drawish_pawns(side, pos);
    return score;
}

/* Fills all but the key. */
ALWAYS_INLINE void score_pawns(const host_weights *weights, const placement_table *table,
                               eval_trace *trace, const position *pos, pawn_entry *entry) {
    entry->passed = 0;
    entry->score = score_pawns_of(scorer_for(weights, trace, WHITE), table, pos, entry);
    entry->score -= score_pawns_of(scorer_for(weights, trace, BLACK), table, pos, entry);
}

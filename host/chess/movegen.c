#include "chess/movegen.h"

#include <stddef.h>

#include "base/util.h"

/* One body serves every generator. These arguments are constants wherever it is inlined. */
typedef struct {
    int us;
    bool noisy, quiet;
    bool count_only;
} request;

typedef struct {
    chess_move *moves;
    int count;
} move_sink;

ALWAYS_INLINE void add_move(request want, move_sink *sink, int from, int to, int kind) {
    if (!want.count_only)
        sink->moves[sink->count] = move_make(from, to, kind);
    sink->count++;
}

ALWAYS_INLINE void add_targets(request want, move_sink *sink, int from, bitboard targets) {
    if (want.count_only)
        sink->count += bb_count(targets);
    else
        while (targets)
            add_move(want, sink, from, bb_pop(&targets), MOVE_NORMAL);
}

ALWAYS_INLINE void add_pawn_targets(request want, move_sink *sink, int step, bitboard targets,
                                    int kind) {
    if (want.count_only) {
        sink->count += bb_count(targets);
        return;
    }
    while (targets) {
        int to = bb_pop(&targets);
        add_move(want, sink, to - step, to, kind);
    }
}

ALWAYS_INLINE void add_promotions(request want, move_sink *sink, int step, bitboard targets,
                                  bool captures) {
    if (want.noisy)
        add_pawn_targets(want, sink, step, targets, MOVE_PROMOTE_QUEEN);
    if (captures ? want.noisy : want.quiet)
        for (int kind = MOVE_PROMOTE_KNIGHT; kind < MOVE_PROMOTE_QUEEN; kind++)
            add_pawn_targets(want, sink, step, targets, kind);
}

/* The moves of `pawns` that end on `allowed`, en passant apart. */
ALWAYS_INLINE void add_pawn_moves(request want, move_sink *sink, const position *pos,
                                  bitboard pawns, bitboard allowed) {
    int us = want.us;
    int step = pawn_step(us);
    bitboard empty = ~position_occupied(pos);
    bitboard last_row = bb_relative_row(us, 7);
    bitboard ahead = bb_forward(us, pawns);
    bitboard east = bb_east(ahead) & pos->by_color[!us] & allowed;
    bitboard west = bb_west(ahead) & pos->by_color[!us] & allowed;
    bitboard once = ahead & empty;
    bitboard twice = bb_forward(us, once & bb_relative_row(us, 2)) & empty & allowed;
    once &= allowed;

    if (ahead & last_row) {
        add_promotions(want, sink, step + 1, east & last_row, true);
        add_promotions(want, sink, step - 1, west & last_row, true);
        add_promotions(want, sink, step, once & last_row, false);
    }
    if (want.noisy) {
        add_pawn_targets(want, sink, step + 1, east & ~last_row, MOVE_NORMAL);
        add_pawn_targets(want, sink, step - 1, west & ~last_row, MOVE_NORMAL);
    }
    if (want.quiet) {
        add_pawn_targets(want, sink, step, once & ~last_row, MOVE_NORMAL);
        add_pawn_targets(want, sink, 2 * step, twice, MOVE_NORMAL);
    }
}

ALWAYS_INLINE void add_en_passant(request want, move_sink *sink, const position *pos) {
    bitboard takers = attacks_pawn(!want.us, pos->en_passant) & position_pieces(pos, want.us, PAWN);
    while (takers) {
        int from = bb_pop(&takers);
        if (position_en_passant_is_safe(pos, from))
            add_move(want, sink, from, pos->en_passant, MOVE_EN_PASSANT);
    }
}

ALWAYS_INLINE void add_slider_moves(request want, move_sink *sink, const position *pos, int type,
                                    int king, bitboard targets) {
    bitboard sliders = (pos->by_type[type] | pos->by_type[QUEEN]) & pos->by_color[want.us];
    while (sliders) {
        int from = bb_pop(&sliders);
        bitboard reached = attacks_piece(type, from, position_occupied(pos)) & targets;
        if (bb_has(pos->pinned, from))
            reached &= attacks_line(king, from);
        add_targets(want, sink, from, reached);
    }
}

/* The king does not shield the squares behind itself. */
ALWAYS_INLINE bool king_may_stand(const position *pos, int us, int square) {
    bitboard occupied = position_occupied(pos) ^ position_pieces(pos, us, KING);
    return !(pos->by_color[!us] &
             ((attacks_pawn(us, square) & pos->by_type[PAWN]) |
              (attacks_knight(square) & pos->by_type[KNIGHT]) |
              (attacks_king(square) & pos->by_type[KING]) |
              (attacks_bishop(square, occupied) & position_diagonal_sliders(pos)) |
              (attacks_rook(square, occupied) & position_straight_sliders(pos))));
}

/* A rook that shields its king along the row would leave it in check. */
static bool may_castle_in_chess960(const position *pos, bool is_short) {
    castling_squares at = position_castling_squares(pos, position_castling_move(pos, is_short));
    bitboard walk = attacks_between(at.king_from, at.king_to) | bb_square(at.king_to);
    bitboard crossed = walk | attacks_between(at.rook_from, at.rook_to) | bb_square(at.rook_to);
    bitboard others = position_occupied(pos) ^ bb_square(at.king_from) ^ bb_square(at.rook_from);
    if ((crossed & others) || bb_has(pos->pinned, at.rook_from))
        return false;
    while (walk)
        if (!king_may_stand(pos, pos->side, bb_pop(&walk)))
            return false;
    return true;
}

ALWAYS_INLINE bool may_castle(const position *pos, int us, bool is_short) {
    if (!(pos->castling >> castling_right(us, is_short) & 1) || pos->checkers)
        return false;
    if (pos->chess960)
        return may_castle_in_chess960(pos, is_short);
    int king = square_relative(us, E1);
    int rook = square_relative(us, is_short ? H1 : A1);
    int step = is_short ? 1 : -1;
    return !(attacks_between(king, rook) & position_occupied(pos)) &&
           king_may_stand(pos, us, king + step) && king_may_stand(pos, us, king + 2 * step);
}

ALWAYS_INLINE void add_king_moves(request want, move_sink *sink, const position *pos, int king,
                                  bitboard targets) {
    for (targets &= attacks_king(king); targets;) {
        int to = bb_pop(&targets);
        /* Written first and kept only if safe, to spare an unpredictable branch. */
        add_move(want, sink, king, to, MOVE_NORMAL);
        sink->count -= !king_may_stand(pos, want.us, to);
    }
    if (want.quiet && may_castle(pos, want.us, true))
        add_move(want, sink, king, move_to(position_castling_move(pos, true)), MOVE_CASTLE);
    if (want.quiet && may_castle(pos, want.us, false))
        add_move(want, sink, king, move_to(position_castling_move(pos, false)), MOVE_CASTLE);
}

/* Where a piece other than the king must land. */
ALWAYS_INLINE bitboard check_answers(const position *pos, int king) {
    if (!pos->checkers)
        return UINT64_MAX;
    if (bb_has_several(pos->checkers))
        return 0;
    return pos->checkers | attacks_between(king, bb_first(pos->checkers));
}

ALWAYS_INLINE int generate_for(request want, const position *pos, chess_move *moves) {
    move_sink sink = {moves, 0};
    int king = position_king(pos, want.us);
    bitboard targets =
        (want.noisy ? pos->by_color[!want.us] : 0) | (want.quiet ? ~position_occupied(pos) : 0);
    bitboard allowed = check_answers(pos, king);

    bitboard pawns = position_pieces(pos, want.us, PAWN);
    add_pawn_moves(want, &sink, pos, pawns & ~pos->pinned, allowed);
    for (bitboard pinned = pawns & pos->pinned; pinned;) {
        int from = bb_pop(&pinned);
        add_pawn_moves(want, &sink, pos, bb_square(from), allowed & attacks_line(king, from));
    }
    if (want.noisy && pos->en_passant != NO_SQUARE)
        add_en_passant(want, &sink, pos);

    for (bitboard knights = position_pieces(pos, want.us, KNIGHT) & ~pos->pinned; knights;) {
        int from = bb_pop(&knights);
        add_targets(want, &sink, from, attacks_knight(from) & targets & allowed);
    }
    add_slider_moves(want, &sink, pos, BISHOP, king, targets & allowed);
    add_slider_moves(want, &sink, pos, ROOK, king, targets & allowed);
    add_king_moves(want, &sink, pos, king, targets);
    return sink.count;
}

ALWAYS_INLINE int generate(const position *pos, chess_move *moves, bool noisy, bool quiet,
                           bool count_only) {
    return pos->side == WHITE
               ? generate_for((request){WHITE, noisy, quiet, count_only}, pos, moves)
               : generate_for((request){BLACK, noisy, quiet, count_only}, pos, moves);
}

CPU_CLONES int movegen_all(const position *pos, chess_move *moves) {
    return generate(pos, moves, true, true, false);
}

CPU_CLONES int movegen_noisy(const position *pos, chess_move *moves) {
    return generate(pos, moves, true, false, false);
}

CPU_CLONES int movegen_quiet(const position *pos, chess_move *moves) {
    return generate(pos, moves, false, true, false);
}

CPU_CLONES int movegen_count(const position *pos) {
    return generate(pos, NULL, true, true, true);
}

ALWAYS_INLINE bitboard pawn_reach(const position *pos, int from) {
    int us = pos->side;
    bitboard empty = ~position_occupied(pos);
    bitboard once = bb_forward(us, bb_square(from)) & empty;
    return once | (bb_forward(us, once & bb_relative_row(us, 2)) & empty) |
           (attacks_pawn(us, from) & pos->by_color[!us]);
}

CPU_CLONES bool movegen_is_legal(const position *pos, chess_move move) {
    int us = pos->side;
    int from = move_from(move);
    int to = move_to(move);
    int kind = move_kind(move);
    if (kind == MOVE_CASTLE)
        return may_castle(pos, us, to > from) && move == position_castling_move(pos, to > from);
    if (!bb_has(pos->by_color[us], from) || bb_has(pos->by_color[us], to))
        return false;
    int type = piece_type(pos->board[from]);

    if (kind == MOVE_EN_PASSANT)
        return type == PAWN && to == pos->en_passant && bb_has(attacks_pawn(us, from), to) &&
               position_en_passant_is_safe(pos, from);
    bool promotes = type == PAWN && bb_has(BB_ROW_1 | BB_ROW_8, to);
    if (promotes ? !move_is_promotion(move) || kind > MOVE_PROMOTE_QUEEN : kind != MOVE_NORMAL)
        return false;
    if (type == KING)
        return bb_has(attacks_king(from), to) && king_may_stand(pos, us, to);

    int king = position_king(pos, us);
    bitboard reached =
        type == PAWN ? pawn_reach(pos, from) : attacks_piece(type, from, position_occupied(pos));
    if (bb_has(pos->pinned, from))
        reached &= attacks_line(king, from);
    return bb_has(reached & check_answers(pos, king), to);
}

uint64_t movegen_perft(const position *pos, int depth) {
    if (depth <= 1)
        return depth == 1 ? (uint64_t)movegen_count(pos) : 1;
    chess_move moves[MOVES_MAX];
    int count = movegen_all(pos, moves);
    uint64_t leaves = 0;
    for (int i = 0; i < count; i++) {
        position next;
        position_play(pos, moves[i], &next);
        leaves += depth == 2 ? (uint64_t)movegen_count(&next) : movegen_perft(&next, depth - 1);
    }
    return leaves;
}

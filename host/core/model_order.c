/* Which move a node tries next: rtl/core/core_targets.sv, core_victim.sv and core_aggressor.sv. */
#include "core/model_node.h"

#define CENTRE UINT64_C(0x00003C3C3C3C0000)

static bitboard castling_targets(const core_model_node *node, bitboard danger) {
    bitboard occupied = core_occupied(&node->board);
    bool king_side = node->castling & CASTLE_WHITE_SHORT && !(occupied & 0x60) && !(danger & 0x70);
    bool queen_side = node->castling & CASTLE_WHITE_LONG && !(occupied & 0x0E) && !(danger & 0x1C);
    return (bitboard)king_side << G1 | (bitboard)queen_side << C1;
}

/* Every square on which a piece could end a check, and perhaps a few more. */
static bitboard evasions(const core_model_node *node, const core_sight *ours,
                         const core_sight *theirs) {
    const core_board *board = &node->board;
    bitboard enemy = board->by_side[ENEMY];
    bitboard diagonal =
        ours->king_diagonals & enemy & (board->by_type[BISHOP] | board->by_type[QUEEN]);
    bitboard straight = ours->king_lines & enemy & (board->by_type[ROOK] | board->by_type[QUEEN]);
    bitboard blocks =
        (diagonal ? ours->king_diagonals & (theirs->by_type[BISHOP] | theirs->by_type[QUEEN]) : 0) |
        (straight ? ours->king_lines & (theirs->by_type[ROOK] | theirs->by_type[QUEEN]) : 0);
    return (blocks & ~enemy) | diagonal | straight | node->passant |
           (attacks_knight(ours->king) & enemy & board->by_type[KNIGHT]) |
           (attacks_pawn(OWN, ours->king) & enemy & board->by_type[PAWN]);
}

ALWAYS_INLINE void find_reach(core_model_node *node, const core_sight *ours,
                              const core_sight *theirs) {
    const core_board *board = &node->board;
    bitboard empty = ~core_occupied(board);
    bitboard allowed = ~board->by_side[OWN];
    node->reach[KING] =
        (ours->by_type[KING] & allowed & ~theirs->any) | castling_targets(node, theirs->any);
    bitboard helpful = node->in_check ? evasions(node, ours, theirs) : ~(bitboard)0;
    node->king_only = node->reach[KING] & ~helpful;
    allowed &= helpful;
    bitboard pushes = core_pieces(board, OWN, PAWN) << 8 & empty;
    pushes |= (pushes & bb_row(2)) << 8 & empty;
    node->reach[PAWN] = (pushes | (ours->by_type[PAWN] & (~empty | node->passant))) & allowed;
    for (int type = KNIGHT; type < KING; type++)
        node->reach[type] = ours->by_type[type] & allowed;
}

/* A move is safe if it takes as much as it risks, or if nothing can take back with a profit. */
ALWAYS_INLINE void find_safe(core_model_node *node, const core_sight *ours,
                             const core_sight *theirs) {
    const bitboard *victims = node->board.by_type;
    const bitboard *by = theirs->by_type;
    const bitboard equals[KING] = {by[PAWN], by[KNIGHT] | by[BISHOP], by[KNIGHT] | by[BISHOP],
                                   by[ROOK], by[QUEEN]};
    const bitboard lessers[KING] = {0, by[PAWN], by[PAWN], by[PAWN] | equals[KNIGHT],
                                    by[PAWN] | equals[KNIGHT] | by[ROOK]};
    bitboard officers = victims[KNIGHT] | victims[BISHOP] | victims[ROOK] | victims[QUEEN];
    const bitboard worth[KING] = {officers | victims[PAWN] | node->passant, officers, officers,
                                  victims[ROOK] | victims[QUEEN], victims[QUEEN]};
#pragma GCC unroll 5
    for (int type = PAWN; type < KING; type++) {
        bitboard backed = type == PAWN ? ours->any : ours->twice;
        node->safe[type] = ~theirs->any | worth[type] |
                           (backed & ~lessers[type] & ~(equals[type] & theirs->twice));
    }
    node->safe[KING] = ~(bitboard)0;
}

/* Gives each of these squares to the cheapest type that wants it and can go there safely. */
ALWAYS_INLINE bitboard favour(core_model_node *node, const bitboard wanted[PIECE_TYPES],
                              bitboard open) {
    bitboard given = 0;
#pragma GCC unroll 6
    for (int type = PAWN; type < PIECE_TYPES; type++) {
        bitboard squares = wanted[type] & node->reach[type] & node->safe[type] & open & ~given;
        node->favoured[type] |= squares;
        given |= squares;
    }
    return given;
}

/* Any square will do for a type of which a piece hangs, or is attacked by a lesser one. */
ALWAYS_INLINE void find_liked(const core_model_node *node, const core_sight *ours,
                              const core_sight *theirs, const core_model_history *history,
                              bitboard liked[PIECE_TYPES]) {
    bitboard by_pawns = (theirs->any & ~ours->any) | theirs->by_type[PAWN];
    bitboard by_minors = by_pawns | theirs->by_type[KNIGHT] | theirs->by_type[BISHOP];
    const bitboard threats[PIECE_TYPES] = {
        0, by_pawns, by_pawns, by_minors, by_minors | theirs->by_type[ROOK], 0};
#pragma GCC unroll 6
    for (int type = PAWN; type < PIECE_TYPES; type++)
        liked[type] = history->liked[type] |
                      -(bitboard)((threats[type] & core_pieces(&node->board, OWN, type)) != 0);
}

CPU_CLONES void core_model_list_targets(core_model_node *node, const core_sight sights[COLORS],
                                        unsigned features, const core_model_history *history) {
    const core_sight *ours = &sights[OWN];
    const core_sight *theirs = &sights[ENEMY];
    find_reach(node, ours, theirs);
    find_safe(node, ours, theirs);
    node->targets = node->aggressors = node->sound = node->urgent = node->liked = 0;
#pragma GCC unroll 6
    for (int type = PAWN; type < PIECE_TYPES; type++) {
        node->safe[type] |= features & CORE_FEATURE_EXCHANGES ? 0 : ~(bitboard)0;
        node->targets |= node->reach[type];
        node->sound |= node->reach[type] & node->safe[type];
        node->favoured[type] = 0;
    }
    bitboard empty = ~core_occupied(&node->board);
    node->special = node->reach[PAWN] & node->safe[PAWN] & empty & (BB_ROW_8 | node->passant);
    node->favoured[PAWN] = node->special;
    node->favoured[KING] = node->king_only;
    if (node->quiescent)
        return;

    bitboard open = empty & ~node->special & ~node->king_only;
    const bitboard checks[PIECE_TYPES] = {attacks_pawn(ENEMY, theirs->king),
                                          attacks_knight(theirs->king),
                                          theirs->king_diagonals,
                                          theirs->king_lines,
                                          theirs->king_diagonals | theirs->king_lines,
                                          0};
    node->urgent = favour(node, checks, open);
    if (features & CORE_FEATURE_HISTORY) {
        bitboard liked[PIECE_TYPES];
        find_liked(node, ours, theirs, history, liked);
        node->liked = favour(node, liked, open & ~node->urgent);
    }
}

/* The captures that lose nothing, of the most valuable victim that is worth taking. */
ALWAYS_INLINE bitboard best_captures(const core_model_node *node) {
    const bitboard *types = node->board.by_type;
    bitboard open = node->targets & node->sound;
    bitboard found = open & (types[QUEEN] | node->special);
    if (!found && node->least_victim <= ROOK)
        found = open & types[ROOK];
    if (!found && node->least_victim <= KNIGHT)
        found = open & (types[KNIGHT] | types[BISHOP]);
    if (!found && node->least_victim == PAWN)
        found = open & types[PAWN];
    return found;
}

/* What a node may leave out. Until one move avoids being mated, that is nothing. */
typedef struct {
    bool unsafe, plain, liked, urgent;
} skips;

ALWAYS_INLINE skips find_skips(const core_model_node *node, unsigned features,
                               const core_depth_margins *margins) {
    if (node->best <= -SCORE_MATE_MIN)
        return (skips){0};
    int depth = node->depth;
    bool is_limited = features & CORE_FEATURE_LATE_MOVE_PRUNING;
    bool no_quiets = node->quiescent || (is_limited && depth <= 0);
    int count = node->count >> node->improving;
    bool late = is_limited && count >= margins->plain_moves;
    bool later = is_limited && count >= margins->liked_moves;
    return (skips){.unsafe = node->futile || depth <= CORE_UNSAFE_DEPTH,
                   .plain = no_quiets || node->futile || late,
                   .liked = no_quiets || node->futile || later,
                   .urgent = no_quiets};
}

/* The squares of the best class that is left, after the hint. */
ALWAYS_INLINE bitboard best_class(const core_model_node *node, skips skip, core_model_hint killer,
                                  int *favourite) {
    bitboard found = best_captures(node);
    if (found)
        return found;
    bitboard empty = ~core_occupied(&node->board);
    bitboard quiet = node->targets & node->sound & empty;
    if (killer.type != NO_TYPE && !skip.liked && bb_has(quiet, killer.to)) {
        *favourite = killer.type;
        return bb_square(killer.to);
    }
    if (!skip.urgent && (found = quiet & node->urgent))
        return found;
    if (!skip.liked && (found = quiet & node->liked))
        return found;
    if (!skip.plain && quiet)
        return quiet & CENTRE ? quiet & CENTRE : quiet;
    bitboard unsafe = skip.unsafe ? 0 : node->targets & ~node->sound;
    return skip.plain || unsafe & ~empty ? unsafe & ~empty : unsafe;
}

bool core_model_has_forcing_move(const core_model_node *node) {
    return best_captures(node) || node->urgent;
}

ALWAYS_INLINE bitboard find_aggressors(const core_model_node *node, int to) {
    const core_board *board = &node->board;
    const bitboard *types = board->by_type;
    bitboard occupied = core_occupied(board);
    bitboard target = bb_square(to);
    bitboard king = node->reach[KING] & target ? types[KING] : 0;
    if (node->king_only & target)
        return king & board->by_side[OWN];
    bitboard behind = target >> 8;
    bitboard pawns = target & (occupied | node->passant)
                         ? attacks_pawn(ENEMY, to)
                         : behind | (behind & bb_row(2) & ~occupied) >> 8;
    bitboard found = (pawns & types[PAWN]) | king | (attacks_knight(to) & types[KNIGHT]) |
                     (attacks_bishop(to, occupied) & (types[BISHOP] | types[QUEEN])) |
                     (attacks_rook(to, occupied) & (types[ROOK] | types[QUEEN]));
    return found & board->by_side[OWN];
}

ALWAYS_INLINE int kind_of(const core_model_move *move) {
    if (move->mover == PAWN && square_row(move->to) == 7)
        return MOVE_PROMOTE_QUEEN;
    if (move->mover == PAWN && (move->from ^ move->to) & 1 && move->victim == NO_TYPE)
        return MOVE_EN_PASSANT;
    bool castles = move->mover == KING && move->from == E1 && (move->to == G1 || move->to == C1);
    return castles ? MOVE_CASTLE : MOVE_NORMAL;
}

ALWAYS_INLINE int reduction_of(const core_model_node *node, const core_depth_margins *margins,
                               bool is_favourite, bool is_safe) {
    const core_model_move *move = &node->move;
    bool is_noisy = move->victim != NO_TYPE || move->kind > MOVE_CASTLE;
    if (node->count == 0 || node->depth <= 2 || (is_noisy && is_safe) || node->in_check)
        return 0;
    int lateness = margins->lateness[bb_last((bitboard)node->count + 1) - 1];
    int added =
        lateness + node->behind + node->expects_cut + !node->improving + !is_favourite + !is_safe;
    int spared = 2 * is_noisy + (is_favourite && bb_has(node->urgent, move->to));
    return clamp_int(added - spared, 0, node->depth - 2);
}

CPU_CLONES core_model_pick core_model_pick_move(core_model_node *node, unsigned features,
                                                const core_margin_table *margins,
                                                core_model_hint killer, int *reduction) {
    core_model_move *move = &node->move;
    const core_depth_margins *at_depth = &margins->at[max_int(node->depth, 0)];
    skips skip = find_skips(node, features, at_depth);
    *reduction = 0;
    if (node->promoting) {
        node->promoting = --move->kind > MOVE_PROMOTE_KNIGHT;
        return CORE_MODEL_PICK_MOVE;
    }

    int favourite = NO_TYPE;
    bool is_hinted = false;
    if (!node->aggressors) {
        is_hinted =
            node->hint.type != NO_TYPE && !node->quiescent && bb_has(node->targets, node->hint.to);
        favourite = is_hinted ? node->hint.type : NO_TYPE;
        bitboard squares =
            is_hinted ? bb_square(node->hint.to) : best_class(node, skip, killer, &favourite);
        if (!squares)
            return CORE_MODEL_PICK_NONE_LEFT;
        move->to = (int8_t)bb_last(squares);
        move->victim = (int8_t)core_type_at(&node->board, move->to);
        node->targets ^= bb_square(move->to);
        node->aggressors = find_aggressors(node, move->to);
    }

    int graded = NO_TYPE;
    bitboard safe = 0;
#pragma GCC unroll 6
    for (int type = PAWN; type < PIECE_TYPES; type++) {
        graded -= bb_has(node->favoured[type], move->to) * (NO_TYPE - type);
        safe |= -(bitboard)bb_has(node->safe[type], move->to) & node->board.by_type[type];
    }
    if (favourite == NO_TYPE)
        favourite = graded;
    bitboard favourites = favourite == NO_TYPE ? 0 : node->board.by_type[favourite];
    bitboard allowed = move->victim == NO_TYPE && skip.plain ? favourites : ~(bitboard)0;
    if (skip.unsafe)
        allowed &= is_hinted ? safe | favourites : safe;
    bitboard pool = node->aggressors &= allowed;
    if (!pool)
        return CORE_MODEL_PICK_NOTHING_YET;

    int mover = PAWN;
    if (pool & favourites)
        mover = favourite;
    else
        while (!(pool & node->board.by_type[mover]))
            mover++;
    move->mover = (int8_t)mover;
    move->from = (int8_t)bb_last(pool & node->board.by_type[mover]);
    move->kind = (int8_t)kind_of(move);
    node->aggressors ^= bb_square(move->from);
    node->promoting =
        move->kind == MOVE_PROMOTE_QUEEN && !node->quiescent &&
        !(features & CORE_FEATURE_LATE_MOVE_PRUNING && node->depth <= CORE_UNSAFE_DEPTH);
    if (features & CORE_FEATURE_LATE_MOVE_REDUCTIONS)
        *reduction = reduction_of(node, at_depth, mover == favourite, bb_has(safe, move->from));
    return CORE_MODEL_PICK_MOVE;
}

/* Puts the terms together, with caches for play and without them for a trace. */
#include "eval/eval.h"

#include "base/huge_pages.h"
#include "eval/term_endings.h"
#include "eval/term_king.h"
#include "eval/term_material.h"
#include "eval/term_pieces.h"
#include "eval/term_threats.h"

enum { PAWN_CACHE_BITS = 14, MATERIAL_CACHE_BITS = 12, CACHE_LINE_BYTES = 64 };

#define HASH_MULTIPLIER UINT64_C(0x9E3779B97F4A7C15)

/* Everything is inlined, so that each clone has the instructions of its CPU throughout. */
#define HOT_PATH CPU_CLONES __attribute__((flatten))

struct evaluator {
    _Alignas(CACHE_LINE_BYTES) pawn_entry pawns[1 << PAWN_CACHE_BITS];
    material_entry material[1 << MATERIAL_CACHE_BITS];
    placement_table placement;
    host_weights weights;
};

evaluator *eval_create(const eval_weights *weights) {
    evaluator *eval = huge_pages_alloc(sizeof *eval);
    if (eval) {
        eval->weights = weights->host;
        placement_fill(&eval->placement, &eval->weights);
    }
    return eval;
}

void eval_destroy(evaluator *eval) {
    huge_pages_free(eval, sizeof *eval);
}

ALWAYS_INLINE score_pair score_interplay(scorer side, const position *pos,
                                         const material_entry *material, const pawn_entry *pawns,
                                         const attack_map *map) {
    score_pair score = WEIGH(side, tempo[0], pos->side == side.us);
    score += score_king(side, pos, map);
    score += score_threats(side, pos, map);
    score += score_space(side, pos, map);
    score += score_passer_paths(side, pos, pawns, map);
    if (material->mops_up[side.us]) {
        score += score_mop_up(side, pos, map);
    }
    return score;
}

/* Centipawns for White. */
ALWAYS_INLINE int evaluate(const host_weights *weights, const placement_table *table,
                           eval_trace *trace, const position *pos, const material_entry *material,
                           const pawn_entry *pawns) {
    scorer white = scorer_for(weights, trace, WHITE);
    scorer black = scorer_for(weights, trace, BLACK);
    attack_map map;
    map_pawns_and_king(&map, pos, WHITE);
    map_pawns_and_king(&map, pos, BLACK);
    map.danger[WHITE] = pawns->danger[WHITE];
    map.danger[BLACK] = pawns->danger[BLACK];

    score_pair score = material->score + pawns->score;
    score += score_pieces(white, table, pos, pawns, &map);
    score -= score_pieces(black, table, pos, pawns, &map);
    score += score_interplay(white, pos, material, pawns, &map);
    score -= score_interplay(black, pos, material, pawns, &map);

    int lead = eval_taper(score, material->phase);
    scorer leader = scorer_for(weights, trace, lead < 0 ? BLACK : WHITE);
    score_pair drawish =
        material->drawish[leader.us] + pawns->drawish + drawish_position(leader, pos, pawns);
    if (trace) { /* other weights may put the other side ahead */
        drawish_position(scorer_for(weights, trace, leader.them), pos, pawns);
    }
    return eval_scale(lead, drawish, material->phase);
}

int eval_trace_position(const host_weights *weights, const position *pos, eval_trace *trace) {
    trace->use_count = 0;
    material_entry material = score_material(weights, trace, pos);
    pawn_entry pawns;
    score_pawns(weights, NULL, trace, pos, &pawns);
    trace->phase = material.phase;
    return evaluate(weights, NULL, trace, pos, &material, &pawns);
}

HOT_PATH int eval_position(evaluator *eval, const position *pos) {
    uint64_t kings = (uint64_t)position_king(pos, WHITE) * SQUARES + position_king(pos, BLACK);
    uint64_t pawn_key = pos->pawn_key ^ kings * HASH_MULTIPLIER;
    pawn_entry *pawns = &eval->pawns[pawn_key >> (64 - PAWN_CACHE_BITS)];
    prefetch(pawns);

    uint64_t key = material_key(pos);
    material_entry *material = &eval->material[key * HASH_MULTIPLIER >> (64 - MATERIAL_CACHE_BITS)];
    if (__builtin_expect(material->key != key, 0)) {
        *material = score_material(&eval->weights, NULL, pos);
    }
    if (pawns->key != pawn_key) {
        pawns->key = pawn_key;
        score_pawns(&eval->weights, &eval->placement, NULL, pos, pawns);
    }
    int score = evaluate(&eval->weights, &eval->placement, NULL, pos, material, pawns);
    return pos->side == WHITE ? score : -score;
}

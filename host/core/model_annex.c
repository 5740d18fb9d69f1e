#include "core/model_annex.h"

/* A word's fields, from its lowest bit. */
enum { TO_AT = 0, TYPE_AT = 6, LOWER_AT = 9, SERIAL_AT = 10, DEPTH_AT = 12, SCORE_AT = 17 };
enum { CHECK_AT = 33, CHECK_BITS = 64 - CHECK_AT };

enum { QUESTIONS_PER_LOSS = 8 };

static unsigned field(uint64_t word, int at, int end) {
    return (unsigned)(word >> at) & ((1U << (end - at)) - 1);
}

/* The check covers the other fields, so a damaged word reads as a miss. */
static uint64_t seal(const core_model_annex *annex, uint64_t key, uint64_t fields) {
    return fields | (key >> CHECK_AT ^ fields ^ fields >> CHECK_BITS ^ annex->salt) << CHECK_AT;
}

void core_model_annex_forget(core_model_annex *annex) {
    annex->salt++;
    annex->questions = 0;
}

void core_model_annex_store(core_model_annex *annex, const core_entry *entry,
                            core_model_hint hint) {
    uint64_t fields =
        (uint64_t)(uint16_t)entry->score << SCORE_AT | (uint64_t)entry->depth << DEPTH_AT |
        (uint64_t)entry->generation << SERIAL_AT | (uint64_t)entry->is_lower_bound << LOWER_AT |
        (uint64_t)hint.type << TYPE_AT | (uint64_t)hint.to << TO_AT;
    annex->words[entry->key % COUNT_OF(annex->words)] = seal(annex, entry->key, fields);
}

void core_model_annex_fetch(core_model_annex *annex, uint64_t key, core_model_hash *hash) {
    uint64_t word = annex->words[key % COUNT_OF(annex->words)];
    if (++annex->questions % QUESTIONS_PER_LOSS == 0 ||
        word != seal(annex, key, word % (UINT64_C(1) << CHECK_AT)))
        return;
    const core_entry entry = {.key = key,
                              .score = (int16_t)field(word, SCORE_AT, CHECK_AT),
                              .depth = (uint8_t)field(word, DEPTH_AT, SCORE_AT),
                              .generation = (uint8_t)field(word, SERIAL_AT, DEPTH_AT),
                              .is_lower_bound = field(word, LOWER_AT, SERIAL_AT)};
    core_model_store(hash, CORE_MODEL_NO_CORNER, &entry,
                     (core_model_hint){(uint8_t)field(word, TO_AT, TYPE_AT),
                                       (uint8_t)field(word, TYPE_AT, LOWER_AT)});
}

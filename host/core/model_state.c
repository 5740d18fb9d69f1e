/* What a modelled core keeps between jobs, and what the host can change of that. */
#include <string.h>

#include "core/model.h"

void core_model_load(core_model *core, const core_weights *weights, const core_margins *margins) {
    core_model_tables *tables = &core->tables;
    for (int table = 0; table < CORE_TABLES; table++)
        for (int address = 0; address < CORE_TABLE_ENTRIES; address++)
            tables->tables[table][address] = core_table_entry(weights, table, address);
    memcpy(tables->scale, weights->scale, sizeof tables->scale);
    for (int bucket = 0; bucket < CORE_BUCKETS; bucket++)
        core_network_spread(weights, bucket, &tables->outputs[bucket]);
    for (int input = 0; input < CORE_INPUTS; input++) {
        int turned = core_input_turned(input);
        int sign = input < turned ? 1 : -1;
        core_weight entry = tables->tables[CORE_TABLE_PIECES][min_int(input, turned)];
        core_model_sums *piece = &tables->pieces[input];
        piece->mg = sign * entry.mg;
        piece->eg = sign * entry.eg;
        for (int i = 0; i < CORE_NEURONS; i++) {
            int vector = i / CORE_NEURON_LANES, lane = i % CORE_NEURON_LANES;
            piece->neurons[OWN][vector][lane] = (uint8_t)weights->neurons[input][i];
            piece->neurons[ENEMY][vector][lane] = (uint8_t)weights->neurons[turned][i];
        }
    }
    core_margins_tabulate(margins, &core->margins);
    memset(core->known_evals, 0, sizeof core->known_evals);
    core_model_forget(core);
}

void core_model_forget(core_model *core) {
    memset(&core->hash, 0, sizeof core->hash);
    memset(&core->crews, 0, sizeof core->crews);
    if (core->annex)
        core_model_annex_forget(core->annex);
    memset(core->residuals, 0, sizeof core->residuals);
    for (core_model_slot *slot = core->slots; slot < core->slots + CORE_SLOTS; slot++) {
        slot->core = core;
        slot->serial = 0;
        memset(slot->turns_spent, 0, sizeof slot->turns_spent);
        memset(slot->history, 0, sizeof slot->history);
        for (int color = WHITE; color < COLORS; color++)
            memset(slot->history[color].counters, CORE_HISTORY_START,
                   sizeof slot->history[color].counters);
        for (int ply = 0; ply < CORE_MODEL_PLIES; ply++)
            slot->killers[ply].type = NO_TYPE;
    }
}

void core_model_take_entry(core_model *core, const core_entry *entry) {
    core_model_hint hint = {(uint8_t)square_relative(entry->side, move_to(entry->move)),
                            entry->mover};
    core_model_store(&core->hash, CORE_MODEL_NO_CORNER, entry, hint);
}

void core_model_take_residual(core_model *core, core_residual residual) {
    core->residuals[residual.address] = residual.value;
}

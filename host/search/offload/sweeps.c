#include "search/offload/sweeps.h"

#include <string.h>

#include "search/tree/tree.h"

enum {
    JOBS_PER_TWO_SLOTS = 3, /* more would only grow stale in the queue */
    RIVAL_TARGETS_MAX = 8,  /* where more moves come near, a sweep would spare the host little */
    FUTILE_PLIES = 2,
    /* The lead moves by one of these steps for each job too few or too many, at each look. */
    LEAD_STEPS_PER_PLY = 256,
    LEAD_MIN = 4,
    LEAD_MAX = 16,
    /* A node with less depth has too little to spare to repay a second verdict. */
    RENEWAL_MIN_DEPTH = 5,
};

void sweeps_begin(sweep_set *set, job_plan *plan) {
    set->plan = plan;
    set->place_count =
        min_int(accel_slots(plan->ledger->cores) * JOBS_PER_TWO_SLOTS / 2, SWEEP_JOBS_MAX);
    set->report_plies = plan->tree->numbers.report_plies;
}

void sweeps_forget(sweep_set *set) {
    memset(set->records, 0, sizeof set->records);
    set->lead_steps = 0;
}

static sweep_record *record_for(sweep_set *set, uint64_t key) {
    return &set->records[key % SWEEP_RECORDS];
}

/* Alpha drifts from one iteration to the next, so a bound may be a little above it. */
static bool holds(const search_numbers *tuned, const sweep_record *known, int alpha, int depth) {
    return known->depth >= depth && known->bound <= alpha + tuned->sweep_slack;
}

verdict sweeps_look_up(sweep_set *set, const node *here) {
    const search_numbers *tuned = &set->plan->tree->numbers;
    const sweep_record *known = record_for(set, here->pos->key);
    verdict found = {0};
    set->plan->ledger->chores += CHORE_LOOK_UP;
    if (known->key != here->pos->key)
        return found;
    if (holds(tuned, known, here->alpha, here->depth)) {
        found.targets = known->targets;
        found.bound = min_int(known->bound, here->alpha);
    }
    if (known->rival_bound > here->alpha - tuned->rival_window)
        memcpy(found.rivals, known->rivals, sizeof found.rivals);
    return found;
}

/* -1 if there is none, or if the position has a sweep under way. */
static int free_place(const sweep_set *set, uint64_t key) {
    int found = -1;
    for (int place = set->place_count; place-- > 0;) {
        if (set->states[place] == SWEEP_FREE)
            found = place;
        else if (set->keys[place] == key)
            return -1;
    }
    return found;
}

/* The host searches these in any case, and the cores would only find that they come near. */
static bitboard eldest_targets(const node *here) {
    chess_move eldest = here->excluded ? here->excluded : here->tried[0];
    return bb_square(move_to(eldest)) | (here->best_move ? bb_square(move_to(here->best_move)) : 0);
}

static int lead_of(const sweep_set *set) {
    return (set->plan->tree->numbers.sweep_lead * LEAD_STEPS_PER_PLY + set->lead_steps) /
           LEAD_STEPS_PER_PLY;
}

void sweeps_order(sweep_set *set, worker *self, const node *here) {
    const search_numbers *tuned = numbers(self);
    const position *pos = here->pos;
    sweep_record *known = record_for(set, pos->key);
    bool reoutlook = here->depth >= RENEWAL_MIN_DEPTH && known->key == pos->key && known->depth > 0;
    if (!(reoutlook || here->late_nodes >= (uint64_t)tuned->sweep_least_nodes) ||
        here->tried_count == 0 || abs(here->alpha) > JOB_PLAN_SCORE_MAX ||
        !job_plan_allows(set->plan, pos))
        return;
    if (known->key != pos->key)
        *known = (sweep_record){.key = pos->key};
    /* An extension could make a job that outlasts the search. */
    int depth =
        min_int(min_int(here->depth, self->root_depth - 1) + lead_of(set), JOB_PLAN_DEPTH_MAX);
    if (holds(tuned, known, here->alpha, max_int(depth - 1, 1)) || depth <= known->futile_depth ||
        bb_count(known->rival_targets) >= RIVAL_TARGETS_MAX)
        return;
    int place = free_place(set, pos->key);
    if (place < 0)
        return;

    accel_job *job = &set->jobs[place];
    job_plan_describe(set->plan, pos, depth, job);
    job_take_history(job, self, here->ply);
    job->tag = (uint16_t)place;
    job->beta = here->alpha + 1 - tuned->sweep_margin;
    job->skipped = known->rival_targets | eldest_targets(here);
    job->node_budget = (uint32_t)tuned->sweep_node_budget;
    job->report_depth = set->report_plies > 0 ? max_int(depth - set->report_plies, 1) : 0;
    set->states[place] = SWEEP_ORDERED;
    set->keys[place] = pos->key;
}

/* The host decides how many jobs there are, so only their depth can keep the slots busy. */
static void adjust_lead(sweep_set *set) {
    const search_numbers *tuned = &set->plan->tree->numbers;
    int missing = accel_slots(set->plan->ledger->cores) * tuned->sweep_jobs_percent / 100;
    for (int place = 0; place < set->place_count; place++)
        missing -= set->states[place] != SWEEP_FREE;
    set->lead_steps =
        clamp_int(set->lead_steps + missing, (LEAD_MIN - tuned->sweep_lead) * LEAD_STEPS_PER_PLY,
                  (LEAD_MAX - tuned->sweep_lead) * LEAD_STEPS_PER_PLY);
}

void sweeps_fill(sweep_set *set, int most) {
    adjust_lead(set);
    for (int place = 0; place < set->place_count && most > 0; place++) {
        if (set->states[place] != SWEEP_ORDERED)
            continue;
        if (!job_submit(set->plan->ledger, &set->jobs[place]))
            return;
        set->states[place] = SWEEP_OUT;
        most--;
    }
}

/* A rival ends its job, so the other moves wait for the node's next sweep. */
static void note_rival(sweep_record *known, const accel_result *result) {
    memmove(known->rivals + 1, known->rivals, sizeof known->rivals - sizeof known->rivals[0]);
    known->rivals[0] = result->move;
    known->rival_bound = (int16_t)result->score;
    known->rival_targets |= bb_square(move_to(result->move));
    known->targets &= ~known->rival_targets;
}

void sweeps_take_result(sweep_set *set, const accel_result *result) {
    const accel_job *job = &set->jobs[result->tag];
    sweep_record *known = record_for(set, job->pos.key);
    bool is_wanted = set->states[result->tag] == SWEEP_OUT && known->key == job->pos.key;
    set->states[result->tag] = SWEEP_FREE;
    if (!is_wanted)
        return;
    if (result->outcome != ACCEL_DONE) {
        known->futile_depth = (uint8_t)(job->depth + FUTILE_PLIES);
    } else if (result->score < job->beta) {
        known->targets = ~job->skipped;
        known->bound = (int16_t)max_int(result->score, -SCORE_EVAL_MAX);
        known->depth = (uint8_t)job->depth;
    } else if (result->move) {
        note_rival(known, result);
    }
}

void sweeps_cancel(sweep_set *set) {
    for (int place = 0; place < set->place_count; place++) {
        if (set->states[place] == SWEEP_OUT) {
            job_cancel(set->plan->ledger, place);
            set->states[place] = SWEEP_CANCELLED;
        } else if (set->states[place] == SWEEP_ORDERED) {
            set->states[place] = SWEEP_FREE;
        }
    }
}

void sweeps_store(sweep_set *set, const core_entry *entry) {
    search_tree *tree = set->plan->tree;
    int depth = entry->depth - tree->numbers.core_depth_discount;
    hash_entry old;
    hash_table_probe(&tree->table, entry->key, 0, &old);
    set->plan->ledger->chores += CHORE_ENTRY;
    if (depth < max_int(old.depth, 1) || score_is_decisive(entry->score) ||
        (old.bound == BOUND_EXACT && old.depth == depth))
        return;
    score_bound bound = entry->is_lower_bound ? BOUND_LOWER : BOUND_UPPER;
    hash_entry stored = {entry->move, entry->score, old.eval, depth, bound, old.was_pv};
    tree_store(tree, entry->key, 0, &stored, FOUND_HERE);
}

#include "search/offload/sweeps.h"

#include <string.h>

#include "search/tree/tree.h"

enum {
    RIVAL_TARGETS_MAX = 8, /* where more moves come near, a sweep would spare the host little */
    FUTILE_PLIES = 2,
    /* A node with less depth has too little to spare to repay a second verdict. */
    RENEWAL_MIN_DEPTH = 5,
    /* With less, there is hardly a reduction for a follow-up to lift. */
    FOLLOW_UP_MIN_DEPTH = 5,
};

void sweeps_begin(sweep_set *set, job_plan *plan) {
    set->plan = plan;
    set->place_count =
        min_int(accel_slots(plan->ledger->cores) * plan->tree->numbers.sweep_jobs_percent / 100,
                SWEEP_JOBS_MAX);
    set->report_plies = plan->tree->numbers.sweep_report_plies;
}

void sweeps_forget(sweep_set *set) {
    memset(set->records, 0, sizeof set->records);
}

/* NULL if the position has none. */
static sweep_record *find_record(sweep_set *set, uint64_t key) {
    size_t at = key % SWEEP_RECORDS;
    return set->marks[at] == key >> 56 && set->records[at].key == key ? &set->records[at] : NULL;
}

static sweep_record *add_record(sweep_set *set, uint64_t key) {
    size_t at = key % SWEEP_RECORDS;
    set->marks[at] = (uint8_t)(key >> 56);
    set->records[at] = (sweep_record){.key = key};
    return &set->records[at];
}

/* Alpha drifts from one iteration to the next, so a bound may be a little above it. */
static bool holds(const search_numbers *tuned, const sweep_record *known, int alpha, int depth) {
    return known->depth >= depth && known->bound <= alpha + tuned->sweep_slack;
}

sweep_verdict sweeps_look_up(sweep_set *set, const node *here) {
    const search_numbers *tuned = &set->plan->tree->numbers;
    const sweep_record *known = find_record(set, here->pos->key);
    sweep_verdict found = {0};
    set->plan->ledger->chores += CHORE_LOOK_UP;
    if (!known)
        return found;
    found.wants_renewal = here->depth >= RENEWAL_MIN_DEPTH && known->depth > 0;
    if (holds(tuned, known, here->alpha, here->depth)) {
        found.targets = known->targets;
        found.bound = min_int(known->bound, here->alpha);
    }
    if (known->favourite_bound > here->alpha)
        found.favourite = known->favourite;
    if (known->rival_bound > here->alpha - tuned->sweep_rival_window)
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

void sweeps_order(sweep_set *set, worker *self, const node *here) {
    const search_numbers *tuned = numbers(self);
    const position *pos = here->pos;
    bool is_costly = here->late_nodes >= (uint64_t)tuned->sweep_least_nodes;
    if (!(is_costly | here->swept.wants_renewal) || here->tried_count == 0 ||
        abs(here->alpha) > JOB_PLAN_SCORE_MAX || !job_plan_allows(set->plan, pos))
        return;
    sweep_record *known = find_record(set, pos->key);
    if (!known)
        known = add_record(set, pos->key);
    /* An extension could make a job that outlasts the search. */
    int depth =
        min_int(min_int(here->depth, self->root_depth - 1) + tuned->sweep_lead, JOB_PLAN_DEPTH_MAX);
    if (holds(tuned, known, here->alpha, max_int(depth - 1, 1)) || depth <= known->futile_depth ||
        bb_count(known->rival_targets) >= RIVAL_TARGETS_MAX)
        return;
    int place = free_place(set, pos->key);
    if (place < 0)
        return;

    accel_job *job = &set->jobs[place];
    job_plan_describe_at(set->plan, self, here, depth, job);
    job->tag = (uint16_t)(SWEEP_FIRST_TAG + place);
    job->beta = here->alpha + 1 - tuned->sweep_margin;
    job->skipped = known->rival_targets | eldest_targets(here);
    job->node_budget = (uint32_t)tuned->sweep_node_budget;
    job->report_depth = set->report_plies > 0 ? max_int(depth - set->report_plies, 1) : 0;
    set->states[place] = SWEEP_ORDERED;
    set->keys[place] = pos->key;
    set->is_follow_up[place] = false;
}

void sweeps_fill(sweep_set *set, int most) {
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

/* A sweep shows only that its rival comes near alpha. The same place now asks if it is well above.
 */
static void order_follow_up(sweep_set *set, int place, chess_move rival) {
    const search_numbers *tuned = &set->plan->tree->numbers;
    accel_job *job = &set->jobs[place];
    if (!tuned->sweep_follow_up_margin || job->depth < FOLLOW_UP_MIN_DEPTH + tuned->sweep_lead)
        return;
    job->skipped = ~bb_square(move_to(rival));
    job->beta += tuned->sweep_margin + tuned->sweep_follow_up_margin;
    set->states[place] = SWEEP_ORDERED;
    set->is_follow_up[place] = true;
}

void sweeps_take_result(sweep_set *set, const accel_result *result) {
    int place = result->tag - SWEEP_FIRST_TAG;
    const accel_job *job = &set->jobs[place];
    sweep_record *known = find_record(set, job->pos.key);
    bool is_wanted = set->states[place] == SWEEP_OUT && known;
    set->states[place] = SWEEP_FREE;
    if (!is_wanted)
        return;
    if (set->is_follow_up[place]) {
        if (result->outcome == ACCEL_DONE && result->score >= job->beta) {
            known->favourite = result->move;
            known->favourite_bound = (int16_t)result->score;
        }
    } else if (result->outcome != ACCEL_DONE) {
        known->futile_depth = (uint8_t)(job->depth + FUTILE_PLIES);
    } else if (result->score < job->beta) {
        known->targets = ~job->skipped;
        known->bound = (int16_t)max_int(result->score, -SCORE_EVAL_MAX);
        known->depth = (uint8_t)job->depth;
    } else if (result->move) {
        note_rival(known, result);
        order_follow_up(set, place, result->move);
    }
}

void sweeps_cancel(sweep_set *set) {
    for (int place = 0; place < set->place_count; place++) {
        if (set->states[place] == SWEEP_OUT) {
            job_cancel(set->plan->ledger, SWEEP_FIRST_TAG + place);
            set->states[place] = SWEEP_CANCELLED;
        } else if (set->states[place] == SWEEP_ORDERED) {
            set->states[place] = SWEEP_FREE;
        }
    }
}

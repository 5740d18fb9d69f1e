#include "search/offload/lanes.h"

#include <limits.h>

#include "search/tree/tree.h"

enum {
    NO_TAG = -1,
    /* A node this many plies nearer the root is as urgent as one whose job is a ply less deep. */
    PLIES_PER_DEPTH = 8,
};

static void cancel(lane_set *set, lane *own) {
    if (own->tag == NO_TAG)
        return;
    job_cancel(set->plan->ledger, own->tag);
    set->jobs[own->tag].owner = NULL;
    set->wanted_count--;
    own->tag = NO_TAG;
}

static void cut_line(lane_set *set, int length) {
    for (; set->node_count > length; set->node_count--) {
        line_node *last = &set->nodes[set->node_count - 1];
        for (int i = 0; i < last->lane_count; i++)
            cancel(set, &last->lanes[i]);
    }
}

/* Nodes near the root have the largest subtrees, and get the most lanes. */
static void deal_lanes(lane_set *set, line_node *here, int ply) {
    const search_numbers *tuned = &set->plan->tree->numbers;
    bitboard targets = 0, own = 0;
    int count = movegen_all(&here->pos, here->moves);
    here->move_count = 0;
    for (int i = 0; i < count; i++) {
        if (move_from(here->moves[i]) != move_from(here->eldest) ||
            move_to(here->moves[i]) != move_to(here->eldest)) {
            targets |= bb_square(move_to(here->moves[i]));
            here->moves[here->move_count++] = here->moves[i];
        }
    }
    for (int turn = ply; targets; turn++) {
        bitboard target = bb_square(bb_pop(&targets));
        own |= turn % set->share.count == set->share.index ? target : 0;
    }
    int wanted =
        tuned->root_lanes * accel_slots(set->plan->ledger->cores) / ACCEL_SLOTS * 2 / (2 + ply);
    here->lane_count = min_int(clamp_int(wanted, 1, NODE_LANES_MAX), bb_count(own));
    for (int i = 0; i < here->lane_count; i++)
        here->lanes[i] = (lane){.margin = tuned->lane_margin, .upper = SCORE_NONE, .tag = NO_TAG};
    for (int turn = 0; own; turn++)
        here->lanes[turn % here->lane_count].targets |= bb_square(bb_pop(&own));
    set->plan->ledger->chores += CHORE_LIST;
}

/* A bound above the node's score settles nothing, and nor does a job that the host has overtaken.
 */
static void review_lanes(lane_set *set, line_node *here) {
    for (lane *own = here->lanes; own < here->lanes + here->lane_count; own++) {
        if (own->upper != SCORE_NONE && own->upper > here->score)
            own->depth = 0;
        const lane_job *job = own->tag == NO_TAG ? NULL : &set->jobs[own->tag];
        if (job && (job->beta - 1 > here->score ||
                    job->depth - set->plan->tree->numbers.core_depth_discount < here->depth))
            cancel(set, own);
    }
}

void lanes_follow(lane_set *set, const principal_line *line) {
    int ply = 0;
    if (line && abs(line->score) <= JOB_PLAN_SCORE_MAX) {
        position pos = line->root;
        for (; ply < line->length && line->depths[ply] >= set->plan->tree->job_depth; ply++) {
            line_node *here = &set->nodes[ply];
            if (ply >= set->node_count || here->eldest != line->moves[ply]) {
                cut_line(set, ply);
                set->node_count++;
                here->pos = pos;
                here->eldest = line->moves[ply];
                here->lane_count = 0;
                if (job_plan_allows(set->plan, &pos))
                    deal_lanes(set, here, ply);
            }
            here->score = ply % 2 ? -line->score : line->score;
            here->depth = line->depths[ply];
            set->plan->keys[line->past_count + ply] = pos.key;
            review_lanes(set, here);
            position_advance(&pos, here->eldest);
            set->plan->ledger->chores += CHORE_LIST;
        }
    }
    cut_line(set, ply);
}

static int next_depth(const lane_set *set, const line_node *here, const lane *own) {
    int needed = here->depth + set->plan->tree->numbers.core_depth_discount;
    return max_int(
        min_int(max_int(own->depth + own->step, set->plan->least_job_depth), JOB_PLAN_DEPTH_MAX),
        max_int(needed, own->depth + 1));
}

static bool submit(lane_set *set, line_node *here, lane *own) {
    int tag = 0;
    while (set->jobs[tag].is_out)
        if (++tag == LANE_JOBS_MAX)
            return false;
    accel_job job;
    job_plan_describe(set->plan, &here->pos, (int)(here - set->nodes), next_depth(set, here, own),
                      &job);
    job.tag = (uint16_t)tag;
    job.beta = here->score + 1 - own->margin;
    job.excluded = here->eldest;
    job.skipped = ~own->targets;
    int report_depth = job.depth - set->plan->tree->numbers.report_plies;
    job.report_depth =
        min_int(max_int(report_depth, set->plan->least_report_depth), ACCEL_DEPTH_MAX);
    if (!job_submit(set->plan->ledger, &job))
        return false;
    set->jobs[tag] = (lane_job){true, here, (int)(own - here->lanes), job.depth, job.beta};
    set->wanted_count++;
    own->tag = tag;
    return true;
}

void lanes_fill(lane_set *set, int most) {
    int most_out = accel_slots(set->plan->ledger->cores) *
                   (100 + set->plan->tree->numbers.queued_jobs_percent) / 100;
    while (most-- > 0 && set->wanted_count < most_out) {
        line_node *chosen_node = NULL;
        lane *chosen = NULL;
        int least = INT_MAX;
        for (int ply = 0; ply < set->node_count; ply++) {
            line_node *here = &set->nodes[ply];
            for (lane *own = here->lanes; own < here->lanes + here->lane_count; own++) {
                int depth = own->tag == NO_TAG ? next_depth(set, here, own) : INT_MAX;
                if (depth <= JOB_PLAN_DEPTH_MAX &&
                    (depth - here->depth) * PLIES_PER_DEPTH + ply < least) {
                    least = (depth - here->depth) * PLIES_PER_DEPTH + ply;
                    chosen_node = here;
                    chosen = own;
                }
            }
        }
        if (!chosen || !submit(set, chosen_node, chosen))
            return;
    }
}

static bool is_on_line(const lane_set *set, uint64_t key) {
    for (int ply = 0; ply < set->node_count; ply++)
        if (set->nodes[ply].pos.key == key)
            return true;
    return false;
}

static void store_over(lane_set *set, const core_entry *entry, const hash_entry *old) {
    int depth = entry->depth - set->plan->tree->numbers.core_depth_discount;
    if (depth < max_int(old->depth, 1) || score_is_decisive(entry->score) ||
        (old->bound == BOUND_EXACT && (old->depth == depth || is_on_line(set, entry->key))))
        return;
    hash_entry stored = {entry->move,
                         entry->score,
                         old->eval,
                         depth,
                         entry->is_lower_bound ? BOUND_LOWER : BOUND_UPPER,
                         old->was_pv};
    tree_store(set->plan->tree, entry->key, 0, &stored, FOUND_HERE);
}

void lanes_store(lane_set *set, const core_entry *entry) {
    hash_entry old;
    hash_table_probe(&set->plan->tree->table, entry->key, 0, &old);
    store_over(set, entry, &old);
    set->plan->ledger->chores += CHORE_ENTRY;
}

/* The core pruned or reduced some of these moves, so their own entries would not settle them. */
static void settle_brothers(lane_set *set, const line_node *here, const lane *own) {
    for (const chess_move *move = here->moves; move < here->moves + here->move_count; move++) {
        if (!bb_has(own->targets, move_to(*move)))
            continue;
        position next;
        hash_entry old;
        position_play(&here->pos, *move, &next);
        hash_table_probe(&set->plan->tree->table, next.key, 0, &old);
        bool says_more = old.bound == BOUND_LOWER && old.score > -own->upper &&
                         old.depth >= own->depth - set->plan->tree->numbers.report_plies;
        const core_entry verdict = {next.key,
                                    .score = (int16_t)(says_more ? old.score : -own->upper),
                                    .depth = (uint8_t)(own->depth - 1), .is_lower_bound = true};
        store_over(set, &verdict, &old);
        set->plan->ledger->chores += CHORE_VERDICT;
    }
}

/* A move that is nearly as good as the eldest gets a lane of its own, against the score itself.
 * The others were not all searched, and are again. */
static void part_from_rival(line_node *here, lane *own, const lane_job *job,
                            const accel_result *result) {
    bitboard target = bb_square(move_to(result->move));
    if (own->targets != target) {
        own->targets &= ~target;
        if (here->lane_count == NODE_LANES_MAX)
            return;
        lane *parted = &here->lanes[here->lane_count++];
        *parted = *own;
        parted->targets = target;
        own = parted;
    }
    own->upper = SCORE_NONE;
    if (own->margin > 0 && result->score <= here->score)
        own->margin = 0;
    else
        own->depth = job->depth;
}

void lanes_take_result(lane_set *set, const accel_result *result) {
    lane_job *job = &set->jobs[result->tag];
    line_node *here = job->owner;
    job->is_out = false;
    if (!here)
        return;
    lane *own = &here->lanes[job->lane_number];
    own->tag = NO_TAG;
    set->wanted_count--;
    /* A lane whose jobs are small would cost the host more than it gives. */
    set->usual_cycles += result->cycles / 16 - set->usual_cycles / 16;
    own->step = 1 + (result->cycles < set->usual_cycles / 4);
    if (result->outcome == ACCEL_DONE && result->score < job->beta) {
        own->depth = job->depth;
        own->upper = result->score;
        settle_brothers(set, here, own);
    } else if (result->outcome == ACCEL_DONE && bb_has(own->targets, move_to(result->move))) {
        part_from_rival(here, own, job, result);
    } else {
        own->depth = job->depth; /* so that a board that fails every job is not asked for ever */
    }
}

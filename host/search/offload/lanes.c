#include "search/offload/lanes.h"

#include <limits.h>
#include <string.h>

#include "search/tree/tree.h"

enum {
    /* A job this many plies down the line is as urgent as one at the root that is a ply deeper. */
    PLIES_PER_DEPTH = 8,
    /* A rival that was shown to reach only this much less than the node's score is asked again. */
    RIVAL_SLACK_CP = 5,
    /* Below these many turns a job costs the host more than it gives, and the next skips a ply. */
    SMALL_JOB_TURNS = 8000,
    TINY_JOB_TURNS = 2000,
};

static const search_numbers *numbers_of(const lane_set *set) {
    return &set->plan->tree->numbers;
}

void lanes_forget(lane_set *set) {
    set->watched.count = set->line_length = 0;
}

void lanes_begin(lane_set *set, core_share share) {
    if (share.index != set->share.index || share.count != set->share.count)
        lanes_forget(set);
    set->share = share;
    set->line_length = 0;
}

static void cancel(lane_set *set, lane *own) {
    if (own->tag == LANE_IDLE)
        return;
    job_cancel(set->plan->ledger, own->tag);
    set->jobs[own->tag].owner = NULL;
    set->wanted_count--;
    own->tag = LANE_IDLE;
}

/* Nodes near the root have the largest subtrees, and get the most lanes. */
static watched_node *watch(lane_set *set, const position *pos, int ply) {
    watched_node *here = watch_list_add(&set->watched, pos);
    int at_root = numbers_of(set)->root_lanes * accel_slots(set->plan->ledger->cores) / ACCEL_SLOTS;
    watched_node_deal(here, set->share, at_root * 2 / (2 + ply), numbers_of(set)->lane_margin);
    set->plan->ledger->chores += CHORE_LIST;
    return here;
}

/* No job has searched the move that was eldest, and it is a rival for certain. */
static void change_eldest(lane_set *set, watched_node *here, chess_move eldest) {
    lane *deposed = here->eldest ? watched_node_part(here, move_to(here->eldest)) : NULL;
    if (deposed) {
        cancel(set, deposed);
        deposed->depth = deposed->margin = 0;
    }
    lane *promoted = watched_node_lane(here, move_to(eldest));
    if (promoted)
        cancel(set, promoted);
    here->eldest = eldest;
}

/* A bound on the far side of the node's score says nothing, and nor does a job that the host has
 * overtaken. */
static void review_lanes(lane_set *set, watched_node *here) {
    for (lane *own = here->lanes; own < here->lanes + here->lane_count; own++) {
        if (own->is_reached ? own->bound < here->score - RIVAL_SLACK_CP : own->bound > here->score)
            own->depth = 0;
        const lane_job *job = own->tag == LANE_IDLE ? NULL : &set->jobs[own->tag];
        if (job && (job->beta - 1 > here->score ||
                    job->depth - numbers_of(set)->core_depth_discount < here->depth))
            cancel(set, own);
    }
}

/* False if the line has been here before. */
static bool extend_line(lane_set *set, const principal_line *line, const position *pos) {
    int ply = set->line_length;
    watched_node *here = watch_list_find(&set->watched, pos->key);
    if (!here)
        here = watch(set, pos, ply);
    if (here->seen == set->watched.line_number)
        return false;
    set->line[set->line_length++] = here;
    here->seen = set->watched.line_number;
    here->pos = *pos; /* its count of reversible plies may differ */
    here->ply = ply;
    here->score = ply % 2 ? -line->score : line->score;
    here->depth = line->depths[ply];
    if (here->eldest != line->moves[ply])
        change_eldest(set, here, line->moves[ply]);
    here->wanted = job_plan_allows(set->plan, pos) ? watched_node_brothers(here, here->eldest) : 0;
    set->plan->keys[line->past_count + ply] = pos->key;
    review_lanes(set, here);
    set->plan->ledger->chores += CHORE_LIST;
    return true;
}

void lanes_follow(lane_set *set, const principal_line *line) {
    watched_node *last[LINE_PLIES_MAX];
    int last_length = set->line_length;
    memcpy((void *)last, (const void *)set->line, sizeof last);
    set->line_length = 0;
    set->watched.line_number++;
    if (line && abs(line->score) <= JOB_PLAN_SCORE_MAX) {
        position pos = line->root;
        for (int ply = 0; ply < line->length && line->depths[ply] >= set->plan->tree->job_depth &&
                          extend_line(set, line, &pos);
             ply++)
            position_advance(&pos, line->moves[ply]);
    }
    for (int ply = 0; ply < last_length; ply++)
        if (last[ply]->seen != set->watched.line_number)
            for (int i = 0; i < last[ply]->lane_count; i++)
                cancel(set, &last[ply]->lanes[i]);
}

static int needed_depth(const lane_set *set, const watched_node *here) {
    return here->depth + numbers_of(set)->core_depth_discount;
}

static int next_depth(const lane_set *set, const watched_node *here, const lane *own) {
    return max_int(
        min_int(max_int(own->depth + own->step, set->plan->least_job_depth), JOB_PLAN_DEPTH_MAX),
        max_int(needed_depth(set, here), own->depth + 1));
}

static bool submit(lane_set *set, watched_node *here, lane *own) {
    int tag = 0;
    while (set->jobs[tag].is_out)
        if (++tag == LANE_JOBS_MAX)
            return false;
    accel_job job;
    job_plan_describe(set->plan, &here->pos, here->ply, next_depth(set, here, own), &job);
    job.tag = (uint16_t)tag;
    job.beta = here->score + 1 - own->margin;
    job.excluded = here->eldest;
    job.skipped = ~(own->targets & here->wanted);
    /* The host goes far only into a rival's subtree, so no other's entries repay their cost. */
    if (bb_count(own->targets) == 1)
        job.report_depth = min_int(
            max_int(job.depth - numbers_of(set)->report_plies, set->plan->least_report_depth),
            ACCEL_DEPTH_MAX);
    if (!job_submit(set->plan->ledger, &job))
        return false;
    set->jobs[tag] = (lane_job){
        true, here, (int)(own - here->lanes), job.depth, job.beta, ~job.skipped, job.excluded};
    set->wanted_count++;
    own->tag = tag;
    return true;
}

/* The least goes first. It is at least the node's ply, and INT_MAX for a lane that wants no job. */
static int delay_of(const lane_set *set, const watched_node *here, const lane *own) {
    int depth = next_depth(set, here, own), needed = needed_depth(set, here);
    if (own->tag != LANE_IDLE || !(own->targets & here->wanted) || depth > JOB_PLAN_DEPTH_MAX)
        return INT_MAX;
    return (own->depth < needed ? 0 : depth - needed) * PLIES_PER_DEPTH + here->ply;
}

void lanes_fill(lane_set *set, int most) {
    int slots = accel_slots(set->plan->ledger->cores);
    int most_out = max_int(slots * numbers_of(set)->lane_jobs_percent / 100, 1);
    while (most-- > 0 && set->wanted_count < most_out) {
        watched_node *chosen_node = NULL;
        lane *chosen = NULL;
        int least = INT_MAX;
        for (int ply = 0; ply < min_int(set->line_length, least); ply++) {
            watched_node *here = set->line[ply];
            for (lane *own = here->lanes; own < here->lanes + here->lane_count; own++) {
                int delay = delay_of(set, here, own);
                if (delay < least) {
                    least = delay;
                    chosen_node = here;
                    chosen = own;
                }
            }
        }
        if (!chosen || !submit(set, chosen_node, chosen))
            return;
    }
}

core_vote lanes_vote(const lane_set *set, chess_move best, int score) {
    if (set->line_length == 0 || set->line[0]->eldest != best || !set->line[0]->wanted)
        return (core_vote){0};
    core_vote vote = {best, .is_sure = true};
    int highest = score;
    for (bitboard left = set->line[0]->wanted; left;) {
        int target = bb_pop(&left);
        verdict found = set->line[0]->verdicts.by_target[target];
        bool has_rival = found.rival && found.rival != best;
        /* The best move's own target never has an upper bound. */
        vote.is_sure &=
            target == move_to(best)
                ? !has_rival
                : found.depth > 0 && found.bound <= score - numbers_of(set)->lane_margin;
        if (has_rival && found.bound > highest) {
            highest = found.bound;
            vote.move = found.rival;
        }
    }
    return vote;
}

static bool is_on_line(const lane_set *set, uint64_t key) {
    for (int ply = 0; ply < set->line_length; ply++)
        if (set->line[ply]->pos.key == key)
            return true;
    return false;
}

/* The entry as the host would hold it. False if the host knows more. */
static bool discount(const lane_set *set, const core_entry *entry, const hash_entry *old,
                     hash_entry *found) {
    int depth = entry->depth - numbers_of(set)->core_depth_discount;
    *found = (hash_entry){entry->move,
                          entry->score,
                          old->eval,
                          depth,
                          entry->is_lower_bound ? BOUND_LOWER : BOUND_UPPER,
                          old->was_pv};
    return depth >= max_int(old->depth, 1) && !score_is_decisive(entry->score) &&
           !(old->bound == BOUND_EXACT && (old->depth == depth || is_on_line(set, entry->key)));
}

static bool contradicts(const hash_entry *found, const hash_entry *old) {
    return found->bound == BOUND_LOWER ? (old->bound & BOUND_UPPER) && found->score > old->score
                                       : (old->bound & BOUND_LOWER) && found->score < old->score;
}

void lanes_store(lane_set *set, const core_entry *entry) {
    set->plan->ledger->chores += CHORE_ENTRY;
    hash_entry old, found;
    hash_table_probe(&set->plan->tree->table, entry->key, 0, &old);
    if (!discount(set, entry, &old, &found))
        return;
    /* A core judges roughly, so where both bounds may be right the stored one stays. */
    if (old.bound != BOUND_NONE && old.depth >= 1 && !contradicts(&found, &old)) {
        if (!entry->move || (old.move && (old.bound & BOUND_LOWER)))
            return;
        found = old;
        found.move = entry->move;
    }
    tree_store(set->plan->tree, entry->key, 0, &found, FOUND_HERE);
}

/* Other ranks cannot see this one's verdicts, and get them as an entry for each move. */
static void publish(lane_set *set, const watched_node *here, const lane *own, bitboard targets) {
    for (const chess_move *move = here->moves; move < here->moves + here->move_count; move++) {
        if (!bb_has(targets, move_to(*move)))
            continue;
        position next;
        hash_entry old, found;
        position_play(&here->pos, *move, &next);
        hash_table_probe(&set->plan->tree->table, next.key, 0, &old);
        bool says_more = old.bound == BOUND_LOWER && old.score > -own->bound &&
                         old.depth >= own->depth - numbers_of(set)->report_plies;
        const core_entry entry = {next.key, .score = (int16_t)(says_more ? old.score : -own->bound),
                                  .depth = (uint8_t)(own->depth - 1), .is_lower_bound = true};
        if (discount(set, &entry, &old, &found))
            tree_store(set->plan->tree, next.key, 0, &found, FOUND_HERE);
        set->plan->ledger->chores += CHORE_VERDICT;
    }
}

/* A verdict is on all the moves to a target, so there is none where one was left out. */
static void settle(lane_set *set, watched_node *here, lane *own, const lane_job *job, int score) {
    own->depth = job->depth;
    own->bound = score;
    own->is_reached = false;
    bitboard targets = job->targets & ~bb_square(move_to(job->excluded));
    int depth = max_int(job->depth - numbers_of(set)->core_depth_discount, 0);
    for (bitboard left = targets; left;)
        here->verdicts.by_target[bb_pop(&left)] =
            (verdict){(int16_t)score, (int16_t)depth, MOVE_NONE};
    if (set->plan->tree->splitting != SPLIT_NEVER)
        publish(set, here, own, targets);
}

/* A move that is nearly as good as the eldest gets a lane of its own, against the score itself.
 * The others were not all searched, and are again. */
static bool part_from_rival(watched_node *here, const lane_job *job, const accel_result *result) {
    int target = move_to(result->move);
    if (!bb_has(job->targets, target))
        return false;
    here->verdicts.by_target[target] = (verdict){(int16_t)result->score, 0, result->move};
    lane *rival = watched_node_part(here, target);
    if (!rival)
        return false;
    rival->bound = result->score;
    rival->is_reached = true;
    if (rival->margin > 0 && result->score <= here->score)
        rival->margin = 0;
    else
        rival->depth = job->depth;
    return true;
}

void lanes_take_result(lane_set *set, const accel_result *result) {
    lane_job *job = &set->jobs[result->tag];
    watched_node *here = job->owner;
    job->is_out = false;
    if (!here)
        return;
    lane *own = &here->lanes[job->lane_number];
    own->tag = LANE_IDLE;
    set->wanted_count--;
    own->step = 1 + (result->cycles < SMALL_JOB_TURNS) + (result->cycles < TINY_JOB_TURNS);
    if (result->outcome == ACCEL_DONE && result->score < job->beta)
        settle(set, here, own, job, max_int(result->score, -SCORE_EVAL_MAX));
    else if (result->outcome != ACCEL_DONE || !part_from_rival(here, job, result))
        own->depth = job->depth; /* so that a board that fails every job is not asked for ever */
}

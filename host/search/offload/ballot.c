#include "search/offload/ballot.h"

#include <limits.h>
#include <stddef.h>

#include "search/tree/tree.h"

enum {
    /* A move that has reached no bound for so many plies has only been shown to be no better. */
    STALE_PLIES = 6,
    STALE_DEFICIT_CP = 12,    /* it is taken to lie this far under its value, or the best */
    UNPROBED_DEFICIT_CP = 37, /* and one that has had no probe, this far under the best */
    /* The host's move is worth tracking far below the leader, as its deficit decides the vote. */
    HOST_MOVE_WINDOW_CP = 150,
    /* No probe goes further beyond the leader's, where it would only hold a crew. */
    PLIES_AHEAD_MAX = 3,
    PLIES_BEHIND_MAX = 4, /* and none lags further behind its own move's deepest */
    /* A probe is as urgent as one that is a ply deeper and this much nearer the leader. */
    CP_PER_PLY = 10,
    OUTSIDER_DELAY = 3 * CP_PER_PLY,
    /* Below these many turns a job is mostly a wait for the link, and the next skips a ply each. */
    SMALL_JOB_TURNS = 30000,
    TINY_JOB_TURNS = 2000,
    /* A move that is best at less depth than the others has often just not been refuted yet. */
    LAG_CP_PER_PLY = 3,
};

static const double DEVIATIONS[PROBES] = {0.6, -0.6, -4};

/* A job stops at its bound, so a mate looks like any small gain until a probe reaches that far. */
static const double REACH_BY_MISSES[] = {1, 3, 7, 15};

static const search_numbers *numbers_of(const ballot *self) {
    return &self->plan->tree->numbers;
}

static int clamp_score(int score) {
    return clamp_int(score, -JOB_PLAN_SCORE_MAX, JOB_PLAN_SCORE_MAX);
}

static int value_of(const candidate *own) {
    return clamp_score((int)own->value.mean);
}

static bool is_draw(const job_plan *plan, const position *pos) {
    bool repeats = false;
    for (int i = 0; i < plan->past_count; i++)
        repeats |= plan->keys[i] == pos->key;
    return repeats || tree_is_drawn_as_it_stands(pos);
}

/* The place of the move's own candidate, or else of its group. */
static int place_of(const ballot *self, chess_move move) {
    int place = 0;
    while (self->candidates[place].move != move &&
           !bb_has(self->candidates[place].targets, move_to(move)))
        place++;
    assert(place < self->count);
    return place;
}

static candidate *add_candidate(ballot *self, int score, int depth) {
    candidate *own = &self->candidates[self->count++];
    *own = (candidate){.value = belief_about(score)};
    for (probe_kind kind = 0; kind < PROBES; kind++)
        own->probes[kind].depth = max_int(depth, numbers_of(self)->ballot_first_depth);
    return own;
}

static void open_ballot(ballot *self, const principal_line *line) {
    self->root = line->root;
    self->move_count = movegen_all(&line->root, self->moves);
    bitboard targets = 0;
    for (int i = 0; i < self->move_count; i++)
        targets |= bb_square(move_to(self->moves[i]));
    while (self->count < BALLOT_GROUPS)
        add_candidate(self, clamp_score(line->score), numbers_of(self)->ballot_first_depth + 1);
    for (int turn = 0; targets; turn++)
        self->candidates[turn % BALLOT_GROUPS].targets |= bb_square(bb_pop(&targets));
    self->plan->ledger->chores += CHORE_LIST;
}

static int tag_of(const ballot *self, const candidate *own, probe_kind kind) {
    return BALLOT_FIRST_TAG + (int)(own - self->candidates) * PROBES + (int)kind;
}

static void shut(ballot *self) {
    for (candidate *own = self->candidates; own < self->candidates + self->count; own++)
        for (probe_kind kind = 0; kind < PROBES; kind++)
            if (own->probes[kind].is_out)
                job_cancel(self->plan->ledger, tag_of(self, own, kind));
    self->count = 0;
}

static int top_depth(const ballot *self) {
    int depth = 0;
    for (int i = 0; i < self->count; i++)
        depth = max_int(depth, self->candidates[i].reached_depth);
    return depth;
}

static int bracket_depth(const candidate *own) {
    return min_int(own->probes[PROBE_CEILING].depth, own->probes[PROBE_FLOOR].depth);
}

/* Where the search stands. */
typedef struct {
    const candidate *leader;
    int best_score;
    int depth;     /* of the leader's probes */
    int top_depth; /* at which any move has reached a bound */
} standing;

static bool is_fresh(const standing *now, const candidate *own) {
    return own->reached_depth >= max_int(now->top_depth - STALE_PLIES, 1);
}

static standing find_standing(const ballot *self) {
    standing now = {NULL, -JOB_PLAN_SCORE_MAX, JOB_PLAN_DEPTH_MAX, top_depth(self)};
    for (const candidate *own = self->candidates; own < self->candidates + self->count; own++) {
        if (!is_fresh(&now, own) && own->move != self->host_move && !own->is_draw)
            continue;
        now.best_score = max_int(now.best_score, value_of(own));
        if (!own->is_draw && (!now.leader || value_of(own) > value_of(now.leader)))
            now.leader = own;
    }
    if (now.leader)
        now.depth = bracket_depth(now.leader);
    return now;
}

/* A job can only leave out whole targets, so all the moves to this one's leave their group. */
static void nominate(ballot *self, const standing *now, chess_move move, int score) {
    candidate *group = &self->candidates[place_of(self, move)];
    if (group->move)
        return;
    group->targets ^= bb_square(move_to(move));
    /* A group runs ahead, and a probe that deep would keep the vote waiting. */
    int depth = min_int(group->probes[PROBE_CEILING].depth, now->depth - 1) - 1;
    for (const chess_move *one = self->moves; one < self->moves + self->move_count; one++) {
        if (move_to(*one) != move_to(move))
            continue;
        position next;
        position_play(&self->root, *one, &next);
        bool draws = is_draw(self->plan, &next);
        int guess = *one == move ? score : score - numbers_of(self)->ballot_window;
        candidate *own = add_candidate(self, draws ? SCORE_DRAW : guess, depth);
        own->move = *one;
        own->is_draw = draws;
        self->plan->ledger->chores += CHORE_VERDICT;
    }
}

/* A move with only upper bounds, as in a group, is seldom close to them. */
static int worth_of(const standing *now, const candidate *own) {
    if (own->is_draw || !now->leader || now->top_depth == 0)
        return value_of(own);
    if (is_fresh(now, own))
        return value_of(own) - LAG_CP_PER_PLY * max_int(now->top_depth - own->reached_depth - 2, 0);
    if (own->move && own->value.depth)
        return min_int(value_of(own), now->best_score) - STALE_DEFICIT_CP;
    return now->best_score - UNPROBED_DEFICIT_CP;
}

void ballot_follow(ballot *self, const principal_line *line) {
    if (!line)
        shut(self);
    if (!line || line->length == 0)
        return;
    if (self->count == 0 && self->jobs_out == 0 && job_plan_allows(self->plan, &line->root))
        open_ballot(self, line);
    if (self->count > 0) {
        standing now = find_standing(self);
        const candidate *own = &self->candidates[place_of(self, line->moves[0])];
        nominate(self, &now, line->moves[0], worth_of(&now, own));
    }
    self->host_move = line->moves[0];
}

typedef struct {
    int delay; /* the least goes first; INT_MAX for a probe that is not wanted */
    int depth, beta;
} probe_plan;

static probe_plan plan_probe(const ballot *self, const standing *now, const candidate *own,
                             probe_kind kind) {
    int window = numbers_of(self)->ballot_window;
    int deficit = now->best_score - value_of(own);
    bool is_hosts = own->move == self->host_move && deficit <= HOST_MOVE_WINDOW_CP;
    bool contends = is_hosts || own == now->leader || (is_fresh(now, own) && deficit <= window);
    probe_kind kinds = !contends                        ? PROBE_FLOOR
                       : is_hosts || own == now->leader ? PROBES
                                                        : PROBE_SAFETY;
    probe_plan next = {INT_MAX, own->probes[kind].depth, now->best_score - window / 2};
    if (kind >= kinds || own->probes[kind].is_out || own->is_draw || !(own->move || own->targets))
        return next;
    if (contends) {
        next.depth = max_int(next.depth, own->value.depth - PLIES_BEHIND_MAX);
        next.beta = clamp_score(belief_score(
            &own->value, DEVIATIONS[kind] * REACH_BY_MISSES[own->probes[kind].misses]));
    } else if (deficit <= 0) {
        /* The leader has fallen below what was shown of this one, so that is asked again. */
        next.depth = min_int(next.depth, now->depth + !own->move);
    }
    /* A core reduces the moves of a group, which therefore needs more depth. */
    int handicap = !own->move ? -CP_PER_PLY : !contends ? OUTSIDER_DELAY : is_hosts ? 0 : deficit;
    int delay = (next.depth - now->depth) * CP_PER_PLY + handicap;
    if (next.depth <= JOB_PLAN_DEPTH_MAX && delay <= PLIES_AHEAD_MAX * CP_PER_PLY)
        next.delay = delay;
    return next;
}

static bool submit(ballot *self, candidate *own, probe_kind kind, probe_plan next) {
    accel_job job;
    if (own->move) {
        position after;
        position_play(&self->root, own->move, &after);
        job_plan_describe(self->plan, &after, 1, next.depth - 1, &job);
        job.beta = 1 - next.beta;
        job.first_move = own->reply;
    } else {
        job_plan_describe(self->plan, &self->root, 0, next.depth, &job);
        job.beta = next.beta;
        job.skipped = ~own->targets;
    }
    job.tag = (uint16_t)tag_of(self, own, kind);
    if (!job_submit(self->plan->ledger, &job))
        return false;
    own->probes[kind] = (probe){true, next.depth, next.beta, own->probes[kind].misses};
    self->jobs_out++;
    return true;
}

void ballot_fill(ballot *self, int most) {
    int most_out = accel_slots(self->plan->ledger->cores);
    standing now = find_standing(self);
    while (most-- > 0 && self->jobs_out < most_out) {
        candidate *chosen = NULL;
        probe_kind chosen_kind = PROBE_CEILING;
        probe_plan first = {.delay = INT_MAX};
        for (candidate *own = self->candidates; own < self->candidates + self->count; own++) {
            for (probe_kind kind = 0; kind < PROBES; kind++) {
                probe_plan next = plan_probe(self, &now, own, kind);
                if (next.delay < first.delay) {
                    first = next;
                    chosen = own;
                    chosen_kind = kind;
                }
            }
        }
        if (!chosen || !submit(self, chosen, chosen_kind, first))
            return;
    }
}

static int step_after(const accel_result *result) {
    return 1 + (result->cycles < SMALL_JOB_TURNS) + (result->cycles < TINY_JOB_TURNS);
}

static void hear_group(ballot *self, candidate *group, const accel_result *result) {
    probe *done = &group->probes[PROBE_CEILING];
    int score = clamp_score(result->score);
    if (result->score < done->beta || !move_is_among(result->move, self->moves, self->move_count)) {
        group->value.mean = score;
        done->depth += step_after(result);
        return;
    }
    /* The group's other moves were not all searched, and are again. */
    done->depth += !bb_has(group->targets, move_to(result->move));
    standing now = find_standing(self);
    nominate(self, &now, result->move, score);
    candidate *rival = &self->candidates[place_of(self, result->move)];
    rival->reached_depth = max_int(rival->reached_depth, done->depth);
    rival->probes[PROBE_CEILING].misses = 1;
}

static void hear_candidate(candidate *own, probe_kind kind, const accel_result *result) {
    probe *done = &own->probes[kind];
    bool reached = -result->score >= done->beta;
    own->reply = result->move ? result->move : own->reply;
    belief_take_bound(&own->value, clamp_score(-result->score), reached, done->depth);
    if (reached)
        own->reached_depth = max_int(own->reached_depth, done->depth);
    bool missed = kind == (reached ? PROBE_CEILING : PROBE_SAFETY);
    done->misses = missed ? min_int(done->misses + 1, COUNT_OF(REACH_BY_MISSES) - 1) : 0;
    done->depth += step_after(result) - missed;
}

void ballot_take_result(ballot *self, const accel_result *result) {
    int place = result->tag - BALLOT_FIRST_TAG;
    candidate *own = &self->candidates[place / PROBES];
    probe_kind kind = place % PROBES;
    own->probes[kind].is_out = false;
    self->jobs_out--;
    if (self->count == 0)
        return;
    self->plan->ledger->chores += CHORE_VERDICT;
    if (result->outcome != ACCEL_DONE)
        own->probes[kind].depth++; /* so that a board that fails every job is not asked for ever */
    else if (own->move)
        hear_candidate(own, kind, result);
    else
        hear_group(self, own, result);
}

ballot_count ballot_tally(const ballot *self, const root_choice *root, chess_move host_move) {
    standing now = find_standing(self);
    int best = -SCORE_EVAL_MAX, second = best;
    chess_move winner = MOVE_NONE;
    for (const candidate *own = self->candidates; own < self->candidates + self->count; own++) {
        if (!(own->is_draw || (own->value.depth && is_fresh(&now, own))) ||
            !move_is_among(own->move, root->moves, root->move_count))
            continue;
        int worth = worth_of(&now, own);
        second = max_int(second, min_int(worth, best));
        winner = worth > best ? own->move : winner;
        best = max_int(best, worth);
    }
    if (winner == MOVE_NONE || winner == host_move)
        return (ballot_count){winner, best - second};
    return (ballot_count){winner, ballot_compare(self, winner, host_move)};
}

int ballot_compare(const ballot *self, chess_move move, chess_move other) {
    standing now = find_standing(self);
    if (now.top_depth == 0)
        return 0;
    return worth_of(&now, &self->candidates[place_of(self, move)]) -
           worth_of(&now, &self->candidates[place_of(self, other)]);
}

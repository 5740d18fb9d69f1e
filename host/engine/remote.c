#include "engine/remote.h"

#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "cluster/launcher.h"
#include "engine/remote_calls.h"
#include "search/root/time_budget.h"

enum {
    ANSWER_SECONDS = 5,   /* to a call that takes no work */
    START_SECONDS = 120,  /* off the clock */
    WORK_SECONDS = 600,   /* a table of many GB is slow to clear */
    STARTS_IN_TARGET = 4, /* a move must have time for this many starts, to be given one */
    STANDBY_HASH_MB = 4,  /* quick to clear */
    HURRIED_DEPTH = 6,
    HURRIED_MS = 3,
};

struct remote {
    int rank_count;
    launched_ranks ranks;
    launched_ranks lost; /* their mpirun takes a second or two to end, which no move waits for */
    bool is_configured, owes_result;
    int64_t start_ns; /* how long starting and configuring last took */
    engine_options options;
    eval_weights *weights;
    team *standby; /* searches while there are no ranks; made when first needed */
};

static int64_t now_ns(void) {
    return clock_now_ns(clock_real());
}

static int64_t in_seconds(int seconds) {
    return now_ns() + seconds * (int64_t)NS_PER_SECOND;
}

remote *remote_create(int rank_count) {
    remote *self = calloc(1, sizeof *self);
    eval_weights *weights = self ? malloc(eval_weights_size()) : NULL;
    if (!weights) {
        free(self);
        return NULL;
    }
    self->rank_count = rank_count;
    self->weights = weights;
    return self;
}

static void dismiss_standby(remote *self) {
    team_close(self->standby);
    self->standby = NULL;
}

void remote_destroy(remote *self) {
    if (!self)
        return;
    launcher_stop(&self->ranks);
    launcher_stop(&self->lost);
    dismiss_standby(self);
    free(self->weights);
    free(self);
}

static channel *line_until(remote *self, int64_t deadline_ns) {
    self->ranks.to_rank_zero.deadline_ns = deadline_ns;
    return &self->ranks.to_rank_zero;
}

/* Kills the ranks if one is lost, as the others would spin while they waited for it. */
static bool has_ranks(remote *self, error_message *news) {
    const char *trouble = self->ranks.to_rank_zero.trouble;
    if (!trouble)
        return self->ranks.mpirun;
    if (news)
        error_append(news, trouble);
    launcher_stop(&self->lost);
    self->lost = self->ranks;
    self->ranks = (launched_ranks){0};
    self->is_configured = self->owes_result = false;
    launcher_kill(&self->lost);
    return false;
}

static void catch_up(remote *self, int64_t deadline_ns) {
    if (self->owes_result)
        remote_call_catch_up(line_until(self, deadline_ns));
    self->owes_result = false;
}

static void call_roll(remote *self) {
    catch_up(self, in_seconds(ANSWER_SECONDS));
    if (has_ranks(self, NULL))
        remote_call_roll(line_until(self, in_seconds(ANSWER_SECONDS)));
}

/* Starts the ranks if there are none, and then configures them. Unless `deadline_ns` is 0, all is
 * done by then. */
static status set_up(remote *self, const engine_options *options, const eval_weights *weights,
                     int64_t deadline_ns, error_message *error) {
    int64_t began_ns = now_ns();
    bool starts = !has_ranks(self, NULL);
    status result = starts ? launcher_start(self->rank_count,
                                            deadline_ns ? deadline_ns : in_seconds(START_SECONDS),
                                            &self->ranks, error)
                           : STATUS_OK;
    if (result == STATUS_OK)
        result = remote_call_configure(
            line_until(self, deadline_ns ? deadline_ns : in_seconds(WORK_SECONDS)), options,
            weights, error);
    if (starts)
        self->start_ns = now_ns() - began_ns;
    if (!deadline_ns) /* so that the next loss, on the clock, need not wait for it */
        launcher_stop(&self->lost);
    self->is_configured = has_ranks(self, NULL) && (self->is_configured || result == STATUS_OK);
    return result;
}

status remote_configure(remote *self, const engine_options *options, const eval_weights *weights,
                        error_message *error) {
    call_roll(self);
    status result = set_up(self, options, weights, 0, error);
    if (result == STATUS_OK) {
        self->options = *options;
        memcpy(self->weights, weights, eval_weights_size());
        dismiss_standby(self);
    }
    return result;
}

status remote_prepare(remote *self, error_message *error) {
    call_roll(self);
    return has_ranks(self, NULL) && self->is_configured
               ? STATUS_OK
               : set_up(self, &self->options, self->weights, 0, error);
}

status remote_new_game(remote *self, error_message *error) {
    dismiss_standby(self);
    status result = remote_prepare(self, error);
    /* Ranks that start afresh remember no game either. */
    if (result == STATUS_OK && !remote_call_new_game(line_until(self, in_seconds(WORK_SECONDS))))
        result = remote_prepare(self, error);
    return result;
}

/* One search, as it passes from ranks that are lost to whatever takes their place. */
typedef struct {
    const game_state *game;
    const search_limits *limits;
    search_relay relay;
    int64_t target_ns; /* for the whole move; INT64_MAX for no limit */
    error_message news;
} move_search;

static int64_t spent_ns(const move_search *move) {
    bool is_pondering = move->limits->ponder && move->relay.signal == SEARCH_CONTINUE;
    return is_pondering ? 0 : now_ns() - move->relay.clock_start_ns;
}

static bool is_time_up(move_search *move) {
    search_relay_listen(&move->relay);
    return move->relay.signal == SEARCH_STOP || spent_ns(move) >= move->target_ns;
}

static search_limits limits_left(const move_search *move) {
    search_limits left = *move->limits;
    int64_t spent_ms = spent_ns(move) / NS_PER_MS;
    left.ponder &= move->relay.signal == SEARCH_CONTINUE;
    if (left.clock_ms > 0)
        left.clock_ms -= spent_ms;
    if (left.movetime_ms)
        left.movetime_ms = left.movetime_ms > spent_ms ? left.movetime_ms - spent_ms : 1;
    return left;
}

/* The end of a wait that may take `wanted_ns`, if half of the move's time allows. */
static int64_t deadline_within(const move_search *move, int64_t wanted_ns) {
    int64_t half_ns = (move->target_ns - spent_ns(move)) / 2;
    return now_ns() + (wanted_ns < half_ns ? wanted_ns : half_ns);
}

static void restart_if_time_allows(remote *self, move_search *move) {
    int64_t ample_ns = STARTS_IN_TARGET * self->start_ns;
    if (is_time_up(move) || move->target_ns - spent_ns(move) < ample_ns)
        return;
    error_message failure;
    int64_t deadline_ns = deadline_within(move, ample_ns + ANSWER_SECONDS * (int64_t)NS_PER_SECOND);
    status result = set_up(self, &self->options, self->weights, deadline_ns, &failure);
    error_append(&move->news, result == STATUS_OK ? "the ranks were started again" : failure.text);
}

static bool search_on_ranks(remote *self, move_search *move, search_result *result) {
    if (!has_ranks(self, &move->news) || !self->is_configured)
        restart_if_time_allows(self, move);
    if (!self->is_configured || move->relay.signal == SEARCH_STOP)
        return false;
    search_limits left = limits_left(move);
    if (remote_call_search(&self->ranks.to_rank_zero, move->game, &left, &self->options.search,
                           &move->relay, result))
        return true;
    self->owes_result = has_ranks(self, &move->news);
    return false;
}

/* Cores and endgame tables would take too long to open. */
static status open_standby(remote *self, error_message *error) {
    engine_options options = self->options;
    options.accelerator = ACCEL_NONE;
    options.hash_mb = min_int(options.hash_mb, STANDBY_HASH_MB);
    options.syzygy_path[0] = '\0';
    status result = team_open(false, &self->standby, error);
    if (result == STATUS_OK)
        result = team_configure(self->standby, &options, self->weights, error);
    if (result != STATUS_OK)
        dismiss_standby(self);
    return result;
}

static status search_alone(remote *self, move_search *move, search_result *result,
                           error_message *error) {
    if (!self->standby && open_standby(self, error) != STATUS_OK)
        return STATUS_FAILED;
    bool is_hurried = is_time_up(move);
    search_limits left = limits_left(move);
    search_listener listener = move->relay.listener;
    if (is_hurried) {
        left.depth = left.depth ? min_int(left.depth, HURRIED_DEPTH) : HURRIED_DEPTH;
        left.movetime_ms = HURRIED_MS;
        left.ponder = false;
        listener.poll = NULL;
    }
    team_search(self->standby, move->game, &left, &listener, result);
    if (!self->owes_result)
        error_append(&move->news, "one process searched alone; the ranks start again at isready, "
                                  "or on a move with time to spare");
    return STATUS_OK;
}

static status find_move(remote *self, move_search *move, search_result *result,
                        error_message *error) {
    catch_up(self, deadline_within(move, ANSWER_SECONDS * (int64_t)NS_PER_SECOND));
    /* No more than twice, in case this very search is what ends them. */
    for (int attempt = 0; attempt < 2 && !self->owes_result; attempt++)
        if (search_on_ranks(self, move, result))
            return STATUS_OK;
    if (move->relay.best.pv.length > 0 && (self->owes_result || is_time_up(move)))
        return STATUS_OK;
    return search_alone(self, move, result, error);
}

status remote_search(remote *self, const game_state *game, const search_limits *limits,
                     const search_listener *listener, search_result *result, error_message *error) {
    int64_t began_ns = now_ns();
    time_budget budget = time_budget_plan(limits, &self->options.search);
    move_search move = {
        game, limits,
        .relay = {listener ? *listener : (search_listener){0}, .clock_start_ns = began_ns},
        .target_ns = budget.target_ns < budget.maximum_ns ? budget.target_ns : budget.maximum_ns};
    *result = (search_result){.ranks = self->rank_count};
    status outcome = find_move(self, &move, result, error);
    if (!*move.news.text && !self->owes_result)
        return outcome;
    if (move.relay.best.depth > result->best.depth || result->best.pv.length == 0)
        result->best = move.relay.best;
    result->best.elapsed_ns = now_ns() - began_ns;
    if (*move.news.text)
        error_append(&result->news, move.news.text);
    return outcome;
}

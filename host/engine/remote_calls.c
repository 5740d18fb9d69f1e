#include "engine/remote_calls.h"

#include "engine/remote_messages.h"
#include "search/root/time_budget.h"

/* How long ranks may take to end a search. A game's clock may allow less than the most. */
enum { LATE_MIN_NS = 20 * NS_PER_MS, LATE_MAX_NS = 2 * NS_PER_SECOND };

static int64_t now_ns(void) {
    return clock_now_ns(clock_real());
}

static int64_t earlier(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static bool await_verdict(channel *line, remote_verdict *answer) {
    remote_message kind;
    return channel_receive(line, &kind, sizeof kind) &&
           channel_receive(line, answer, sizeof *answer);
}

status remote_call_configure(channel *line, const engine_options *options,
                             const eval_weights *weights, error_message *error) {
    remote_verdict answer;
    if (!remote_send(line, REMOTE_CONFIGURE, options, sizeof *options) ||
        !channel_send(line, weights, eval_weights_size()) || !await_verdict(line, &answer))
        return error_set(error, STATUS_FAILED, "%s", line->trouble);
    if (answer.result != STATUS_OK)
        error_set(error, answer.result, "%s", answer.error.text);
    return answer.result;
}

static bool call(channel *line, remote_message kind) {
    remote_verdict answer;
    return remote_send(line, kind, NULL, 0) && await_verdict(line, &answer);
}

bool remote_call_new_game(channel *line) {
    return call(line, REMOTE_NEW_GAME);
}

bool remote_call_roll(channel *line) {
    return call(line, REMOTE_ROLL_CALL);
}

static void hear_pulse(channel *line, const search_listener *listener, search_counters *by_rank) {
    remote_pulse pulse;
    if (channel_receive(line, &pulse, sizeof pulse) &&
        channel_receive(line, by_rank, (size_t)pulse.ranks * sizeof *by_rank) && listener->pulse)
        listener->pulse(listener->context, by_rank, (int)pulse.ranks, pulse.elapsed_ns);
}

static void hear_report(channel *line, search_relay *relay) {
    search_report report;
    if (!channel_receive(line, &report, sizeof report))
        return;
    if (report.line_number == 1 && report.depth >= relay->best.depth)
        relay->best = report;
    if (relay->listener.report)
        relay->listener.report(relay->listener.context, &report);
}

/* Takes one message of a search, and returns whether that was its result. */
static bool hear(channel *line, search_relay *relay, search_result *result) {
    remote_message kind;
    if (!channel_receive(line, &kind, sizeof kind))
        return false;
    if (kind == REMOTE_PULSE)
        hear_pulse(line, &relay->listener, result->by_rank);
    else if (kind == REMOTE_REPORT)
        hear_report(line, relay);
    return kind == REMOTE_RESULT && channel_receive(line, result, sizeof *result);
}

bool remote_call_catch_up(channel *line) {
    search_relay unheard = {0};
    search_result unwanted;
    while (!hear(line, &unheard, &unwanted) && !line->trouble)
        if (now_ns() > line->deadline_ns)
            channel_time_out(line);
    return !line->trouble;
}

bool search_relay_listen(search_relay *relay) {
    if (!relay->listener.poll || relay->signal == SEARCH_STOP)
        return false;
    search_signal signal = relay->listener.poll(relay->listener.context);
    if (signal <= relay->signal)
        return false;
    relay->signal = signal;
    if (signal == SEARCH_PONDER_HIT)
        relay->clock_start_ns = now_ns();
    return true;
}

/* When a search whose time starts now must have its move: halfway from its limit to the flag. */
static int64_t plan_due_ns(const search_limits *limits, const search_settings *settings) {
    int64_t maximum_ns = time_budget_plan(limits, settings).maximum_ns;
    if (maximum_ns == INT64_MAX)
        return INT64_MAX;
    double spare_ns = limits->has_clock
                          ? ((double)limits->clock_ms * NS_PER_MS - (double)maximum_ns) / 2
                          : LATE_MAX_NS;
    int64_t late_ns = spare_ns < LATE_MIN_NS   ? LATE_MIN_NS
                      : spare_ns > LATE_MAX_NS ? LATE_MAX_NS
                                               : (int64_t)spare_ns;
    return now_ns() + maximum_ns + late_ns;
}

static bool await_message(channel *line, const search_relay *relay, int64_t due_ns) {
    const search_listener *listener = &relay->listener;
    if (!listener->poll || relay->signal == SEARCH_STOP)
        return channel_await(line, -1, due_ns);
    return listener->descriptor ? channel_await(line, *listener->descriptor, due_ns)
                                : channel_await(line, -1, now_ns() + NS_PER_MS);
}

/* A message that has begun may take a moment more, even if the move is due. */
static void allow_for_message(channel *line, int64_t due_ns) {
    int64_t now = now_ns();
    line->deadline_ns = earlier(now + LATE_MAX_NS, due_ns > now ? due_ns : now) + LATE_MIN_NS;
}

bool remote_call_search(channel *line, const game_state *game, const search_limits *limits,
                        const search_settings *settings, search_relay *relay,
                        search_result *result) {
    int64_t due_ns = limits->ponder ? INT64_MAX : plan_due_ns(limits, settings);
    allow_for_message(line, due_ns);
    if (remote_send(line, REMOTE_SEARCH, game, sizeof *game))
        channel_send(line, limits, sizeof *limits);
    while (!line->trouble) {
        while (search_relay_listen(relay)) {
            bool stops = relay->signal == SEARCH_STOP;
            due_ns =
                earlier(due_ns, stops ? now_ns() + LATE_MAX_NS : plan_due_ns(limits, settings));
            remote_send(line, stops ? REMOTE_STOP : REMOTE_PONDER_HIT, NULL, 0);
        }
        if (await_message(line, relay, due_ns)) {
            allow_for_message(line, due_ns);
            if (hear(line, relay, result))
                return true;
        } else if (now_ns() >= due_ns) {
            break;
        }
    }
    return false;
}

#include "engine/remote_serve.h"

#include <stdlib.h>
#include <unistd.h>

#include "cluster/launcher.h"
#include "engine/remote_messages.h"
#include "engine/team.h"

static void forward_report(void *line, const search_report *report) {
    remote_send(line, REMOTE_REPORT, report, sizeof *report);
}

static void forward_pulse(void *line, const search_counters *by_rank, int ranks,
                          int64_t elapsed_ns) {
    if (remote_send(line, REMOTE_PULSE, &(remote_pulse){ranks, elapsed_ns}, sizeof(remote_pulse)))
        channel_send(line, by_rank, (size_t)ranks * sizeof *by_rank);
}

/* A closed socket stops the search too. */
static search_signal receive_signal(void *line) {
    remote_message kind;
    if (!((channel *)line)->trouble && !channel_await(line, -1, 0))
        return SEARCH_CONTINUE;
    bool is_hit = channel_receive(line, &kind, sizeof kind) && kind == REMOTE_PONDER_HIT;
    return is_hit ? SEARCH_PONDER_HIT : SEARCH_STOP;
}

static bool serve_search(team *ranks, channel *line) {
    game_state game;
    search_limits limits;
    search_result result;
    if (!channel_receive(line, &game, sizeof game) ||
        !channel_receive(line, &limits, sizeof limits))
        return false;
    search_listener listener = {line, forward_report, receive_signal, &line->socket, forward_pulse};
    team_search(ranks, &game, &limits, &listener, &result);
    return remote_send(line, REMOTE_RESULT, &result, sizeof result);
}

static bool serve_message(team *ranks, channel *line, eval_weights *weights) {
    remote_message kind;
    engine_options options;
    remote_verdict answer = {STATUS_OK, {""}};
    if (!channel_receive(line, &kind, sizeof kind))
        return false;
    switch (kind) {
    case REMOTE_CONFIGURE:
        if (!channel_receive(line, &options, sizeof options) ||
            !channel_receive(line, weights, eval_weights_size()))
            return false;
        answer.result = team_configure(ranks, &options, weights, &answer.error);
        break;
    case REMOTE_NEW_GAME:
        team_new_game(ranks);
        break;
    case REMOTE_ROLL_CALL:
        team_roll_call(ranks);
        break;
    case REMOTE_SEARCH:
        return serve_search(ranks, line);
    default:
        return true; /* a signal that crossed its search's result */
    }
    return remote_send(line, REMOTE_DONE, &answer, sizeof answer);
}

status remote_serve(const char *socket_path, error_message *error) {
    team *ranks;
    status result = launcher_announce(socket_path, error);
    if (result == STATUS_OK)
        result = team_open(true, &ranks, error);
    if (result != STATUS_OK)
        return result == STATUS_END ? STATUS_OK : result;
    channel line;
    eval_weights *weights = malloc(eval_weights_size());
    result = weights ? launcher_connect(socket_path, &line, error)
                     : error_set(error, STATUS_FAILED, "out of memory for the weights");
    while (result == STATUS_OK && serve_message(ranks, &line, weights))
        continue;
    team_close(ranks);
    if (result == STATUS_OK)
        close(line.socket);
    free(weights);
    return result;
}

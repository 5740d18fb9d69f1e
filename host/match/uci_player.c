#include "match/uci_player.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "match/uci_commands.h"

enum {
    STOP_GRACE_MS = 1000, /* an engine that is out of time and ignores "stop" this long has hung */
    QUIT_GRACE_MS = 1000,
    RESTART_ATTEMPTS = 3,
    SIMULATION_SLOWDOWN_MAX = 100,
};

typedef struct {
    player base;
    uci_config config;
    bool has_virtual_clock;
    uci_client *client; /* NULL after a fault */
    int64_t virtual_ns; /* of the move under way, or -1 */
    char position_command[UCI_POSITION_BYTES];
} uci_player;

static int64_t now_ns(void) {
    return clock_now_ns(clock_real());
}

static player_outcome outcome_of(uci_outcome outcome) {
    static const player_outcome outcomes[] = {[UCI_HEARD] = PLAYER_OK,
                                              [UCI_SILENT] = PLAYER_HUNG,
                                              [UCI_ENDED] = PLAYER_CRASHED,
                                              [UCI_CANCELLED] = PLAYER_CANCELLED};
    return outcomes[outcome];
}

static player_outcome give_up(uci_player *self, player_outcome outcome) {
    uci_client_close(self->client, 0);
    self->client = NULL;
    return outcome;
}

/* Sends `command`, and waits until the engine has dealt with it. */
static player_outcome send_and_settle(uci_player *self, const char *command,
                                      error_message *detail) {
    uci_client_send(self->client, command);
    uci_outcome outcome = uci_client_settle(self->client, detail);
    return outcome == UCI_HEARD ? PLAYER_OK : give_up(self, outcome_of(outcome));
}

static status prepare(player *base, error_message *error) {
    uci_player *self = (uci_player *)base;
    status result = STATUS_OK;
    for (int i = 0; i < RESTART_ATTEMPTS && !self->client && result != STATUS_END; i++)
        result = uci_client_open(&self->config, &self->client, error);
    return result;
}

static player_outcome new_game(player *base, error_message *detail) {
    return send_and_settle((uci_player *)base, "ucinewgame\n", detail);
}

void uci_player_note_info(const uci_info *info, move_record *move) {
    if (info->nodes > 0)
        move->nodes = info->nodes;
    /* A bound says only that the score is beyond it, and by any amount. */
    if (info->line_number == 1 && info->bound == BOUND_EXACT) {
        move->score = info->score;
        move->depth = info->depth > 0 ? info->depth : move->depth;
    }
}

static void note_virtual_time(uci_player *self, const char *text) {
    static const char prefix[] = "virtual_ns ";
    int64_t value = 0;
    if (strncmp(text, prefix, strlen(prefix)) == 0 && text_to_int(text + strlen(prefix), &value) &&
        value >= 0)
        self->virtual_ns = value;
}

static uci_outcome await_best_move(uci_player *self, int64_t deadline_ns, move_record *move,
                                   uci_reply *reply) {
    uci_outcome outcome;
    while ((outcome = uci_client_await(self->client, deadline_ns, reply)) == UCI_HEARD &&
           reply->kind != REPLY_BEST_MOVE) {
        if (reply->kind == REPLY_INFO)
            uci_player_note_info(&reply->info, move);
        else if (reply->kind == REPLY_STRING && self->has_virtual_clock)
            note_virtual_time(self, reply->text);
    }
    return outcome;
}

static uci_outcome think(uci_player *self, const move_request *request, move_record *move,
                         uci_reply *reply) {
    char go[UCI_GO_BYTES];
    uci_text_go(request, go);
    bool is_timed = request->allowed_ns != PLAYER_UNTIMED;
    int64_t start_ns = now_ns();
    int64_t deadline_ns = start_ns + (is_timed ? request->allowed_ns : self->config.timeout_ns);
    if (is_timed && self->has_virtual_clock)
        deadline_ns += self->config.timeout_ns + request->allowed_ns * SIMULATION_SLOWDOWN_MAX;
    self->virtual_ns = -1;
    uci_client_send(self->client, go);
    uci_outcome outcome = await_best_move(self, deadline_ns, move, reply);
    if (outcome == UCI_SILENT && is_timed) {
        uci_client_send(self->client, "stop\n");
        outcome = await_best_move(self, now_ns() + (int64_t)STOP_GRACE_MS * NS_PER_MS, move, reply);
    }
    move->elapsed_ns = self->virtual_ns >= 0 ? self->virtual_ns : now_ns() - start_ns;
    return outcome;
}

static player_outcome choose_move(player *base, const move_request *request, move_record *move,
                                  error_message *detail) {
    uci_player *self = (uci_player *)base;
    uci_text_position(request->game, self->position_command);
    player_outcome settled = send_and_settle(self, self->position_command, detail);
    if (settled != PLAYER_OK)
        return settled;
    uci_reply reply;
    uci_outcome outcome = think(self, request, move, &reply);
    if (outcome != UCI_HEARD) {
        uci_client_explain(self->client, outcome, "bestmove", detail);
        return give_up(self, outcome_of(outcome));
    }
    move->move = uci_read_move(&request->game->state.pos, reply.text);
    if (move->elapsed_ns > request->allowed_ns)
        return give_up(self, PLAYER_TOO_SLOW);
    if (move->move == MOVE_NONE) {
        error_set(detail, STATUS_FAILED, "bestmove %.40s", reply.text);
        return give_up(self, PLAYER_ILLEGAL_MOVE);
    }
    return PLAYER_OK;
}

static void close_player(player *base) {
    uci_client_close(((uci_player *)base)->client, QUIT_GRACE_MS);
    free(base);
}

status uci_player_open(const uci_config *config, bool has_virtual_clock, player **opened,
                       error_message *error) {
    uci_player *self = calloc(1, sizeof *self);
    if (!self)
        return error_set(error, STATUS_FAILED, "out of memory");
    self->base = (player){prepare, new_game, choose_move, close_player};
    self->config = *config;
    self->has_virtual_clock = has_virtual_clock;
    status result = uci_client_open(&self->config, &self->client, error);
    if (result != STATUS_OK) {
        free(self);
        return result;
    }
    *opened = &self->base;
    return STATUS_OK;
}

const uci_client *uci_player_client(const player *base) {
    return ((const uci_player *)base)->client;
}

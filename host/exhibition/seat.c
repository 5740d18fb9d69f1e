#include "exhibition/seat.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "exhibition/fields.h"
#include "exhibition/thought.h"

enum {
    /* A search speaks four times a second. Starting may have many ranks and boards to wait for. */
    SEARCH_SILENCE_SECONDS = 10,
    PREPARATION_SECONDS = 120,
    QUIT_GRACE_MS = 2000,
    WAIT_MS = 100,
};

static int64_t now_ns(void) {
    return clock_now_ns(clock_real());
}

void seat_fail(seat *engine, const char *reason) {
    error_set(&engine->fault, STATUS_FAILED, "%s", reason);
    uci_client_close(engine->client, 0);
    engine->client = NULL;
    engine->state = SEAT_FAILED;
}

static void tell(seat *engine, const char *commands, seat_state next) {
    if (!engine->client)
        return;
    engine->state = next;
    engine->heard_ns = now_ns();
    uci_client_send(engine->client, commands);
}

void seat_start(seat *engine, const char *const *command) {
    uci_config config = {.argv = command, .gentle_orphaning = true};
    engine->manner = (seat_manner){0};
    engine->state = SEAT_FAILED;
    if (uci_client_start(&config, &engine->client, &engine->fault) == STATUS_OK)
        tell(engine, "uci\ndebug on\nisready\n", SEAT_PREPARING);
}

void seat_close(seat *engine) {
    uci_client_close(engine->client, QUIT_GRACE_MS);
    json_decref(engine->thought);
    json_decref(engine->ranks);
    *engine = (seat){0};
}

static void hear_best_move(seat *engine, const uci_reply *reply) {
    snprintf(engine->best_move, MOVE_TEXT_BYTES, "%s", reply->text);
    snprintf(engine->expected_reply, MOVE_TEXT_BYTES, "%s", reply->ponder);
    engine->state = engine->state == SEAT_THINKING ? SEAT_ANSWERED : SEAT_IDLE;
}

static void hear_info(seat *engine, const uci_reply *reply) {
    thought_hear(engine->thought, reply);
    json_t *ranks = thought_all_ranks(engine->thought);
    if (ranks != engine->ranks && (ranks || !field_is(engine->thought, "source", "search"))) {
        json_decref(engine->ranks);
        engine->ranks = json_incref(ranks);
    }
}

static void hear(seat *engine, const uci_reply *reply) {
    static const char failure[] = "error: ";
    bool is_wanted = engine->state == SEAT_THINKING || engine->state == SEAT_PONDERING;
    if (reply->kind == REPLY_STRING && strncmp(reply->text, failure, strlen(failure)) == 0)
        seat_fail(engine, reply->text + strlen(failure));
    else if (reply->kind == REPLY_READY_OK && engine->state == SEAT_PREPARING)
        engine->state = SEAT_IDLE;
    else if ((reply->kind == REPLY_INFO || reply->kind == REPLY_STRING) && is_wanted)
        hear_info(engine, reply);
    else if (reply->kind == REPLY_BEST_MOVE && (is_wanted || engine->state == SEAT_STOPPING))
        hear_best_move(engine, reply);
}

void seat_poll(seat *engine) {
    uci_outcome outcome = UCI_SILENT;
    uci_reply reply;
    while (engine->client &&
           (outcome = uci_client_receive(engine->client, 0, &reply)) == UCI_HEARD) {
        engine->heard_ns = now_ns();
        engine->lines_heard++;
        hear(engine, &reply);
    }
    /* A ponder search that has run its course is silent. */
    int64_t patience = engine->state == SEAT_PREPARING ? PREPARATION_SECONDS
                       : engine->state == SEAT_THINKING || engine->state == SEAT_STOPPING
                           ? SEARCH_SILENCE_SECONDS
                           : 0;
    if (outcome == UCI_ENDED)
        seat_fail(engine, "it ended unexpectedly");
    else if (patience && now_ns() - engine->heard_ns > patience * NS_PER_SECOND)
        seat_fail(engine, "it fell silent");
}

int seat_descriptor(const seat *engine) {
    return engine->client ? uci_client_descriptor(engine->client) : -1;
}

void seat_wait(seat *engine) {
    poll(&(struct pollfd){seat_descriptor(engine), POLLIN, 0}, 1, WAIT_MS);
    seat_poll(engine);
}

void seat_new_game(seat *engine, seat_manner manner) {
    char commands[256];
    char *end = commands;
    if (manner.elo)
        end += sprintf(end, "setoption name UCI_Elo value %d\n", manner.elo);
    if (manner.is_chess960 != engine->manner.is_chess960)
        end += sprintf(end, "setoption name UCI_Chess960 value %s\n",
                       manner.is_chess960 ? "true" : "false");
    sprintf(end, "setoption name UCI_LimitStrength value %s\nucinewgame\nisready\n",
            manner.elo ? "true" : "false");
    engine->manner = manner;
    tell(engine, commands, SEAT_PREPARING);
}

void seat_go(seat *engine, const char *position_command, const char *go_command) {
    json_decref(engine->thought);
    engine->thought = thought_create();
    engine->lines_heard++;
    tell(engine, position_command, SEAT_IDLE);
    tell(engine, go_command, strstr(go_command, "ponder") ? SEAT_PONDERING : SEAT_THINKING);
}

void seat_ponder_hit(seat *engine) {
    json_object_set_new(engine->thought, "ponder_hit", json_true());
    tell(engine, "ponderhit\n", SEAT_THINKING);
}

void seat_cancel(seat *engine) {
    if (engine->state == SEAT_THINKING || engine->state == SEAT_PONDERING)
        tell(engine, "stop\n", SEAT_STOPPING);
    else if (engine->state == SEAT_ANSWERED)
        engine->state = SEAT_IDLE;
}

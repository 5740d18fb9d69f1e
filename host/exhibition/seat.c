#include "exhibition/seat.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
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
    process_close(engine->child, 0);
    engine->child = NULL;
    engine->state = SEAT_FAILED;
}

static void tell(seat *engine, const char *commands, seat_state next) {
    if (!engine->child)
        return;
    engine->state = next;
    engine->heard_ns = now_ns();
    if (process_write(engine->child, commands, now_ns() + NS_PER_SECOND) != PROCESS_READY)
        seat_fail(engine, "it ended, or stopped listening");
}

void seat_start(seat *engine, const char *const *command) {
    process_options options = {command, .input = STREAM_PIPE, .output = STREAM_PIPE,
                               .gentle_orphaning = true};
    engine->state = SEAT_FAILED;
    if (process_start(&options, &engine->child, &engine->fault) == STATUS_OK)
        tell(engine, "uci\ndebug on\nisready\n", SEAT_PREPARING);
}

void seat_close(seat *engine) {
    if (engine->child)
        process_write(engine->child, "quit\n", 0);
    process_close(engine->child, QUIT_GRACE_MS);
    json_decref(engine->thought);
    json_decref(engine->ranks);
    *engine = (seat){0};
}

static void hear_best_move(seat *engine, char *words) {
    const char *best = text_next_word(&words);
    const char *reply = text_next_word(&words) ? text_next_word(&words) : NULL;
    snprintf(engine->best_move, MOVE_TEXT_BYTES, "%s", best ? best : "");
    snprintf(engine->expected_reply, MOVE_TEXT_BYTES, "%s", reply ? reply : "");
    engine->state = engine->state == SEAT_THINKING ? SEAT_ANSWERED : SEAT_IDLE;
}

static void hear_info(seat *engine, char *words) {
    thought_hear(engine->thought, words);
    json_t *ranks = thought_all_ranks(engine->thought);
    if (ranks && ranks != engine->ranks) {
        json_decref(engine->ranks);
        engine->ranks = json_incref(ranks);
    }
}

static void hear(seat *engine, char *line) {
    /* After losing a rank the engine would still move, but on whatever it had by then. */
    static const char failure[] = "info string error: ";
    if (strncmp(line, failure, strlen(failure)) == 0) {
        seat_fail(engine, line + strlen(failure));
        return;
    }
    const char *word = text_next_word(&line);
    bool is_wanted = engine->state == SEAT_THINKING || engine->state == SEAT_PONDERING;
    if (!word)
        return;
    if (strcmp(word, "readyok") == 0 && engine->state == SEAT_PREPARING)
        engine->state = SEAT_IDLE;
    else if (strcmp(word, "info") == 0 && is_wanted)
        hear_info(engine, line);
    else if (strcmp(word, "bestmove") == 0 && (is_wanted || engine->state == SEAT_STOPPING))
        hear_best_move(engine, line);
}

void seat_poll(seat *engine) {
    process_io io = PROCESS_TIMED_OUT;
    for (char *line;
         engine->child && (io = process_read_line(engine->child, 0, &line)) == PROCESS_READY;) {
        engine->heard_ns = now_ns();
        engine->lines_heard++;
        hear(engine, line);
    }
    /* A ponder search that has run its course is silent. */
    int64_t patience = engine->state == SEAT_PREPARING ? PREPARATION_SECONDS
                       : engine->state == SEAT_THINKING || engine->state == SEAT_STOPPING
                           ? SEARCH_SILENCE_SECONDS
                           : 0;
    if (engine->child && (io == PROCESS_CLOSED || process_wait(engine->child, 0, NULL)))
        seat_fail(engine, "it ended unexpectedly");
    else if (patience && now_ns() - engine->heard_ns > patience * NS_PER_SECOND)
        seat_fail(engine, "it fell silent");
}

int seat_descriptor(const seat *engine) {
    return engine->child ? process_output_descriptor(engine->child) : -1;
}

void seat_wait(seat *engine) {
    poll(&(struct pollfd){seat_descriptor(engine), POLLIN, 0}, 1, WAIT_MS);
    seat_poll(engine);
}

void seat_new_game(seat *engine, int elo) {
    char commands[256];
    int length =
        elo ? snprintf(commands, sizeof commands, "setoption name UCI_Elo value %d\n", elo) : 0;
    snprintf(commands + length, sizeof commands - (size_t)length,
             "setoption name UCI_LimitStrength value %s\nucinewgame\nisready\n",
             elo ? "true" : "false");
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

#include "match/uci_player.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/process.h"
#include "base/text.h"
#include "chess/notation.h"
#include "match/uci_text.h"

enum {
    CANCEL_CHECK_MS = 100,
    STOP_GRACE_MS = 1000, /* an engine that is out of time and ignores "stop" this long has hung */
    QUIT_GRACE_MS = 1000,
    EXIT_WAIT_MS = 200,
    RESTART_ATTEMPTS = 3,
    SIMULATION_SLOWDOWN_MAX = 100,
};

typedef struct {
    player base;
    uci_config config;
    process *child; /* NULL after a fault */
    char name[UCI_NAME_BYTES];
    char *setoptions[UCI_MAX_SETTINGS]; /* the command for each setting that the engine offers */
    int64_t virtual_ns;                 /* of the move under way, or -1 */
    char position_command[UCI_POSITION_BYTES];
} uci_player;

static int64_t now_ns(void) {
    return clock_now_ns(clock_real());
}

static int64_t after_ms(int duration_ms) {
    return now_ns() + (int64_t)duration_ms * NS_PER_MS;
}

static void log_line(const uci_player *engine, char direction, const char *line) {
    if (engine->config.log) {
        fprintf(engine->config.log, "%.6f %s %c %.*s\n", (double)now_ns() / NS_PER_SECOND,
                engine->config.log_label, direction, (int)strcspn(line, "\n"), line);
    }
}

static player_outcome send_line(uci_player *engine, const char *line) {
    log_line(engine, '<', line);
    process_io io = process_write(engine->child, line, now_ns() + engine->config.timeout_ns);
    if (io == PROCESS_READY)
        return PLAYER_OK;
    return io == PROCESS_CLOSED ? PLAYER_CRASHED : PLAYER_HUNG;
}

/* The next line that is not blank, as its first word and the rest. */
static player_outcome receive(uci_player *engine, int64_t deadline_ns, char **word, char **rest) {
    for (;;) {
        if (engine->config.stop && atomic_load(engine->config.stop))
            return PLAYER_CANCELLED;
        /* Checked before each line, or an engine that never stops talking would never time out. */
        if (now_ns() >= deadline_ns)
            return PLAYER_HUNG;
        int64_t wake_ns = after_ms(CANCEL_CHECK_MS);
        process_io io =
            process_read_line(engine->child, wake_ns < deadline_ns ? wake_ns : deadline_ns, rest);
        if (io == PROCESS_READY) {
            log_line(engine, '>', *rest);
            if ((*word = text_next_word(rest)))
                return PLAYER_OK;
        } else if (io == PROCESS_CLOSED || process_wait(engine->child, 0, NULL)) {
            return PLAYER_CRASHED; /* a child of the engine's may be holding the pipe open */
        }
    }
}

/* Says what went wrong while `expected` was due, and ends the engine. */
static player_outcome give_up(uci_player *engine, player_outcome outcome, const char *expected,
                              error_message *detail) {
    int code = 0;
    if (outcome == PLAYER_HUNG) {
        error_set(detail, STATUS_FAILED, "no %s came in time", expected);
    } else if (outcome == PLAYER_CRASHED) {
        if (!process_wait(engine->child, after_ms(EXIT_WAIT_MS), &code)) {
            error_set(detail, STATUS_FAILED, "it closed a pipe before %s", expected);
        } else {
            error_set(detail, STATUS_FAILED, "it %s %d before %s",
                      code < 0 ? "died of signal" : "exited with status", abs(code), expected);
        }
    }
    process_close(engine->child, 0);
    engine->child = NULL;
    return outcome;
}

/* Sends `command`, and waits until the engine has dealt with it. Stale output goes too. */
static player_outcome send_and_settle(uci_player *engine, const char *command,
                                      error_message *detail) {
    player_outcome outcome = *command ? send_line(engine, command) : PLAYER_OK;
    if (outcome == PLAYER_OK)
        outcome = send_line(engine, "isready\n");
    int64_t deadline_ns = now_ns() + engine->config.timeout_ns;
    while (outcome == PLAYER_OK) {
        char *word = NULL;
        char *rest = NULL;
        outcome = receive(engine, deadline_ns, &word, &rest);
        if (outcome == PLAYER_OK && strcmp(word, "readyok") == 0)
            return PLAYER_OK;
    }
    return give_up(engine, outcome, "readyok", detail);
}

static status take_offer(uci_player *engine, char *words, error_message *error) {
    uci_offer offer;
    bool is_offer = uci_text_read_offer(words, &offer);
    for (int i = 0; is_offer && i < engine->config.setting_count; i++) {
        const char *setting = engine->config.settings[i];
        if (engine->setoptions[i] || !uci_text_setting_names(setting, offer.name))
            continue;
        char command[UCI_SETOPTION_BYTES];
        if (uci_text_setoption(&offer, setting, command, error) != STATUS_OK)
            return STATUS_BAD_INPUT;
        engine->setoptions[i] = strdup(command);
        if (!engine->setoptions[i])
            return error_set(error, STATUS_FAILED, "out of memory");
    }
    return STATUS_OK;
}

static void take_identity(uci_player *engine, char *words) {
    const char *kind = text_next_word(&words);
    if (kind && strcmp(kind, "name") == 0 && *text_trim(words))
        snprintf(engine->name, sizeof engine->name, "%s", text_trim(words));
}

static status start_up_status(player_outcome outcome) {
    if (outcome == PLAYER_OK)
        return STATUS_OK;
    return outcome == PLAYER_CANCELLED ? STATUS_END : STATUS_BAD_INPUT;
}

static status shake_hands(uci_player *engine, error_message *error) {
    int64_t deadline_ns = now_ns() + engine->config.timeout_ns;
    player_outcome outcome = send_line(engine, "uci\n");
    char *word = NULL;
    char *rest = NULL;
    while (outcome == PLAYER_OK &&
           (outcome = receive(engine, deadline_ns, &word, &rest)) == PLAYER_OK) {
        if (strcmp(word, "uciok") == 0)
            return STATUS_OK;
        if (strcmp(word, "id") == 0)
            take_identity(engine, rest);
        status result = strcmp(word, "option") == 0 ? take_offer(engine, rest, error) : STATUS_OK;
        if (result != STATUS_OK)
            return result;
    }
    return start_up_status(give_up(engine, outcome, "uciok", error));
}

static status send_settings(uci_player *engine, error_message *error) {
    for (int i = 0; i < engine->config.setting_count; i++) {
        player_outcome outcome =
            engine->setoptions[i] ? send_line(engine, engine->setoptions[i]) : PLAYER_OK;
        if (outcome != PLAYER_OK)
            return start_up_status(give_up(engine, outcome, "readyok", error));
    }
    return start_up_status(send_and_settle(engine, "", error));
}

static status launch(uci_player *engine, error_message *error) {
    char *command = strdup(engine->config.command);
    if (!command)
        return error_set(error, STATUS_FAILED, "out of memory");
    const char *argv[PROCESS_MAX_WORDS + 1];
    status result = process_split_command(command, argv, error);
    if (result == STATUS_OK) {
        const char *slash = strrchr(argv[0], '/');
        snprintf(engine->name, sizeof engine->name, "%s", slash ? slash + 1 : argv[0]);
        process_options options = {.argv = argv, .input = STREAM_PIPE, .output = STREAM_PIPE};
        result = process_start(&options, &engine->child, error);
    }
    free(command);
    return result;
}

static status start(uci_player *engine, error_message *error) {
    status result = launch(engine, error);
    if (result != STATUS_OK)
        return result;
    result = shake_hands(engine, error);
    if (result == STATUS_OK)
        result = send_settings(engine, error);
    if (result != STATUS_OK) {
        process_close(engine->child, 0);
        engine->child = NULL;
    }
    if (result != STATUS_OK && result != STATUS_END)
        error_prefix(error, result, "UCI engine \"%.200s\": ", engine->config.command);
    return result;
}

static status prepare(player *self, error_message *error) {
    uci_player *engine = (uci_player *)self;
    status result = STATUS_OK;
    for (int i = 0; i < RESTART_ATTEMPTS && !engine->child && result != STATUS_END; i++)
        result = start(engine, error);
    return result;
}

static player_outcome new_game(player *self, error_message *detail) {
    return send_and_settle((uci_player *)self, "ucinewgame\n", detail);
}

static player_outcome await_best_move(uci_player *engine, int64_t deadline_ns, move_record *move,
                                      const char **move_text) {
    char *word = NULL;
    char *rest = NULL;
    player_outcome outcome = PLAYER_OK;
    while ((outcome = receive(engine, deadline_ns, &word, &rest)) == PLAYER_OK) {
        if (strcmp(word, "bestmove") == 0) {
            word = text_next_word(&rest);
            *move_text = word ? word : "";
            break;
        }
        if (strcmp(word, "info") == 0 && !(engine->config.has_virtual_clock &&
                                           uci_text_read_virtual_time(rest, &engine->virtual_ns)))
            uci_text_read_info(rest, move);
    }
    return outcome;
}

/* Coordinates only, but some engines write a promotion's letter as a capital. */
static chess_move read_move(const position *pos, const char *text) {
    char lower[MOVE_TEXT_BYTES] = "";
    for (int i = 0; i < MOVE_TEXT_BYTES - 1 && text[i]; i++)
        lower[i] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]);
    return notation_parse_uci(pos, lower);
}

static player_outcome choose_move(player *self, const move_request *request, move_record *move,
                                  error_message *detail) {
    uci_player *engine = (uci_player *)self;
    uci_text_position(request->game, engine->position_command);
    player_outcome outcome = send_and_settle(engine, engine->position_command, detail);
    if (outcome != PLAYER_OK)
        return outcome;
    char go[UCI_GO_BYTES];
    uci_text_go(request, go);
    bool is_timed = request->allowed_ns != PLAYER_UNTIMED;
    const char *move_text = "";
    int64_t start_ns = now_ns();
    int64_t deadline_ns = start_ns + (is_timed ? request->allowed_ns : engine->config.timeout_ns);
    if (is_timed && engine->config.has_virtual_clock)
        deadline_ns += engine->config.timeout_ns + request->allowed_ns * SIMULATION_SLOWDOWN_MAX;
    engine->virtual_ns = -1;
    outcome = send_line(engine, go);
    if (outcome == PLAYER_OK)
        outcome = await_best_move(engine, deadline_ns, move, &move_text);
    if (outcome == PLAYER_HUNG && is_timed && (outcome = send_line(engine, "stop\n")) == PLAYER_OK)
        outcome = await_best_move(engine, after_ms(STOP_GRACE_MS), move, &move_text);
    move->elapsed_ns = engine->virtual_ns >= 0 ? engine->virtual_ns : now_ns() - start_ns;
    if (outcome == PLAYER_OK) {
        move->move = read_move(&request->game->state.pos, move_text);
        if (move->elapsed_ns > request->allowed_ns) {
            outcome = PLAYER_TOO_SLOW;
        } else if (move->move == MOVE_NONE) {
            error_set(detail, STATUS_FAILED, "bestmove %.40s", move_text);
            outcome = PLAYER_ILLEGAL_MOVE;
        }
    }
    return outcome == PLAYER_OK ? PLAYER_OK : give_up(engine, outcome, "bestmove", detail);
}

static void close_player(player *self) {
    uci_player *engine = (uci_player *)self;
    if (engine->child) {
        log_line(engine, '<', "quit");
        process_write(engine->child, "quit\n", 0);
        process_close(engine->child, QUIT_GRACE_MS);
    }
    for (int i = 0; i < engine->config.setting_count; i++)
        free(engine->setoptions[i]);
    free(engine);
}

status uci_player_open(const uci_config *config, player **opened, error_message *error) {
    uci_player *engine = calloc(1, sizeof *engine);
    if (!engine)
        return error_set(error, STATUS_FAILED, "out of memory");
    engine->base = (player){prepare, new_game, choose_move, close_player};
    engine->config = *config;
    status result = start(engine, error);
    if (result != STATUS_OK) {
        close_player(&engine->base);
        return result;
    }
    *opened = &engine->base;
    return STATUS_OK;
}

const char *uci_player_name(const player *self) {
    return ((const uci_player *)self)->name;
}

bool uci_player_took(const player *self, int index) {
    return ((const uci_player *)self)->setoptions[index] != NULL;
}

#include "engine/uci_client.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "engine/uci_offer.h"

enum { CANCEL_CHECK_MS = 100, EXIT_WAIT_MS = 200 };

struct uci_client {
    uci_config config;
    process *child;
    char name[UCI_NAME_BYTES];
    char *setoptions[UCI_MAX_SETTINGS]; /* the command for each setting that the engine offers */
    char *queue;                        /* its bytes from `sent` to `queued` have yet to go */
    size_t sent, queued, capacity;
    bool is_deaf; /* something that was sent can never arrive */
};

static int64_t after_ms(int duration_ms) {
    return clock_now_ns(clock_real()) + (int64_t)duration_ms * NS_PER_MS;
}

static void log_lines(const uci_client *client, char direction, const char *lines) {
    uci_log *log = client->config.log;
    while (log && *lines) {
        size_t length = strcspn(lines, "\n");
        if (fprintf(log->stream, "%.6f %s %c %.*s\n", (double)after_ms(0) / NS_PER_SECOND,
                    client->config.log_label, direction, (int)length, lines) < 0)
            atomic_store(&log->failure, errno);
        lines += length + (lines[length] != '\0');
    }
}

/* Whether some is still left. */
static bool send_queue(uci_client *client) {
    size_t written = 0;
    if (client->sent < client->queued && !client->is_deaf) {
        client->is_deaf = !process_write_some(client->child, client->queue + client->sent,
                                              client->queued - client->sent, &written);
    }
    client->sent += written;
    return client->sent < client->queued && !client->is_deaf;
}

static bool make_room(uci_client *client, size_t length) {
    if (client->queued + length <= client->capacity)
        return true;
    size_t left = client->queued - client->sent;
    size_t capacity = 2 * (left + length) + BUFSIZ;
    char *queue = malloc(capacity);
    if (!queue)
        return false;
    if (left)
        memcpy(queue, client->queue + client->sent, left);
    free(client->queue);
    client->queue = queue;
    client->sent = 0;
    client->queued = left;
    client->capacity = capacity;
    return true;
}

void uci_client_send(uci_client *client, const char *commands) {
    log_lines(client, '<', commands);
    size_t length = strlen(commands);
    client->is_deaf = client->is_deaf || !make_room(client, length);
    if (client->is_deaf || !length)
        return;
    memcpy(client->queue + client->queued, commands, length);
    client->queued += length;
    send_queue(client);
}

/* A line, or PROCESS_TIMED_OUT once there is reason to look again. */
static process_io next_line(uci_client *client, int64_t deadline_ns, char **line) {
    if (client->sent < client->queued) {
        process_io io = process_read_line(client->child, 0, line);
        if (io != PROCESS_TIMED_OUT || client->is_deaf)
            return io;
    }
    int64_t wake_ns = client->is_deaf ? 0 : deadline_ns;
    if (!send_queue(client))
        return process_read_line(client->child, wake_ns, line);
    process_await_either(client->child, wake_ns);
    return PROCESS_TIMED_OUT;
}

uci_outcome uci_client_receive(uci_client *client, int64_t deadline_ns, uci_reply *reply) {
    while (!client->config.stop || !atomic_load(client->config.stop)) {
        char *line = NULL;
        int64_t wake_ns = after_ms(CANCEL_CHECK_MS);
        process_io io = next_line(client, wake_ns < deadline_ns ? wake_ns : deadline_ns, &line);
        if (io == PROCESS_READY) {
            log_lines(client, '>', line);
            uci_reply_read(line, reply);
            return UCI_HEARD;
        }
        /* A child of the engine's may be holding the pipe open. */
        if (io == PROCESS_CLOSED || client->is_deaf || process_wait(client->child, 0, NULL))
            return UCI_ENDED;
        if (after_ms(0) >= deadline_ns)
            return UCI_SILENT;
    }
    return UCI_CANCELLED;
}

uci_outcome uci_client_await(uci_client *client, int64_t deadline_ns, uci_reply *reply) {
    return after_ms(0) >= deadline_ns ? UCI_SILENT : uci_client_receive(client, deadline_ns, reply);
}

void uci_client_explain(uci_client *client, uci_outcome outcome, const char *expected,
                        error_message *detail) {
    int code = 0;
    if (outcome == UCI_SILENT) {
        error_set(detail, STATUS_FAILED, "no %s came in time", expected);
    } else if (outcome != UCI_ENDED) {
        error_set(detail, STATUS_FAILED, "it was stopped before %s", expected);
    } else if (!process_wait(client->child, after_ms(EXIT_WAIT_MS), &code)) {
        error_set(detail, STATUS_FAILED, "it closed a pipe before %s", expected);
    } else {
        error_set(detail, STATUS_FAILED, "it %s %d before %s",
                  code < 0 ? "died of signal" : "exited with status", abs(code), expected);
    }
}

uci_outcome uci_client_settle(uci_client *client, error_message *detail) {
    uci_client_send(client, "isready\n");
    int64_t deadline_ns = after_ms(0) + client->config.timeout_ns;
    uci_reply reply;
    uci_outcome outcome;
    while ((outcome = uci_client_await(client, deadline_ns, &reply)) == UCI_HEARD)
        if (reply.kind == REPLY_READY_OK)
            return UCI_HEARD;
    uci_client_explain(client, outcome, "readyok", detail);
    return outcome;
}

static status take_offer(uci_client *client, char *words, error_message *error) {
    uci_offer offer;
    bool is_offer = uci_offer_read(words, &offer);
    for (int i = 0; is_offer && i < client->config.setting_count; i++) {
        const char *setting = client->config.settings[i];
        if (client->setoptions[i] || !uci_setting_names(setting, offer.name))
            continue;
        char command[UCI_SETOPTION_BYTES];
        if (uci_offer_setoption(&offer, setting, command, error) != STATUS_OK)
            return STATUS_BAD_INPUT;
        client->setoptions[i] = strdup(command);
        if (!client->setoptions[i])
            return error_set(error, STATUS_FAILED, "out of memory");
    }
    return STATUS_OK;
}

static status start_up_status(uci_outcome outcome) {
    if (outcome == UCI_HEARD)
        return STATUS_OK;
    return outcome == UCI_CANCELLED ? STATUS_END : STATUS_BAD_INPUT;
}

static status shake_hands(uci_client *client, error_message *error) {
    int64_t deadline_ns = after_ms(0) + client->config.timeout_ns;
    uci_client_send(client, "uci\n");
    uci_reply reply;
    uci_outcome outcome;
    while ((outcome = uci_client_await(client, deadline_ns, &reply)) == UCI_HEARD) {
        if (reply.kind == REPLY_UCI_OK)
            return STATUS_OK;
        if (reply.kind == REPLY_NAME && *reply.text)
            snprintf(client->name, sizeof client->name, "%s", reply.text);
        status result =
            reply.kind == REPLY_OPTION ? take_offer(client, reply.text, error) : STATUS_OK;
        if (result != STATUS_OK)
            return result;
    }
    uci_client_explain(client, outcome, "uciok", error);
    return start_up_status(outcome);
}

static status send_settings(uci_client *client, error_message *error) {
    for (int i = 0; i < client->config.setting_count; i++)
        if (client->setoptions[i])
            uci_client_send(client, client->setoptions[i]);
    return start_up_status(uci_client_settle(client, error));
}

static status launch(uci_client *client, const char *const *argv, error_message *error) {
    const char *slash = strrchr(argv[0], '/');
    snprintf(client->name, sizeof client->name, "%s", slash ? slash + 1 : argv[0]);
    process_options options = {argv, .input = STREAM_PIPE, .output = STREAM_PIPE,
                               .gentle_orphaning = client->config.gentle_orphaning};
    return process_start(&options, &client->child, error);
}

static status launch_command(uci_client *client, error_message *error) {
    char *command = strdup(client->config.command);
    if (!command)
        return error_set(error, STATUS_FAILED, "out of memory");
    const char *argv[PROCESS_MAX_WORDS + 1];
    status result = process_split_command(command, argv, error);
    if (result == STATUS_OK)
        result = launch(client, argv, error);
    free(command);
    return result;
}

status uci_client_start(const uci_config *config, uci_client **opened, error_message *error) {
    uci_client *client = calloc(1, sizeof *client);
    *opened = NULL;
    if (!client)
        return error_set(error, STATUS_FAILED, "out of memory");
    client->config = *config;
    status result =
        config->argv ? launch(client, config->argv, error) : launch_command(client, error);
    if (result == STATUS_OK)
        *opened = client;
    else
        free(client);
    return result;
}

status uci_client_open(const uci_config *config, uci_client **opened, error_message *error) {
    status result = uci_client_start(config, opened, error);
    if (!*opened)
        return result;
    result = shake_hands(*opened, error);
    if (result == STATUS_OK)
        result = send_settings(*opened, error);
    if (result == STATUS_OK)
        return STATUS_OK;
    uci_client_close(*opened, 0);
    *opened = NULL;
    return error_prefix(
        error, result, "UCI engine \"%.200s\": ", config->argv ? config->argv[0] : config->command);
}

void uci_client_close(uci_client *client, int grace_ms) {
    if (!client)
        return;
    if (grace_ms > 0)
        uci_client_send(client, "quit\n");
    process_close(client->child, grace_ms);
    for (int i = 0; i < client->config.setting_count; i++)
        free(client->setoptions[i]);
    free(client->queue);
    free(client);
}

int uci_client_descriptor(const uci_client *client) {
    return process_output_descriptor(client->child);
}

const char *uci_client_name(const uci_client *client) {
    return client->name;
}

bool uci_client_took(const uci_client *client, int index) {
    return client->setoptions[index] != NULL;
}

#include "web/server.h"

#include <fcntl.h>
#include <microhttpd.h>
#include <poll.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/util.h"
#include "web/assets.h"
#include "web/broadcast.h"
#include "web/routes.h"

enum {
    /* Spectators' streams may take half, and one address a quarter, so the player always gets in.
     */
    CONNECTIONS_MAX = 4096,
    CONNECTION_BYTES = 16 << 10,
    CONNECTION_IDLE_SECONDS = 15,
    OWN_DESCRIPTORS = 64,
    STREAM_BLOCK_BYTES = 4096,
    /* A sender that is cut off may never read the refusal, so this much is read and dropped. */
    DRAINED_MAX_BYTES = 16 << 20,
};

typedef struct stream {
    LIST_ENTRY(stream) others;
    web_server *server;
    struct MHD_Connection *connection;
    bool is_suspended, is_once;
    broadcast_cursor cursor;
} stream;

struct web_server {
    struct MHD_Daemon *daemon;
    web_site site;
    broadcast *events;
    LIST_HEAD(, stream) streams;
    int spectators, spectators_max;
    bool is_closing;
};

typedef struct {
    size_t bytes;
    char text[WEB_BODY_MAX_BYTES];
} request_body;

static ssize_t read_stream(void *context, uint64_t offset, char *buffer, size_t room) {
    (void)offset;
    stream *listener = context;
    if (listener->server->is_closing)
        return MHD_CONTENT_READER_END_OF_STREAM;
    size_t bytes = broadcast_read(listener->server->events, &listener->cursor, buffer, room);
    if (bytes == 0 && listener->is_once)
        return MHD_CONTENT_READER_END_OF_STREAM;
    if (bytes == 0) {
        listener->is_suspended = true;
        MHD_suspend_connection(listener->connection);
    }
    return (ssize_t)bytes;
}

static void end_stream(void *context) {
    stream *listener = context;
    listener->server->spectators -= listener->cursor.who.role == ROLE_SPECTATOR;
    LIST_REMOVE(listener, others);
    broadcast_leave(&listener->cursor);
    free(listener);
}

static struct MHD_Response *open_stream(web_server *self, struct MHD_Connection *connection,
                                        const web_reply *reply) {
    stream *listener = malloc(sizeof *listener);
    if (!listener)
        return NULL;
    *listener = (stream){.server = self,
                         .connection = connection,
                         .is_once = reply->is_once,
                         .cursor = {reply->who, .wants_hall = reply->wants_hall}};
    LIST_INSERT_HEAD(&self->streams, listener, others);
    self->spectators += reply->who.role == ROLE_SPECTATOR;
    struct MHD_Response *response = MHD_create_response_from_callback(
        MHD_SIZE_UNKNOWN, STREAM_BLOCK_BYTES, read_stream, listener, end_stream);
    if (!response)
        end_stream(listener);
    return response;
}

static struct MHD_Response *open_file(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor < 0
               ? NULL
               : MHD_create_response_from_fd((size_t)lseek(descriptor, 0, SEEK_END), descriptor);
}

static enum MHD_Result send_reply(web_server *self, struct MHD_Connection *connection,
                                  web_reply reply) {
    static const char *const headers[][2] = {
        {"Cache-Control", "no-store"},
        /* The chessboard sets styles on the piece that is being dragged. */
        {"Content-Security-Policy", "default-src 'self'; style-src 'self' 'unsafe-inline'; "
                                    "frame-ancestors 'none'; base-uri 'none'; form-action 'none'"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Referrer-Policy", "same-origin"},
        {"X-Content-Type-Options", "nosniff"},
    };
    if (reply.kind == BODY_STREAM && reply.who.role == ROLE_SPECTATOR &&
        self->spectators >= self->spectators_max)
        reply = routes_refuse(MHD_HTTP_SERVICE_UNAVAILABLE, "there is no room for more spectators");
    struct MHD_Response *response =
        reply.kind == BODY_STREAM ? open_stream(self, connection, &reply)
        : reply.kind == BODY_FILE
            ? open_file(reply.body)
            : MHD_create_response_from_buffer(
                  reply.bytes, (void *)reply.body,
                  reply.kind == BODY_ALLOCATED ? MHD_RESPMEM_MUST_FREE : MHD_RESPMEM_PERSISTENT);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, "Content-Type", reply.type);
    for (int i = 0; i < COUNT_OF(headers); i++)
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    enum MHD_Result result = MHD_queue_response(connection, reply.code, response);
    MHD_destroy_response(response);
    return result;
}

static const char *header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static const char *query(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
}

/* Called for the headers, then for each piece of the body, then once more. */
static enum MHD_Result handle(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *piece,
                              size_t *piece_bytes, void **state) {
    (void)version;
    request_body *body = *state;
    if (!body) {
        int64_t promised = 0;
        const char *length = header(connection, "Content-Length");
        if (!(*state = body = calloc(1, sizeof *body)))
            return MHD_NO;
        if (!length || !text_to_int(length, &promised) || promised <= DRAINED_MAX_BYTES)
            return MHD_YES;
        body->bytes = (size_t)promised;
    } else if (*piece_bytes > 0) {
        if (body->bytes + *piece_bytes <= sizeof body->text)
            memcpy(body->text + body->bytes, piece, *piece_bytes);
        body->bytes += *piece_bytes;
        *piece_bytes = 0;
        return body->bytes <= DRAINED_MAX_BYTES ? MHD_YES : MHD_NO;
    }
    web_server *self = context;
    web_request request = {method,
                           path,
                           header(connection, "Host"),
                           header(connection, "Origin"),
                           header(connection, "Authorization"),
                           query(connection, "key"),
                           query(connection, "board"),
                           query(connection, "game"),
                           query(connection, "once"),
                           body->text,
                           body->bytes};
    return send_reply(self, connection, routes_answer(&self->site, &request));
}

static void end_request(void *context, struct MHD_Connection *connection, void **state,
                        enum MHD_RequestTerminationCode cause) {
    (void)context, (void)connection, (void)cause;
    free(*state);
    *state = NULL;
}

static unsigned claim_descriptors(void) {
    struct rlimit limit = {0};
    rlim_t wanted = CONNECTIONS_MAX + OWN_DESCRIPTORS;
    getrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur < wanted) {
        limit.rlim_cur = limit.rlim_max < wanted ? limit.rlim_max : wanted;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
    return limit.rlim_cur < wanted ? (unsigned)limit.rlim_cur * 7 / 8 : CONNECTIONS_MAX;
}

status web_server_check_build(error_message *error) {
    return web_asset_find("/node_modules/cm-chessboard/LICENSE")
               ? STATUS_OK
               : error_set(error, STATUS_BAD_INPUT,
                           "this build has no web page: install npm, so that CMake can fetch "
                           "cm-chessboard, and build again; or use 'zaffre play'");
}

status web_server_open(exhibition *match, const access_keys *access, const web_listener *listener,
                       web_server **opened, error_message *error) {
    web_server *self = calloc(1, sizeof *self);
    unsigned connections = claim_descriptors();
    if (self && (self->events = broadcast_create())) {
        self->site = (web_site){.match = match, .access = *access, .url = listener->url};
        broadcast_update(self->events, match, clock_now_ns(clock_real()));
        self->spectators_max = (int)connections / 2;
        self->daemon = MHD_start_daemon(
            MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, handle, self,
            MHD_OPTION_LISTEN_SOCKET, listener->socket, MHD_OPTION_CONNECTION_LIMIT, connections,
            MHD_OPTION_PER_IP_CONNECTION_LIMIT, (unsigned)CONNECTIONS_MAX / 4,
            MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES,
            MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)CONNECTION_IDLE_SECONDS,
            MHD_OPTION_NOTIFY_COMPLETED, end_request, NULL, MHD_OPTION_END);
    }
    if (!self || !self->daemon) {
        web_server_close(self);
        return error_set(error, STATUS_FAILED, "cannot start the web server");
    }
    *opened = self;
    return STATUS_OK;
}

static void wake_streams(web_server *self) {
    stream *listener;
    LIST_FOREACH(listener, &self->streams, others) {
        if (listener->is_suspended &&
            (self->is_closing || broadcast_has_news(self->events, &listener->cursor))) {
            MHD_resume_connection(listener->connection);
            listener->is_suspended = false;
        }
    }
    MHD_run(self->daemon);
}

void web_server_close(web_server *self) {
    if (!self)
        return;
    self->is_closing = true;
    if (self->daemon) {
        wake_streams(self);
        MHD_stop_daemon(self->daemon);
    }
    broadcast_destroy(self->events);
    free(self->site.public_pgn);
    free(self);
}

void web_server_step(web_server *self) {
    MHD_UNSIGNED_LONG_LONG wait_ms = EXHIBITION_STEP_MS;
    MHD_get_timeout(self->daemon, &wait_ms);
    struct pollfd waiting[] = {
        {MHD_get_daemon_info(self->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN, 0},
        {exhibition_descriptor(self->site.match), POLLIN, 0}};
    poll(waiting, COUNT_OF(waiting),
         wait_ms < EXHIBITION_STEP_MS ? (int)wait_ms : EXHIBITION_STEP_MS);
    MHD_run(self->daemon);
    exhibition_step(self->site.match);
    if (broadcast_update(self->events, self->site.match, clock_now_ns(clock_real())))
        wake_streams(self);
}

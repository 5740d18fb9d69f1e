#include "web/broadcast.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"

enum { DELAYED_MAX = 1024 };

static const struct {
    const char *name;
    int64_t least_ms; /* between two events */
    int64_t
        most_ms; /* if not 0: the heartbeat by which either end notices that the other is gone */
    bool is_of_one_board;
    bool is_thinking; /* it is the same for all, but reaches spectators late and players never */
} views[VIEWS] = {
    [VIEW_MATCH] = {"match", 0, 0, true, false},
    [VIEW_CLOCKS] = {"clocks", 0, 1000, true, false},
    [VIEW_HALL] = {"hall", 400, 2000, false, false},
    [VIEW_MACHINE] = {"machine", 300, 0, false, true},
    [VIEW_ANALYSIS] = {"analysis", 300, 0, true, true},
};

struct broadcast_event {
    int holders;
    uint64_t serial;
    int64_t made_ns;
    size_t bytes;
    char text[];
};

typedef struct {
    broadcast_event *newest;
    uint64_t stamp;
} channel;

typedef struct {
    int seconds;
    int first, count;
    broadcast_event *events[DELAYED_MAX]; /* a ring, oldest first */
    uint64_t last_serial;
} delay_line;

/* One view, for those who may see it at once and for spectators. */
typedef struct {
    channel live, public;
    delay_line *line; /* between the two, once there has been a delay */
} feed;

struct broadcast {
    uint64_t serial;
    feed feeds[VIEWS][CHESSBOARDS_MAX];
};

/* Points `holder` at another event, or at none. */
static void hold(broadcast_event **holder, broadcast_event *event) {
    if (event)
        event->holders++;
    if (*holder && --(*holder)->holders == 0)
        free(*holder);
    *holder = event;
}

/* Takes over `view`. */
static void publish(broadcast *self, channel *to, view_kind kind, json_t *view, int64_t now_ns) {
    static const char format[] = "event: %s\ndata: %s\n\n";
    char *data = json_dumps(view, JSON_COMPACT);
    size_t room = data ? sizeof format + strlen(views[kind].name) + strlen(data) : 0;
    broadcast_event *event = data ? malloc(sizeof *event + room) : NULL;
    if (event) {
        *event = (broadcast_event){.serial = ++self->serial, .made_ns = now_ns};
        event->bytes = (size_t)snprintf(event->text, room, format, views[kind].name, data);
        hold(&to->newest, event);
    }
    free(data);
    json_decref(view);
}

static void drop_oldest(delay_line *line) {
    hold(&line->events[line->first], NULL);
    line->first = (line->first + 1) % DELAYED_MAX;
    line->count--;
}

static void empty_line(delay_line *line) {
    while (line->count > 0)
        drop_oldest(line);
    line->last_serial = 0;
}

broadcast *broadcast_create(void) {
    return calloc(1, sizeof(broadcast));
}

void broadcast_destroy(broadcast *self) {
    for (view_kind kind = 0; self && kind < VIEWS; kind++) {
        for (feed *at = self->feeds[kind]; at < self->feeds[kind] + CHESSBOARDS_MAX; at++) {
            if (at->line)
                empty_line(at->line);
            free(at->line);
            hold(&at->live.newest, NULL);
            hold(&at->public.newest, NULL);
        }
    }
    free(self);
}

/* Under a long delay the events are thinned out, so that the ring holds all that it must. */
static void enter_line(delay_line *line, broadcast_event *newest, int64_t delay_ns,
                       int64_t now_ns) {
    int end = line->first + line->count;
    if (!newest || newest->serial == line->last_serial || line->count == DELAYED_MAX ||
        (line->count > 0 &&
         now_ns - line->events[(end - 1) % DELAYED_MAX]->made_ns < 2 * delay_ns / DELAYED_MAX))
        return;
    hold(&line->events[end % DELAYED_MAX], newest);
    line->count++;
    line->last_serial = newest->serial;
}

/* Returns whether an event came out of its delay. */
static bool pass_on_late(broadcast *self, feed *at, view_kind kind, int seconds, int64_t now_ns) {
    if (!at->line && seconds == 0) {
        hold(&at->public.newest, at->live.newest);
        return false;
    }
    if (!at->line && !(at->line = calloc(1, sizeof *at->line)))
        return false;
    delay_line *line = at->line;
    if (seconds != line->seconds) {
        empty_line(line);
        if (kind == VIEW_ANALYSIS)
            publish(self, &at->public, kind, json_object(), now_ns);
        line->seconds = seconds;
    }
    int64_t delay_ns = (int64_t)seconds * NS_PER_SECOND;
    if (seconds != ANALYSIS_HIDDEN)
        enter_line(line, at->live.newest, delay_ns, now_ns);
    bool has_news = false;
    while (line->count > 0 && now_ns - line->events[line->first]->made_ns >= delay_ns) {
        hold(&at->public.newest, line->events[line->first]);
        drop_oldest(line);
        has_news = true;
    }
    return has_news;
}

static void refresh(broadcast *self, const exhibition *match, channel *to, viewer who,
                    view_kind kind, int64_t now_ns) {
    uint64_t stamp = exhibition_view_stamp(match, who, kind);
    int64_t age_ms = to->newest ? (now_ns - to->newest->made_ns) / NS_PER_MS : 0;
    if (!to->newest || (stamp != to->stamp && age_ms >= views[kind].least_ms) ||
        (views[kind].most_ms && age_ms >= views[kind].most_ms)) {
        publish(self, to, kind, exhibition_view(match, who, kind), now_ns);
        to->stamp = stamp;
    }
}

bool broadcast_update(broadcast *self, const exhibition *match, int64_t now_ns) {
    uint64_t serial_before = self->serial;
    bool has_late_news = false;
    for (view_kind kind = 0; kind < VIEWS; kind++) {
        int boards = views[kind].is_of_one_board ? exhibition_ledger(match)->settings.boards : 1;
        int delay_seconds = exhibition_delay_seconds(match, kind);
        for (int board = 0; board < boards; board++) {
            feed *at = &self->feeds[kind][board];
            refresh(self, match, &at->live, (viewer){ROLE_OPERATOR, board}, kind, now_ns);
            if (views[kind].is_thinking || delay_seconds == 0)
                has_late_news |= pass_on_late(self, at, kind, delay_seconds, now_ns);
            else
                refresh(self, match, &at->public, (viewer){ROLE_SPECTATOR, board}, kind, now_ns);
        }
    }
    return has_late_news || self->serial != serial_before;
}

/* The view's newest event, if it is for this listener and has not been sent. */
static broadcast_event *news_for(const broadcast *self, const broadcast_cursor *cursor,
                                 view_kind kind) {
    bool is_wanted = kind == VIEW_MACHINE || cursor->wants_hall == (kind == VIEW_HALL);
    if (!is_wanted ||
        (cursor->who.role == ROLE_PLAYER && (views[kind].is_thinking || kind == VIEW_HALL)))
        return NULL;
    const feed *at = &self->feeds[kind][views[kind].is_of_one_board ? cursor->who.board : 0];
    broadcast_event *newest =
        cursor->who.role == ROLE_SPECTATOR ? at->public.newest : at->live.newest;
    /* The analyzer forgets that the channel holds what a listener lets go of. */
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc) */
    return newest && newest->serial != cursor->seen[kind] ? newest : NULL;
}

bool broadcast_has_news(const broadcast *self, const broadcast_cursor *cursor) {
    for (view_kind kind = 0; kind < VIEWS; kind++)
        if (news_for(self, cursor, kind))
            return true;
    return false;
}

static bool take_next(const broadcast *self, broadcast_cursor *cursor) {
    for (view_kind kind = 0; kind < VIEWS; kind++) {
        broadcast_event *news = news_for(self, cursor, kind);
        if (news) {
            hold(&cursor->sending, news);
            cursor->seen[kind] = news->serial;
            cursor->sent_bytes = 0;
            return true;
        }
    }
    return false;
}

size_t broadcast_read(const broadcast *self, broadcast_cursor *cursor, char *buffer, size_t room) {
    size_t written = 0;
    while (written < room && (cursor->sending || take_next(self, cursor))) {
        size_t left = cursor->sending->bytes - cursor->sent_bytes;
        size_t bytes = left < room - written ? left : room - written;
        memcpy(buffer + written, cursor->sending->text + cursor->sent_bytes, bytes);
        written += bytes;
        cursor->sent_bytes += bytes;
        if (bytes == left)
            hold(&cursor->sending, NULL);
    }
    return written;
}

void broadcast_leave(broadcast_cursor *cursor) {
    hold(&cursor->sending, NULL);
}

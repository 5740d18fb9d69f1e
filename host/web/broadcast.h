/* The match's views as server-sent events. Each event is a whole view and is made once for all
 * listeners, so one that falls behind skips to the newest, and holds no more than one event. */
#pragma once
#include "exhibition/exhibition.h"

typedef struct broadcast broadcast;
typedef struct broadcast_event broadcast_event;

/* One listener's place. Zero all but the first two. */
typedef struct {
    viewer who;
    bool wants_hall; /* in place of one chessboard; not for a player */
    uint64_t seen[VIEWS];
    broadcast_event *sending;
    size_t sent_bytes;
} broadcast_cursor;

broadcast *broadcast_create(void); /* NULL if memory runs out */
void broadcast_destroy(broadcast *self);

/* Makes the events that are due, and returns whether there were any. */
bool broadcast_update(broadcast *self, const exhibition *match, int64_t now_ns);

bool broadcast_has_news(const broadcast *self, const broadcast_cursor *cursor);

/* Returns how many bytes it wrote; 0 if the listener is up to date. */
size_t broadcast_read(const broadcast *self, broadcast_cursor *cursor, char *buffer, size_t room);
void broadcast_leave(broadcast_cursor *cursor);

#include "cluster/channel.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

static const char *const troubles[] = {
    [RANK_ENDED] = "a rank ended unexpectedly", [RANK_STOPPED] = "a rank was stopped"};

void channel_time_out(channel *self) {
    if (!self->trouble)
        self->trouble = "a rank did not answer in time";
}

bool channel_saw_rank_end(const channel *self) {
    return self->trouble == troubles[RANK_ENDED];
}

static bool await(channel *self, short events, int other, int64_t until_ns) {
    while (!self->trouble) {
        int64_t left_ns = until_ns - clock_now_ns(clock_real());
        int64_t longest_ns = self->watch ? RANK_WATCH_PERIOD_NS : 3600 * (int64_t)NS_PER_SECOND;
        int64_t nap_ns = left_ns < 0 ? 0 : left_ns < longest_ns ? left_ns : longest_ns;
        struct pollfd waiting[] = {{self->socket, events, 0}, {other, POLLIN, 0}};
        ppoll(waiting, 2, &(struct timespec){nap_ns / NS_PER_SECOND, nap_ns % NS_PER_SECOND}, NULL);
        if (waiting[0].revents)
            return true;
        if (self->watch)
            self->trouble = troubles[rank_watch_look(self->watch)];
        if (waiting[1].revents || left_ns <= 0)
            break;
    }
    return false;
}

bool channel_await(channel *self, int other, int64_t until_ns) {
    return await(self, POLLIN, other, until_ns);
}

/* Takes what send or recv returned, and gives how many bytes passed. */
static size_t progress(channel *self, ssize_t count, short events) {
    if (count > 0)
        return (size_t)count;
    if (count == 0 || (errno != EAGAIN && errno != EINTR))
        self->trouble = troubles[RANK_ENDED];
    else if (!await(self, events, -1, self->deadline_ns))
        channel_time_out(self);
    return 0;
}

bool channel_send(channel *self, const void *data, size_t bytes) {
    for (size_t done = 0; done < bytes && !self->trouble;)
        done += progress(self,
                         send(self->socket, (const char *)data + done, bytes - done,
                              MSG_NOSIGNAL | MSG_DONTWAIT),
                         POLLOUT);
    return !self->trouble;
}

bool channel_receive(channel *self, void *data, size_t bytes) {
    for (size_t done = 0; done < bytes && !self->trouble;)
        done += progress(self, recv(self->socket, (char *)data + done, bytes - done, MSG_DONTWAIT),
                         POLLIN);
    return !self->trouble;
}

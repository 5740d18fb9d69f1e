/* How ranks reach each other. Messages from one rank to another arrive whole and in order. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

enum { TRANSPORT_MESSAGE_MAX_BYTES = 2560 };

typedef struct transport transport;
struct transport {
    int rank;
    int size;
    /* Copies the message, and does not wait for the receiver. */
    void (*send)(transport *link, int to, const void *message, size_t length);
    /* Does not block. `message` has room for TRANSPORT_MESSAGE_MAX_BYTES. */
    bool (*receive)(transport *link, int *from, void *message);
    /* For each rank, the first rank on its host. NULL if all share one hash table. */
    const int *host_leaders;
};

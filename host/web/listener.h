/* The socket that the server listens on. */
#pragma once
#include <stdbool.h>

#include "base/error.h"

typedef struct {
    int socket;
    bool is_loopback;
    char url[256]; /* by which others can reach it, with no slash at the end */
} web_listener;

/* `address` is numeric, or "localhost". Port 0 takes any that is free. */
status web_listen(const char *address, int port, web_listener *listener, error_message *error);

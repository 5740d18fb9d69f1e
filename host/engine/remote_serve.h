/* What a launched rank does. Rank 0 makes the calls that come over the launcher's socket. */
#pragma once
#include "base/error.h"

/* Returns when the socket closes. */
status remote_serve(const char *socket_path, error_message *error);

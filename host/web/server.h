/* An exhibition's web server, on libmicrohttpd. It runs on its caller's thread, in steps. */
#pragma once
#include "exhibition/exhibition.h"
#include "web/access.h"
#include "web/listener.h"

typedef struct web_server web_server;

/* Fails if the build could not fetch the page's chessboard. */
status web_server_check_build(error_message *error);

/* Takes over the listener's socket. The match and the listener must outlive the server. */
status web_server_open(exhibition *match, const access_keys *access, const web_listener *listener,
                       web_server **opened, error_message *error);
void web_server_close(web_server *self); /* takes NULL */

/* Waits at most EXHIBITION_STEP_MS, then steps the match and serves whoever is waiting. */
void web_server_step(web_server *self);

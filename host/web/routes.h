/* What each request means, apart from the library that carries it. */
#pragma once
#include "exhibition/exhibition.h"
#include "web/access.h"

enum { WEB_BODY_MAX_BYTES = 4096 };

typedef struct {
    const char *method, *path;
    /* Each of these may be NULL. */
    const char *host, *origin, *authorization;
    const char *query_key; /* only for reading: a browser's event stream cannot send a header */
    const char *board, *game, *once; /* the rest of the query */
    const char *body;
    size_t body_bytes; /* past the limit, the body itself is not looked at */
} web_request;

typedef enum { BODY_CONSTANT, BODY_ALLOCATED, BODY_FILE, BODY_STREAM } body_kind;

typedef struct {
    unsigned code;
    const char *type;
    body_kind kind;
    const void *body; /* the caller frees one that is allocated; for a file, its path */
    size_t bytes;
    /* Of a stream. */
    viewer who;
    bool wants_hall;
    bool is_once; /* it ends when the listener is up to date */
} web_reply;

typedef struct {
    exhibition *match;
    access_keys access;
    const char *url; /* by which others reach it */
    /* The PGN for anyone, kept so that asking for it often costs little. The owner frees it. */
    char *public_pgn;
    uint64_t public_pgn_stamp;
} web_site;

web_reply routes_answer(web_site *site, const web_request *request);

/* A reply whose JSON has the reason as `error`. */
web_reply routes_refuse(unsigned code, const char *reason);

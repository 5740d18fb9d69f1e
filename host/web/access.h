/* The secrets in the players' and the operator's links. */
#pragma once
#include "exhibition/exhibition.h"

enum { ACCESS_KEY_DIGITS = 32 };

extern const char *const access_role_names[ROLES];

typedef struct {
    char keys[ROLES][ACCESS_KEY_DIGITS + 1];                 /* a spectator's is empty */
    char board_keys[CHESSBOARDS_MAX][ACCESS_KEY_DIGITS + 1]; /* the first is the player's */
} access_keys;

/* Reads those kept in the match's folder, so that links outlive a restart; or makes them. */
status access_keys_open(const char *folder, access_keys *access, error_message *error);

/* Finds the role, and a player's chessboard. With no `key` it is a spectator; false for a wrong
 * one. */
bool access_identify(const access_keys *access, int boards, const char *key, viewer *who);

enum { ACCESS_LINK_BYTES = 384 };

/* The secret follows a '#', so a browser does not send it on as part of an address. */
char *access_link(const access_keys *access, const char *url, viewer who,
                  char link[ACCESS_LINK_BYTES]);

#include "web/access.h"

#include <limits.h>
#include <sodium.h>
#include <string.h>
#include <sys/stat.h>

#include "base/line_reader.h"
#include "base/safe_file.h"
#include "base/text.h"

#define FORMAT_NAME "zaffre-keys"
#define FORMAT_VERSION "1"

const char *const access_role_names[ROLES] = {"spectator", "player", "operator"};

static status read_keys(const char *path, access_keys *access, error_message *error) {
    line_reader *reader = NULL;
    status result = line_reader_open(path, &reader, error);
    for (char *line; result == STATUS_OK && line_reader_next(reader, &line, NULL) == STATUS_OK;) {
        const char *name = text_next_word(&line);
        const char *key = text_trim(line);
        if (name && strcmp(name, FORMAT_NAME) == 0 && strcmp(key, FORMAT_VERSION) != 0)
            result = error_set(error, STATUS_BAD_INPUT,
                               "%s has another version than this program reads; use a newer one, "
                               "or delete it to get new links",
                               path);
        int role = name ? text_index_of(name, access_role_names, ROLES) : ROLES;
        if (role > ROLE_SPECTATOR && role < ROLES && strlen(key) == ACCESS_KEY_DIGITS &&
            strspn(key, "0123456789abcdef") == ACCESS_KEY_DIGITS)
            memcpy(access->keys[role], key, ACCESS_KEY_DIGITS);
    }
    line_reader_close(reader);
    if (result == STATUS_OK && (!*access->keys[ROLE_PLAYER] || !*access->keys[ROLE_OPERATOR]))
        return error_set(error, STATUS_BAD_INPUT, "%s is damaged; delete it to get new links",
                         path);
    return result;
}

static status make_keys(const char *path, access_keys *access, error_message *error) {
    safe_file file;
    mode_t usual = umask(0077);
    status result = safe_file_open(&file, path, error);
    umask(usual);
    if (result != STATUS_OK)
        return result;
    fputs(FORMAT_NAME " " FORMAT_VERSION "\n", file.stream);
    for (int role = ROLE_PLAYER; role < ROLES; role++) {
        unsigned char secret[ACCESS_KEY_DIGITS / 2];
        randombytes_buf(secret, sizeof secret);
        sodium_bin2hex(access->keys[role], sizeof access->keys[role], secret, sizeof secret);
        fprintf(file.stream, "%s %s\n", access_role_names[role], access->keys[role]);
    }
    return safe_file_commit(&file, error);
}

/* From the operator's, so that one player's key tells nothing of another's. */
static void derive_board_keys(access_keys *access) {
    memcpy(access->board_keys[0], access->keys[ROLE_PLAYER], sizeof access->board_keys[0]);
    for (int board = 1; board < CHESSBOARDS_MAX; board++) {
        unsigned char secret[ACCESS_KEY_DIGITS / 2];
        crypto_generichash(secret, sizeof secret, &(unsigned char){(unsigned char)board}, 1,
                           (const unsigned char *)access->keys[ROLE_OPERATOR], ACCESS_KEY_DIGITS);
        sodium_bin2hex(access->board_keys[board], sizeof access->board_keys[board], secret,
                       sizeof secret);
    }
}

status access_keys_open(const char *folder, access_keys *access, error_message *error) {
    char path[PATH_MAX];
    struct stat file;
    snprintf(path, sizeof path, "%s/secret-keys", folder);
    *access = (access_keys){0};
    if (sodium_init() < 0)
        return error_set(error, STATUS_FAILED, "there is no source of random numbers");
    status result =
        stat(path, &file) == 0 ? read_keys(path, access, error) : make_keys(path, access, error);
    derive_board_keys(access);
    return result;
}

static bool is_key(const char *given, const char *key) {
    return strlen(given) == ACCESS_KEY_DIGITS && sodium_memcmp(given, key, ACCESS_KEY_DIGITS) == 0;
}

bool access_identify(const access_keys *access, int boards, const char *key, viewer *who) {
    *who = (viewer){.role = ROLE_SPECTATOR};
    if (key && is_key(key, access->keys[ROLE_OPERATOR]))
        who->role = ROLE_OPERATOR;
    for (int board = 0; key && board < boards; board++)
        if (is_key(key, access->board_keys[board]))
            *who = (viewer){ROLE_PLAYER, board};
    return !key || who->role != ROLE_SPECTATOR;
}

char *access_link(const access_keys *access, const char *url, viewer who,
                  char link[ACCESS_LINK_BYTES]) {
    static const char *const paths[ROLES] = {"/", "/play#", "/operate#"};
    snprintf(link, ACCESS_LINK_BYTES, "%s%s%s", url, paths[who.role],
             who.role == ROLE_PLAYER ? access->board_keys[who.board] : access->keys[who.role]);
    return link;
}

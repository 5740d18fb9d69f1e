/* zaffre serve: an exhibition match in the browser. */
#include <string.h>

#include "base/json.h"
#include "cli/command.h"
#include "cli/exhibition_flags.h"
#include "cli/narration.h"
#include "web/listener.h"
#include "web/server.h"

static void print_record(void *context, const ledger *match, const json_t *record) {
    (void)context;
    narrate_record(match, record);
}

static void print_links_as_json(const access_keys *access, const char *url, int boards) {
    char link[ACCESS_LINK_BYTES];
    json_writer json = json_begin(stdout);
    for (viewer_role role = 0; role < ROLES; role++)
        json_put_string(&json, access_role_names[role],
                        access_link(access, url, (viewer){.role = role}, link));
    if (boards > 1) {
        json_open_array(&json, "players");
        for (int board = 0; board < boards; board++)
            json_put_string(&json, NULL,
                            access_link(access, url, (viewer){ROLE_PLAYER, board}, link));
        json_close_array(&json);
    }
    json_end(&json);
}

static void print_links(const char *folder, const web_listener *listener, const access_keys *access,
                        int boards) {
    char link[ACCESS_LINK_BYTES];
    printf("\nThe match is kept in %s. Ctrl-C stops it, with nothing lost.\n\n", folder);
    for (viewer_role role = 0; role < ROLES; role++)
        if (role != ROLE_PLAYER || boards == 1)
            printf("  %-10s %s\n", access_role_names[role],
                   access_link(access, listener->url, (viewer){.role = role}, link));
    for (int board = 0; board < boards && boards > 1; board++)
        printf("  board %-4d %s\n", board + 1,
               access_link(access, listener->url, (viewer){ROLE_PLAYER, board}, link));
    puts(listener->is_loopback
             ? "\nOnly this machine can open these; --listen 0.0.0.0 lets a hall's network in."
             : "\nKeep all but the first secret: whoever has one can move.");
}

static status take_url(const char *url, web_listener *listener, error_message *error) {
    const char *host = strncmp(url, "http://", 7) == 0    ? url + 7
                       : strncmp(url, "https://", 8) == 0 ? url + 8
                                                          : "";
    size_t length =
        strspn(host, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-:[]");
    if (!length || (host[length] && strcmp(host + length, "/") != 0) ||
        strlen(url) >= sizeof listener->url)
        return error_set(error, STATUS_BAD_INPUT,
                         "--url is an address with no path, such as http://chess.local:8097");
    snprintf(listener->url, sizeof listener->url, "%.*s", (int)(host + length - url), url);
    listener->is_loopback = false;
    return STATUS_OK;
}

static int serve(exhibition_flags *flags, const web_listener *listener) {
    const volatile sig_atomic_t *is_interrupted;
    exhibition *match;
    error_message error;
    flags->options.on_record = flags->as_json ? NULL : print_record;
    status result = exhibition_flags_open(flags, &match, &is_interrupted, &error);
    if (result != STATUS_OK)
        return cli_fail(result, &error);
    access_keys access;
    web_server *server = NULL;
    result = access_keys_open(flags->options.folder, &access, &error);
    if (result == STATUS_OK)
        result = web_server_open(match, &access, listener, &server, &error);
    int boards = exhibition_ledger(match)->settings.boards;
    if (result == STATUS_OK && flags->as_json)
        print_links_as_json(&access, listener->url, boards);
    else if (result == STATUS_OK)
        print_links(flags->options.folder, listener, &access, boards);
    while (result == STATUS_OK && !*is_interrupted)
        web_server_step(server);
    web_server_close(server);
    int exit_status = exhibition_flags_close(flags, match);
    return result == STATUS_OK ? exit_status : cli_fail(result, &error);
}

static int run(int argc, char **argv) {
    const char *address = "127.0.0.1";
    const char *url = NULL;
    int64_t port = 8097;
    exhibition_flags shared;
    const flag flags[] = {
        {"--port", "P", "default 8097; 0 takes any that is free", .integer = &port, .max = 65535},
        {"--listen", "ADDRESS", "such as 0.0.0.0 for every network (default: this machine only)",
         .text = &address},
        {"--url", "URL",
         "how others reach it, for the links and the QR code (default: this machine's address)",
         .text = &url},
        {"--simul", "N", "play this many people at once, each with a link and a clock",
         .integer = &shared.boards, .min = 1, .max = CHESSBOARDS_MAX},
        {"--delay", "SECONDS", "spectators and live.pgn get the moves this late",
         .integer = &shared.delay_seconds, .max = DELAY_MAX_SECONDS},
        {0},
    };
    const flag_syntax syntax = {"serve [options]",
                                "Stages a match against a person, or a simultaneous display, and "
                                "prints links for the player, the operator and the "
                                "spectators. After any stop or crash, the same command resumes it.",
                                flags, exhibition_flags_start(&shared, 6), NULL};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    web_listener listener;
    error_message error;
    if (web_server_check_build(&error) || web_listen(address, (int)port, &listener, &error) ||
        (url && take_url(url, &listener, &error)))
        return cli_fail(STATUS_BAD_INPUT, &error);
    return serve(&shared, &listener);
}

const cli_command cmd_serve = {"serve", "stage a match against a person, in the browser", run};

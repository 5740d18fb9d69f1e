/* zaffre serve: an exhibition match in the browser. */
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

/* The secret follows a '#', so a browser does not send it on as part of an address. */
static void print_links(const exhibition_flags *flags, const web_listener *listener,
                        const access_keys *access) {
    static const char *const paths[ROLES] = {"/", "/play#", "/operate#"};
    json_writer json = flags->as_json ? json_begin(stdout) : (json_writer){0};
    if (!flags->as_json)
        printf("\nThe match is kept in %s. Ctrl-C stops it, with nothing lost.\n\n",
               flags->options.folder);
    for (int role = 0; role < ROLES; role++) {
        char link[256];
        snprintf(link, sizeof link, "%s%s%s", listener->url, paths[role], access->keys[role]);
        if (flags->as_json)
            json_put_string(&json, web_role_names[role], link);
        else
            printf("  %-10s %s\n", web_role_names[role], link);
    }
    if (flags->as_json)
        json_end(&json);
    else if (listener->is_loopback)
        puts("\nOnly this machine can open these; --listen 0.0.0.0 lets a hall's network in.");
    else
        puts("\nKeep the last two secret: whoever has one can move.");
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
        result = web_server_open(match, &access, listener->socket, &server, &error);
    if (result == STATUS_OK)
        print_links(flags, listener, &access);
    while (result == STATUS_OK && !*is_interrupted)
        web_server_step(server);
    web_server_close(server);
    int exit_status = exhibition_flags_close(flags, match);
    return result == STATUS_OK ? exit_status : cli_fail(result, &error);
}

static int run(int argc, char **argv) {
    const char *address = "127.0.0.1";
    int64_t port = 8097;
    exhibition_flags shared;
    const flag flags[] = {
        {"--port", "P", "default 8097; 0 takes any that is free", .integer = &port, .max = 65535},
        {"--listen", "ADDRESS", "such as 0.0.0.0 for every network (default: this machine only)",
         .text = &address},
        {0},
    };
    const flag_syntax syntax = {
        "serve [options]",
        "Stages a match against a person, and prints links for the player, the operator and the "
        "spectators. After any stop or crash, the same command resumes it.",
        flags, exhibition_flags_start(&shared, 6), NULL};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    web_listener listener;
    error_message error;
    if (web_server_check_build(&error) || web_listen(address, (int)port, &listener, &error))
        return cli_fail(STATUS_BAD_INPUT, &error);
    return serve(&shared, &listener);
}

const cli_command cmd_serve = {"serve", "stage a match against a person, in the browser", run};

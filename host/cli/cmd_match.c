/* zaffre match: two UCI engines against each other. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "cli/command.h"
#include "cli/match_flags.h"
#include "cli/match_report.h"

enum { SKIPS_SHOWN = 10, EXIT_SIGNAL_BASE = 128 };

typedef struct {
    match_request request;
    match_tally tally;
    match_report report;
    opening_set *openings;
    char *settings;
    FILE *log;
    /* Started early, to learn names and check options before any file is written. */
    player *first_players[MATCH_PLAYERS];
    char names[MATCH_PLAYERS][UCI_NAME_BYTES + 8];
    char time_controls[MATCH_PLAYERS][TIME_CONTROL_TEXT_BYTES];
} match_command;

/* A signal handler can reach nothing but globals. */
static match_control control;
static atomic_int stopping_signal;

static void on_signal(int number) {
    if (number == SIGCONT) {
        atomic_fetch_add(&control.suspensions, 1);
    } else {
        atomic_store(&stopping_signal, number);
        atomic_store(&control.stop, true);
    }
}

static void catch_signals(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGCONT, &action, NULL);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static void on_skip(void *context, const error_message *reason) {
    match_command *command = context;
    if (command->report.skipped_openings++ < SKIPS_SHOWN) {
        error_message note = *reason;
        error_prefix(&note, STATUS_OK, "skipped an opening: ");
        cli_note(&note);
    }
}

static void on_game(void *context, int index, const game_record *game) {
    match_command *command = context;
    if (ending_is_fault(game->ending))
        match_report_fault(&command->report, index, game);
    if (!command->request.quiet)
        match_report_progress(&command->report);
}

static status open_player(void *context, int table, int which, player **opened,
                          error_message *error) {
    match_command *command = context;
    if (table == 0 && command->first_players[which]) {
        *opened = command->first_players[which];
        command->first_players[which] = NULL;
        return STATUS_OK;
    }
    uci_config config = command->request.entrants[which].config;
    config.stop = &control.stop;
    config.log = command->log;
    snprintf(config.log_label, sizeof config.log_label, "%d.%d", table + 1, which + 1);
    return uci_player_open(&config, command->request.entrants[which].has_virtual_clock, opened,
                           error);
}

static status load_openings(match_command *command, error_message *error) {
    match_request *request = &command->request;
    request->openings.on_skip = on_skip;
    request->openings.context = command;
    status result = openings_open(&request->openings, &command->openings, error);
    if (result != STATUS_OK)
        return result;
    request->match.openings = command->openings;
    error_message note;
    if (command->report.skipped_openings > SKIPS_SHOWN) {
        error_set(&note, STATUS_OK, "skipped %d openings in all", command->report.skipped_openings);
        cli_note(&note);
    }
    int count = openings_count(command->openings);
    if (count > 0 && 2 * count < request->match.games) {
        error_set(&note, STATUS_OK,
                  "the openings repeat after %d games; repeated games make error bars too small",
                  2 * count);
        cli_note(&note);
    }
    return STATUS_OK;
}

/* A misspelt option would spoil a whole match without a sign. */
static status check_options(const match_command *command, int which, error_message *error) {
    const match_entrant *entrant = &command->request.entrants[which];
    player *const *players = command->first_players;
    for (int i = entrant->first_shared_setting; i < entrant->config.setting_count; i++) {
        if (uci_client_took(uci_player_client(players[which]), i))
            continue;
        const char *setting = entrant->config.settings[i];
        error_set(error, STATUS_BAD_INPUT, "%s has no option \"%.*s\"", command->names[which],
                  (int)strcspn(setting, "="), setting);
        if (i >= entrant->first_own_setting ||
            !uci_client_took(uci_player_client(players[!which]), i))
            return STATUS_BAD_INPUT;
        cli_note(error);
    }
    return STATUS_OK;
}

static status meet_engines(match_command *command, error_message *error) {
    const char *names[MATCH_PLAYERS];
    for (int which = 0; which < MATCH_PLAYERS; which++) {
        status result = open_player(command, 0, which, &command->first_players[which], error);
        if (result != STATUS_OK)
            return result;
        const char *given = command->request.entrants[which].name;
        names[which] =
            given ? given : uci_client_name(uci_player_client(command->first_players[which]));
    }
    bool are_alike = strcmp(names[0], names[1]) == 0;
    status result = STATUS_OK;
    for (int which = 0; which < MATCH_PLAYERS && result == STATUS_OK; which++) {
        snprintf(command->names[which], sizeof command->names[which],
                 are_alike ? "%.*s (%d)" : "%.*s", UCI_NAME_BYTES, names[which], which + 1);
        command->report.names[which] = command->names[which];
        result = check_options(command, which, error);
    }
    return result;
}

static status open_log(match_command *command, error_message *error) {
    const char *path = command->request.log_path;
    command->log = path ? fopen(path, "ae") : NULL;
    if (path && !command->log)
        return error_set(error, STATUS_BAD_INPUT, "cannot write %s: %s", path, strerror(errno));
    if (command->log)
        setvbuf(command->log, NULL, _IOLBF, 0);
    return STATUS_OK;
}

static status open_archive(match_command *command, error_message *error) {
    match_request *request = &command->request;
    command->settings = match_flags_settings(request);
    if (!command->settings)
        return error_set(error, STATUS_FAILED, "out of memory");
    archive_options options = {
        .journal_path = request->journal_path,
        .pgn_path = request->pgn_path,
        .settings = command->settings,
        .event = request->event,
    };
    for (int which = 0; which < MATCH_PLAYERS; which++) {
        time_control_format(&request->match.limits[which].clock, command->time_controls[which]);
        options.time_controls[which] = command->time_controls[which];
        options.names[which] = command->names[which];
    }
    status result = archive_open(&options, &command->tally, &request->match.archive, error);
    if (result != STATUS_OK)
        return result;
    cli_note(error);
    command->report.resumed_games = match_score_games(&command->tally.score);
    if (command->report.resumed_games > 0) {
        error_set(error, STATUS_OK, "resuming with the %d games in %s",
                  command->report.resumed_games, request->journal_path);
        cli_note(error);
    }
    return STATUS_OK;
}

/* Reports the games that were played, even after a failure. */
static status play(match_command *command, error_message *error) {
    match_request *request = &command->request;
    request->match.control = &control;
    request->match.open_player = open_player;
    request->match.on_game = on_game;
    request->match.context = command;
    command->report.options = &request->match;
    command->report.tally = &command->tally;
    command->report.start_ns = clock_now_ns(clock_real());
    status result = match_run(&request->match, &command->tally, error);
    match_report_clear(&command->report);
    match_report_summary(&command->report);
    if (request->json)
        match_report_json(&command->report);
    fflush(stdout);
    if (match_is_finished(&request->match, &command->tally))
        return result;
    error_message note;
    error_set(&note, STATUS_OK, "the match is not finished; %s",
              request->journal_path ? "the same command resumes it"
                                    : "one that has a --journal can be resumed");
    cli_note(&note);
    return result == STATUS_OK ? STATUS_END : result;
}

static int run_steps(match_command *command) {
    error_message error = {""};
    status result = load_openings(command, &error);
    catch_signals();
    result = result == STATUS_OK ? open_log(command, &error) : result;
    result = result == STATUS_OK ? meet_engines(command, &error) : result;
    result = result == STATUS_OK ? open_archive(command, &error) : result;
    result = result == STATUS_OK ? play(command, &error) : result;
    if (result == STATUS_END)
        return EXIT_SIGNAL_BASE + atomic_load(&stopping_signal);
    return result == STATUS_OK ? EXIT_DONE : cli_fail(result, &error);
}

static int run(int argc, char **argv) {
    match_command *command = calloc(1, sizeof *command);
    if (!command)
        return cli_fail(STATUS_FAILED, &(error_message){"out of memory"});
    int exit_status = EXIT_DONE;
    if (match_flags_parse(argc, argv, &command->request, &exit_status))
        exit_status = run_steps(command);
    for (int which = 0; which < MATCH_PLAYERS; which++)
        if (command->first_players[which])
            command->first_players[which]->close(command->first_players[which]);
    archive_close(command->request.match.archive);
    openings_close(command->openings);
    if (command->log)
        fclose(command->log);
    free(command->settings);
    free(command);
    return exit_status;
}

const cli_command cmd_match = {"match", "play two UCI engines against each other", run};

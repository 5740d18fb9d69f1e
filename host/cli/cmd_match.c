/* zaffre match: UCI engines against each other. */
#include <signal.h>
#include <stdlib.h>

#include "cli/command.h"
#include "cli/match_flags.h"
#include "cli/match_json.h"
#include "cli/match_report.h"

enum { EXIT_SIGNAL_BASE = 128 };

typedef struct {
    match_request request;
    engine_match *match;
    progress_bar bar;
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

static void on_note(void *context, const error_message *note) {
    (void)context;
    cli_note(note);
}

static void on_game(void *context, int index, const game_record *game) {
    match_command *command = context;
    const match_state *state = match_current_state(command->match);
    if (ending_is_fault(game->ending)) {
        progress_clear(&command->bar);
        match_report_fault(state, index, game);
    }
    if (!command->request.quiet)
        match_report_progress(state, &command->bar);
}

/* Reports the games that were played, even after a failure. */
static status play(match_command *command, error_message *error) {
    catch_signals();
    command->bar = progress_start("games");
    status result = match_play(command->match, error);
    const match_state *state = match_current_state(command->match);
    progress_clear(&command->bar);
    match_report_summary(state);
    if (command->request.json)
        match_json_print(state, progress_seconds(&command->bar));
    fflush(stdout);
    if (plan_is_finished(state->plan, &state->tally))
        return result;
    error_message note;
    error_set(&note, STATUS_OK, "the match is not finished; %s",
              state->plan->journal_path ? "the same command resumes it"
                                        : "one that has a --journal can be resumed");
    cli_note(&note);
    return result == STATUS_OK ? STATUS_END : result;
}

static int open_and_play(match_command *command) {
    error_message error = {""};
    match_listener listener = {on_note, on_game, command};
    status result =
        match_open(&command->request.plan, &listener, &control, &command->match, &error);
    if (result == STATUS_OK)
        result = play(command, &error);
    match_close(command->match);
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
        exit_status = open_and_play(command);
    free(command);
    return exit_status;
}

const cli_command cmd_match = {"match", "play UCI engines against each other", run};

#include "engine/uci.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/processors.h"
#include "base/text.h"
#include "base/util.h"
#include "chess/fen.h"
#include "engine/uci_input.h"
#include "engine/uci_perft.h"
#include "engine/uci_text.h"

enum { DEFERRED_MAX = 64 };

typedef enum {
    UCI_UCI,
    UCI_ISREADY,
    UCI_SETOPTION,
    UCI_UCINEWGAME,
    UCI_POSITION,
    UCI_GO,
    UCI_STOP,
    UCI_PONDERHIT,
    UCI_QUIT,
    UCI_DEBUG,
    UCI_REGISTER,
    UCI_NO_COMMAND,
    UCI_TOO_LONG, /* a line that had to be skipped */
} uci_verb;

typedef struct {
    uci_verb verb;
    char *arguments;
} uci_command;

typedef struct {
    engine *player;
    FILE *out;
    bool is_tunable;
    game_state game;
    bool lacks_position; /* the last one was refused, so `game` is not what the GUI has */
    bool is_quitting, is_debugging;
    int most_ranks; /* that `Threads` can ask for */

    uci_go go; /* the search under way */
    search_signal signal;
    int listening_on; /* the input's descriptor, or -1 while no more may be read */
    /* Commands that came during a search, and must wait for its end. We own their arguments. */
    int deferred_count;
    uci_command deferred[DEFERRED_MAX];
    uci_input input;
} uci_session;

static void say(uci_session *session, const char *prefix, const char *text) {
    if (!*text)
        return;
    fprintf(session->out, "info string %s", prefix);
    for (; *text; text++)
        fputc(isprint((unsigned char)*text) ? *text : '?', session->out);
    fputc('\n', session->out);
}

static void say_failure(uci_session *session, status result, const error_message *error) {
    if (result != STATUS_OK)
        say(session, "error: ", error->text);
}

/* As the specification asks, unknown words before a command are skipped. */
static uci_command parse_command(uci_session *session, char *line) {
    static const char *const verbs[UCI_NO_COMMAND] = {
        "uci",  "isready",   "setoption", "ucinewgame", "position", "go",
        "stop", "ponderhit", "quit",      "debug",      "register"};
    error_message error = {""};
    for (const char *word; (word = text_next_word(&line));) {
        for (int verb = 0; verb < UCI_NO_COMMAND; verb++)
            if (strcasecmp(word, verbs[verb]) == 0)
                return (uci_command){verb, line};
        if (!error.text[0])
            error_set(&error, STATUS_BAD_INPUT, "unknown command '%.40s'", word);
    }
    say(session, "error: ", error.text);
    return (uci_command){UCI_NO_COMMAND, line};
}

static input_event read_command(uci_session *session, bool wait, uci_command *command) {
    static char nothing[] = "";
    char *line;
    input_event event = uci_input_next(&session->input, wait, &line);
    if (event == INPUT_LINE)
        *command = parse_command(session, line);
    if (event != INPUT_TOO_LONG)
        return event;
    *command = (uci_command){UCI_TOO_LONG, nothing};
    return INPUT_LINE;
}

static bool must_hold_move(const uci_session *session) {
    return session->signal != SEARCH_STOP &&
           (session->go.is_infinite ||
            (session->go.limits.ponder && session->signal != SEARCH_PONDER_HIT));
}

/* From here no `stop` can arrive, so a search that needs one gets it now. A bounded one finishes,
 * which is what a script expects. */
static void stop_listening(uci_session *session) {
    const search_limits *limits = &session->go.limits;
    bool is_bounded = limits->depth || limits->nodes || limits->movetime_ms || limits->mate_moves ||
                      limits->has_clock;
    session->listening_on = -1;
    if (!is_bounded || must_hold_move(session))
        session->signal = SEARCH_STOP;
}

static void defer(uci_session *session, uci_command command) {
    command.arguments = strdup(command.arguments);
    if (command.arguments)
        session->deferred[session->deferred_count++] = command;
    else
        say(session, "error: ", "out of memory; a command was dropped");
    /* A `stop` after another `go` is meant for that search. */
    if (command.verb == UCI_GO || session->deferred_count == DEFERRED_MAX)
        stop_listening(session);
}

/* Handles one command that comes during a search. False if there was none. */
static bool interrupt(uci_session *session, bool wait) {
    uci_command command;
    input_event event = read_command(session, wait, &command);
    if (event == INPUT_ENDED)
        stop_listening(session);
    if (event != INPUT_LINE)
        return false;
    /* Scripts send `quit` on the heels of `go perft`, and expect the count. */
    if (command.verb == UCI_QUIT && session->go.is_perft) {
        defer(session, command);
        session->listening_on = -1;
        return true;
    }
    session->is_quitting |= command.verb == UCI_QUIT;
    if (command.verb == UCI_STOP || command.verb == UCI_QUIT)
        session->signal = SEARCH_STOP;
    else if (command.verb == UCI_PONDERHIT)
        session->signal = SEARCH_PONDER_HIT;
    else if (command.verb == UCI_ISREADY)
        fputs("readyok\n", session->out);
    else if (command.verb != UCI_NO_COMMAND)
        defer(session, command);
    return true;
}

static search_signal poll_input(void *context) {
    uci_session *session = context;
    while (session->signal != SEARCH_STOP && session->listening_on >= 0 &&
           interrupt(session, false))
        continue;
    return session->signal;
}

static void print_report(void *context, const search_report *report) {
    const uci_session *session = context;
    bool shows_wdl = engine_current_options(session->player)->shows_wdl;
    uci_print_info(session->out, report, shows_wdl ? &session->game.pos : NULL);
}

static void print_pulse(void *context, const search_counters *by_rank, int ranks,
                        int64_t elapsed_ns) {
    const uci_session *session = context;
    if (session->is_debugging)
        uci_print_ranks(session->out, by_rank, ranks, elapsed_ns);
}

static void hold_move(uci_session *session) {
    while (must_hold_move(session))
        interrupt(session, true);
}

static void search(uci_session *session) {
    error_message message;
    search_listener listener = {session, print_report, poll_input, &session->listening_on,
                                print_pulse};
    search_result result;
    status outcome = engine_search(session->player, &session->game, &session->go.limits, &listener,
                                   &result, &message);
    say_failure(session, outcome, &message);
    say(session, "", result.news.text);
    say(session, "", result.is_from_book ? "book move" : result.is_from_tables ? "table move" : "");
    hold_move(session);
    if (!result.is_from_book)
        print_pulse(session, result.by_rank, result.ranks, result.best.elapsed_ns);
    if (result.best.bound != BOUND_NONE)
        print_report(session, &result.best);
    if (result.is_virtual_time)
        fprintf(session->out, "info string virtual_ns %" PRId64 "\n", result.best.elapsed_ns);
    uci_print_best_move(session->out, &result.best.pv);
}

static void count_moves(uci_session *session) {
    search_listener listener = {.context = session, .poll = poll_input};
    if (!session->go.limits.depth)
        say(session, "error: ", "go perft needs a depth");
    else if (!uci_perft(session->out, &session->game.pos, session->go.limits.depth, &listener))
        say(session, "note: ", "perft was stopped");
}

static void go(uci_session *session, char *arguments) {
    error_message message;
    uci_parse_go(arguments, &session->game.pos, &session->go, &message);
    session->signal = SEARCH_CONTINUE;
    session->listening_on = session->input.descriptor;
    if (session->lacks_position) {
        say(session, "error: ", "the last position was refused; send another");
        hold_move(session);
        if (!session->go.is_perft)
            uci_print_best_move(session->out, &(variation){0});
        return;
    }
    say(session, "note: ", message.text);
    (session->go.is_perft ? count_moves : search)(session);
}

/* GUIs and bots ask for threads that the machine lacks. Ranks that take turns on a processor keep
 * each other waiting, and lose on time. */
static void limit_ranks(uci_session *session, engine_options *options) {
    if (options->ranks <= session->most_ranks)
        return;
    error_message note;
    error_set(&note, STATUS_OK, "Threads is %d, not %d, for want of processors",
              session->most_ranks, options->ranks);
    say(session, "note: ", note.text);
    options->ranks = session->most_ranks;
}

static status set_option(uci_session *session, char *arguments, error_message *error) {
    char *name;
    char *value;
    if (uci_parse_setoption(arguments, &name, &value, error) != STATUS_OK)
        return STATUS_BAD_INPUT;
    if (strcasecmp(name, "Clear Hash") == 0)
        return engine_new_game(session->player, error);
    if (strcasecmp(name, "WeightsFile") == 0)
        return engine_load_weights(session->player, *value ? value : NULL, error);
    engine_options options = *engine_current_options(session->player);
    status result = engine_options_set(&options, name, value, error);
    if (result != STATUS_OK)
        return result;
    limit_ranks(session, &options);
    result = engine_configure(session->player, &options, error);
    position_set_chess960(&session->game.pos, engine_current_options(session->player)->is_chess960);
    return result;
}

static void introduce(uci_session *session) {
    fputs("id name Zaffre " ZAFFRE_VERSION "\nid author the Zaffre maintainers\n", session->out);
    engine_options_describe(engine_current_options(session->player), session->is_tunable,
                            session->out);
    fputs("option name WeightsFile type string default <empty>\n"
          "option name Clear Hash type button\n"
          "uciok\n",
          session->out);
}

static void set_position(uci_session *session, char *arguments) {
    error_message message;
    bool chess960 = engine_current_options(session->player)->is_chess960;
    status result = uci_parse_position(arguments, chess960, &session->game, &message);
    session->lacks_position = result != STATUS_OK;
    say(session, result == STATUS_OK ? "note: " : "error: position refused: ", message.text);
}

static void execute(uci_session *session, uci_command command) {
    error_message error;
    switch (command.verb) {
    case UCI_UCI:
        introduce(session);
        break;
    case UCI_ISREADY:
        say_failure(session, engine_prepare(session->player, &error), &error);
        fputs("readyok\n", session->out);
        break;
    case UCI_SETOPTION:
        say_failure(session, set_option(session, command.arguments, &error), &error);
        break;
    case UCI_UCINEWGAME:
        say_failure(session, engine_new_game(session->player, &error), &error);
        break;
    case UCI_POSITION:
        set_position(session, command.arguments);
        break;
    case UCI_GO:
        go(session, command.arguments);
        break;
    case UCI_DEBUG:
        session->is_debugging = strcasecmp(text_trim(command.arguments), "on") == 0;
        break;
    case UCI_QUIT:
        session->is_quitting = true;
        break;
    case UCI_TOO_LONG:
        say(session, "error: ", "skipped a line longer than the limit of 1 MiB");
        session->lacks_position = true; /* no other command grows so long */
        break;
    default:
        break;
    }
}

/* Only the last of them can be a `go`, which may defer more. */
static void execute_deferred(uci_session *session) {
    uci_command commands[DEFERRED_MAX];
    int count = session->deferred_count;
    memcpy(commands, session->deferred, sizeof commands);
    session->deferred_count = 0;
    for (int i = 0; i < count; i++) {
        if (!session->is_quitting)
            execute(session, commands[i]);
        free(commands[i].arguments);
    }
}

status uci_run(engine *player, bool is_tunable, int input, FILE *out, error_message *error) {
    uci_session *session = calloc(1, sizeof *session);
    if (!session)
        return error_set(error, STATUS_FAILED, "out of memory for UCI");
    session->player = player;
    session->out = out;
    session->is_tunable = is_tunable;
    session->input.descriptor = input;
    session->most_ranks = max_int(processors_count(), engine_current_options(player)->ranks);
    position start = fen_start_position();
    position_set_chess960(&start, engine_current_options(player)->is_chess960);
    game_start(&session->game, &start);

    uci_command command;
    while (!session->is_quitting && read_command(session, true, &command) == INPUT_LINE) {
        execute(session, command);
        while (session->deferred_count > 0)
            execute_deferred(session);
    }
    free(session);
    return STATUS_OK;
}

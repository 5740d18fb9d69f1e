#include "cli/exhibition_flags.h"

#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "base/util.h"
#include "chess/fen.h"
#include "cli/command.h"
#include "cluster/cluster.h"

enum { DEFAULT_HASH_MB = 32 };

static volatile sig_atomic_t was_interrupted;

const flag *exhibition_flags_start(exhibition_flags *flags, int default_games) {
    *flags = (exhibition_flags){
        .default_games = default_games,
        .table = {
            {"--dir", "FOLDER",
             "keep the match here, and resume any that is (default: zaffre-match-1, or the next "
             "that is free or holds this match unfinished)",
             .text = &flags->folder},
            {"--event", "NAME", "the match's name", .text = &flags->event},
            {"--player", "NAME", "the person's name", .text = &flags->player},
            {"--site", "NAME", "where it is played, for the PGN", .text = &flags->site},
            {"--rating", "ELO", "the person's, for the PGN", .integer = &flags->rating, .min = 1,
             .max = RATING_MAX},
            {"--engine-rating", "ELO", "the engine's at full strength, for the PGN",
             .integer = &flags->engine_rating, .min = 1, .max = RATING_MAX},
            {"--games", "N", default_games == 1 ? "default 1" : "default 6",
             .integer = &flags->games, .min = 1, .max = GAMES_MAX},
            {"--color", "SIDE", "the person's in the first game: white (default) or black",
             .text = &flags->color},
            {"--tc", "CONTROL",
             "in seconds, such as 300, 900+10 (default) or 40/7200:20/3600:1800; or none",
             .text = &flags->time_control},
            {"--engine-tc", "CONTROL", "the engine's clock, for time odds (default: as --tc)",
             .text = &flags->engine_time_control},
            {"--odds", "PIECE", "the engine plays without a pawn, knight, rook or queen",
             .text = &flags->odds},
            {"--chess960", NULL, "draw a Chess960 start for each pair of games",
             .on = &flags->is_chess960},
            {"--fen", "FEN", "start each game from this position", .text = &flags->fen},
            {"--fair", NULL, "visitor follows visitor, each giving a name, a colour and a level",
             .on = &flags->is_fair},
            {"--fixed-level", NULL, "the player may not choose another level than --elo's",
             .on = &flags->has_fixed_level},
            {"--movetime", "MS", "the longest that the engine thinks (default: by its clock)",
             .integer = &flags->movetime_ms, .min = 1, .max = INT32_MAX},
            {"--no-ponder", NULL, "do not think on the person's time", .on = &flags->never_ponders},
            {"--no-resign", NULL, "the engine plays on until mate", .on = &flags->never_resigns},
            {"--no-book", NULL, "do not use the built-in opening book", .on = &flags->has_no_book},
            {"--launcher", "COMMAND",
             "start the engine under this, such as \"mpirun --hostfile hosts\"",
             .text = &flags->launcher},
            {"--json", NULL, "end with one line of JSON", .on = &flags->as_json},
        }};
    memcpy(flags->table + EXHIBITION_FLAG_COUNT, engine_flags_start(&flags->engine),
           sizeof flags->engine.table);
    flags->engine.hash_mb = DEFAULT_HASH_MB;
    for (flag *entry = flags->table; entry->name; entry++)
        if (entry->integer == &flags->engine.hash_mb)
            entry->help = "size of the hash table (default 32)";
    return flags->table;
}

/* Text that is not UTF-8 becomes null, which the match then refuses by name. */
static void choose_text(json_t *chosen, const char *key, const char *text) {
    json_t *value = text ? json_string(text) : NULL;
    if (text)
        json_object_set_new(chosen, key, value ? value : json_null());
}

static void choose_number(json_t *chosen, const char *key, int64_t number) {
    if (number)
        json_object_set_new(chosen, key, json_integer(number));
}

static status choose_word(json_t *chosen, const char *key, const char *text,
                          const char *const *words, int count, const char *advice,
                          error_message *error) {
    int index = text ? text_index_of(text, words, count) : 0;
    if (index == count)
        return error_set(error, STATUS_BAD_INPUT, "--%s is %s, not '%.40s'", key, advice, text);
    choose_text(chosen, key, text ? words[index] : NULL);
    return STATUS_OK;
}

static status choose_control(json_t *chosen, const char *key, const char *given,
                             error_message *error) {
    time_control control = {0};
    char text[TIME_CONTROL_TEXT_BYTES];
    if (given && strcasecmp(given, "none") != 0 &&
        time_control_parse(given, &control, error) != STATUS_OK)
        return STATUS_BAD_INPUT;
    time_control_format(&control, text);
    choose_text(chosen, key, given ? text : NULL);
    return STATUS_OK;
}

static status choose_settings(const exhibition_flags *flags, json_t *chosen, error_message *error) {
    choose_text(chosen, "event", flags->event);
    choose_text(chosen, "site", flags->site);
    choose_text(chosen, "player", flags->player);
    choose_number(chosen, "games", flags->games);
    choose_number(chosen, "boards", flags->boards);
    choose_number(chosen, "rating", flags->rating);
    choose_number(chosen, "engine_rating", flags->engine_rating);
    if (flags->is_fair)
        json_object_set_new(chosen, "fair", json_true());
    if (flags->is_chess960)
        json_object_set_new(chosen, "chess960", json_true());
    if (choose_word(chosen, "color", flags->color, color_names, COLORS, "white or black", error) ||
        choose_word(chosen, "odds", flags->odds, odds_names, ODDS_KINDS,
                    "pawn, knight, rook or queen", error) ||
        choose_control(chosen, "time_control", flags->time_control, error) ||
        choose_control(chosen, "engine_time_control", flags->engine_time_control, error))
        return STATUS_BAD_INPUT;
    if (flags->fen) {
        position start;
        char fen[FEN_MAX_BYTES];
        if (fen_parse_as(flags->fen, flags->is_chess960, &start, error) != STATUS_OK)
            return STATUS_BAD_INPUT;
        cli_note(error);
        fen_format(&start, fen);
        choose_text(chosen, "fen", fen);
    }
    return STATUS_OK;
}

/* By custom, whoever gives a display has White on every board. */
static json_t *default_settings(const exhibition_flags *flags) {
    bool is_fair = flags->is_fair;
    bool is_display = flags->boards > 1 && !is_fair;
    return json_pack("{ss ss sI sb ss ss ss}", "event",
                     is_fair      ? "Play Zaffre"
                     : is_display ? "Simultaneous display"
                                  : "Exhibition match",
                     "player", is_fair ? "Visitor" : "Challenger", "games",
                     (json_int_t)(is_fair      ? GAMES_MAX
                                  : is_display ? 1
                                               : flags->default_games),
                     "fair", is_fair, "color", is_display ? "black" : "white", "time_control",
                     is_fair ? "300+3" : "900+10", "fen", FEN_START);
}

static void note_interruption(int signal_number) {
    (void)signal_number;
    was_interrupted = true;
}

static void catch_signals(void) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (int i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction before;
        sigaction(endings[i], NULL, &before);
        if (endings[i] != SIGHUP || before.sa_handler != SIG_IGN) /* as nohup leaves it */
            sigaction(endings[i], &(struct sigaction){.sa_handler = note_interruption}, NULL);
    }
}

static void print_trouble(void *context, const char *message) {
    (void)context;
    fprintf(stderr, "zaffre: %s\n", message);
}

static status compose_command(exhibition_flags *flags, error_message *error) {
    if (cluster_was_launched())
        return error_set(
            error, STATUS_BAD_INPUT,
            "a match runs apart from its ranks: give the mpirun command as --launcher");
    if (flags->launcher &&
        snprintf(flags->launcher_text, PATH_MAX, "%s", flags->launcher) >= PATH_MAX)
        return error_set(error, STATUS_BAD_INPUT, "--launcher is longer than the limit of %d bytes",
                         PATH_MAX - 1);
    if (flags->launcher &&
        process_split_command(flags->launcher_text, flags->launch, error) != STATUS_OK)
        return error_prefix(error, STATUS_BAD_INPUT, "--launcher: ");
    const char **end = flags->launch;
    while (*end)
        end++;
    for (const char *const *word = engine_flags_command(&flags->engine, &flags->command); *word;)
        *end++ = *word++;
    return STATUS_OK;
}

static status open_in_some_folder(exhibition_flags *flags, exhibition **opened,
                                  error_message *error) {
    exhibition_options *options = &flags->options;
    options->passes_over_others = !flags->folder;
    options->folder = flags->folder ? flags->folder : flags->found_folder;
    status result = STATUS_END;
    for (int number = 1; result == STATUS_END; number++) {
        snprintf(flags->found_folder, sizeof flags->found_folder, "zaffre-match-%d", number);
        result = exhibition_open(options, opened, error);
    }
    return result;
}

status exhibition_flags_open(exhibition_flags *flags, exhibition **opened,
                             const volatile sig_atomic_t **is_interrupted, error_message *error) {
    exhibition_options *options = &flags->options;
    if (!flags->engine.book && !flags->has_no_book)
        flags->engine.book = "default";
    options->elo = (int)flags->engine.elo;
    flags->engine.elo = 0; /* it is set for each game */
    options->engine_command = flags->launch;
    options->weights_path = flags->engine.weights;
    options->has_fixed_level = flags->has_fixed_level;
    options->ponders = !flags->never_ponders;
    options->resigns = !flags->never_resigns;
    options->movetime_ms = flags->movetime_ms;
    options->delay_seconds = (int)flags->delay_seconds;
    options->on_trouble = print_trouble;
    options->defaults = default_settings(flags);
    options->chosen = json_object();
    /* A full disk or a closed terminal must give an error, and not end the match. */
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    status result = choose_settings(flags, options->chosen, error);
    if (result == STATUS_OK)
        result = compose_command(flags, error);
    if (result == STATUS_OK)
        result = engine_flags_read(&flags->engine, &options->engine, error);
    if (result == STATUS_OK)
        result = open_in_some_folder(flags, opened, error);
    json_decref(options->defaults);
    json_decref(options->chosen);
    catch_signals();
    *is_interrupted = &was_interrupted;
    return result;
}

int exhibition_flags_close(exhibition_flags *flags, exhibition *match) {
    const ledger *standing = exhibition_ledger(match);
    const char *folder = flags->options.folder;
    bool is_finished = ledger_is_finished(standing);
    int games = standing->game_count - ledger_games_under_way(standing);
    double player_points;
    double engine_points;
    ledger_points(standing, NULL, &player_points, &engine_points);
    if (!flags->as_json)
        printf("\n%s %g, Zaffre %g.\n",
               standing->settings.is_fair || standing->settings.boards > 1
                   ? "Visitors"
                   : standing->settings.player,
               player_points, engine_points);
    error_message error;
    chain_head head;
    status result = exhibition_close(match, &head, &error);
    if (flags->as_json) {
        json_writer json = json_begin(stdout);
        json_put_string(&json, "dir", folder);
        json_put_int(&json, "games", games);
        json_put_real(&json, "player_points", player_points);
        json_put_real(&json, "engine_points", engine_points);
        json_put_bool(&json, "finished", is_finished);
        json_put_string(&json, "head", head.hash);
        json_end(&json);
    } else {
        printf("The log and the PGN are in %s. The log's head is\n%s\n%s", folder, head.hash,
               is_finished ? "" : "The same command resumes the match.\n");
    }
    return result == STATUS_OK ? EXIT_DONE : cli_fail(result, &error);
}

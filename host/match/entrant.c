#include "match/entrant.h"

#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "base/installed.h"
#include "base/util.h"
#include "board/link.h"
#include "engine/uci_offer.h"

/* The match gives the openings, and never asks an engine to ponder. */
static const char *const defaults[] = {"Ponder=false", "OwnBook=false"};

_Static_assert(UCI_MAX_SETTINGS >=
                   COUNT_OF(defaults) + ENTRANT_OWN_SETTINGS + 2 * ENTRANT_MAX_OPTIONS,
               "room for every setting");

/* The command is how a journal knows the engine. `Threads` alone would be cut to the processors,
 * so the ranks go in the words that start it as well. */
static void enter_own_program(match_entrant *entrant, int64_t ranks) {
    installed_program(entrant->own_program);
    char *end = entrant->own_command;
    for (const char *c = entrant->own_program; *c; c++) {
        if (strchr(" \t\n'\"\\", *c))
            *end++ = '\\';
        *end++ = *c;
    }
    snprintf(entrant->ranks_flag, sizeof entrant->ranks_flag, "--ranks=%" PRId64, ranks);
    entrant->own_words[0] = entrant->own_program;
    entrant->own_words[1] = ranks ? entrant->ranks_flag : NULL;
    entrant->config.command = entrant->own_command;
    entrant->config.argv = entrant->own_words;
}

static void add_settings(uci_config *config, option_list settings) {
    assert(settings.count <= ENTRANT_MAX_OPTIONS);
    for (int i = 0; i < settings.count; i++)
        config->settings[config->setting_count++] = settings.items[i];
}

__attribute__((format(printf, 2, 3))) static void make_setting(match_entrant *entrant,
                                                               const char *format, ...) {
    assert(entrant->made_count < ENTRANT_OWN_SETTINGS);
    char *setting = entrant->made_settings[entrant->made_count++];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(setting, sizeof *entrant->made_settings, format, arguments);
    va_end(arguments);
    entrant->config.settings[entrant->config.setting_count++] = setting;
}

/* An engine and a referee that wrote castling differently would turn it into an illegal move. */
static bool sets_variant(option_list options) {
    for (int i = 0; i < options.count; i++)
        if (uci_setting_names(options.items[i], "UCI_Chess960"))
            return true;
    return false;
}

status entrant_enter(match_entrant *entrant, const entry_form *form, error_message *error) {
    board_link link = BOARD_LINK_NONE;
    if (form->board && board_link_parse(form->board, &link, error) != STATUS_OK)
        return STATUS_BAD_INPUT;
    if (sets_variant(form->shared_options) || sets_variant(form->own_options))
        return error_set(error, STATUS_BAD_INPUT,
                         "the match sets UCI_Chess960 itself; give --chess960, or leave it out");
    entrant->name = form->name;
    entrant->limits = form->limits;
    entrant->has_virtual_clock = link != BOARD_LINK_NONE || form->node_ns;
    uci_config *config = &entrant->config;
    config->command = form->command;
    if (!form->command)
        enter_own_program(entrant, form->ranks);
    config->timeout_ns = form->timeout_ns;
    add_settings(config, (option_list){defaults, COUNT_OF(defaults)});
    entrant->first_shared_setting = config->setting_count;
    add_settings(config, form->shared_options);
    entrant->first_own_setting = config->setting_count;
    if (!form->command && form->accel)
        make_setting(entrant, "Accelerator=%s", form->accel);
    if (!form->command && form->ranks)
        make_setting(entrant, "Threads=%" PRId64, form->ranks);
    if (form->node_ns)
        make_setting(entrant, "NodeNanoseconds=%" PRId64, form->node_ns);
    if (link != BOARD_LINK_NONE)
        make_setting(entrant, "VirtualBoard=%s", board_link_name(link));
    if (form->is_chess960)
        make_setting(entrant, "UCI_Chess960=true");
    add_settings(config, form->own_options);
    return STATUS_OK;
}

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

static void quote_own_program(char command[2 * PATH_MAX]) {
    char path[PATH_MAX];
    installed_program(path);
    for (const char *c = path; *c; c++) {
        if (strchr(" \t\n'\"\\", *c))
            *command++ = '\\';
        *command++ = *c;
    }
    *command = '\0';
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
    if (!form->command)
        quote_own_program(entrant->own_command);
    config->command = form->command ? form->command : entrant->own_command;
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

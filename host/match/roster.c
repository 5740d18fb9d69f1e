#include "match/roster.h"

#include <errno.h>
#include <string.h>

#include "base/output.h"
#include "match/uci_player.h"

typedef struct {
    char name[UCI_NAME_BYTES];
    bool took[UCI_MAX_SETTINGS];
} introduction;

status roster_seat(match_roster *roster, int table, int engine, player **seated,
                   error_message *error) {
    if (table == 0 && engine < COLORS && roster->waiting[engine]) {
        *seated = roster->waiting[engine];
        roster->waiting[engine] = NULL;
        return STATUS_OK;
    }
    const match_entrant *entrant = &roster->plan->entrants[engine];
    uci_config config = entrant->config;
    config.stop = roster->stop;
    config.log = roster->log.stream ? &roster->log : NULL;
    snprintf(config.log_label, sizeof config.log_label, "%d.%d", table + 1, engine + 1);
    return uci_player_open(&config, entrant->has_virtual_clock, seated, error);
}

status roster_check_log(const match_roster *roster, error_message *error) {
    int cause = atomic_load(&roster->log.failure);
    return cause ? error_set(error, STATUS_FAILED, "cannot write %s: %s", roster->plan->log_path,
                             strerror(cause))
                 : STATUS_OK;
}

static status open_log(match_roster *roster, error_message *error) {
    const match_plan *plan = roster->plan;
    roster->log.stream = fopen(plan->log_path, "ae");
    if (!roster->log.stream)
        return error_set(error, STATUS_BAD_INPUT, "cannot write %s: %s", plan->log_path,
                         strerror(errno));
    setvbuf(roster->log.stream, NULL, _IOLBF, 0);
    const char *others[] = {plan->journal_path, plan->pgn_path, plan->openings.path};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (output_is_same_file(plan->log_path, others[i]))
            return error_set(error, STATUS_BAD_INPUT, "%s cannot be the log as well", others[i]);
    return STATUS_OK;
}

static status meet(match_roster *roster, int engine, introduction *met, error_message *error) {
    const match_entrant *entrant = &roster->plan->entrants[engine];
    player *seated = NULL;
    status result = roster_seat(roster, 0, engine, &seated, error);
    if (result != STATUS_OK)
        return result;
    const uci_client *client = uci_player_client(seated);
    snprintf(met->name, sizeof met->name, "%s",
             entrant->name ? entrant->name : uci_client_name(client));
    for (int i = 0; i < entrant->config.setting_count; i++)
        met->took[i] = uci_client_took(client, i);
    if (engine < COLORS)
        roster->waiting[engine] = seated;
    else
        seated->close(seated);
    return STATUS_OK;
}

static void name_engine(match_roster *roster, const introduction *met, int engine) {
    int namesakes = 0;
    for (int other = 0; other < roster->plan->schedule.engines; other++)
        namesakes += other != engine && strcmp(met[other].name, met[engine].name) == 0;
    snprintf(roster->names[engine], sizeof *roster->names, namesakes ? "%.*s (%d)" : "%.*s",
             UCI_NAME_BYTES, met[engine].name, engine + 1);
}

/* A misspelt option would spoil a whole match without a sign. */
static status check_options(const match_roster *roster, const introduction *met, int engine,
                            error_message *message) {
    const match_entrant *entrant = &roster->plan->entrants[engine];
    for (int i = entrant->first_shared_setting; i < entrant->config.setting_count; i++) {
        if (met[engine].took[i])
            continue;
        bool has_taker = false;
        for (int other = 0; other < roster->plan->schedule.engines; other++)
            has_taker |= i < entrant->first_own_setting && met[other].took[i];
        const char *setting = entrant->config.settings[i];
        error_message lack;
        error_set(&lack, STATUS_OK, "%s has no option \"%.*s\"", roster->names[engine],
                  (int)strcspn(setting, "="), setting);
        if (!has_taker)
            return error_set(message, STATUS_BAD_INPUT, "%s", lack.text);
        error_append(message, lack.text);
    }
    return STATUS_OK;
}

status roster_open(match_roster *roster, const match_plan *plan, const atomic_bool *stop,
                   error_message *message) {
    roster->plan = plan;
    roster->stop = stop;
    message->text[0] = '\0';
    status result = plan->log_path ? open_log(roster, message) : STATUS_OK;
    introduction met[MATCH_MAX_ENGINES] = {0};
    for (int engine = 0; engine < plan->schedule.engines && result == STATUS_OK; engine++)
        result = meet(roster, engine, &met[engine], message);
    for (int engine = 0; engine < plan->schedule.engines && result == STATUS_OK; engine++) {
        name_engine(roster, met, engine);
        result = check_options(roster, met, engine, message);
    }
    return result == STATUS_OK ? roster_check_log(roster, message) : result;
}

void roster_close(match_roster *roster) {
    for (int engine = 0; engine < COLORS; engine++)
        if (roster->waiting[engine])
            roster->waiting[engine]->close(roster->waiting[engine]);
    if (roster->log.stream)
        fclose(roster->log.stream);
}

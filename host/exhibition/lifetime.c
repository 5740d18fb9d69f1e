/* Opening and closing an exhibition. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "exhibition/checkup.h"
#include "exhibition/fields.h"
#include "exhibition/private.h"
#include "exhibition/reviews.h"
#include "exhibition/versions.h"

static json_t *first_record(const exhibition_options *options) {
    json_t *fields = json_pack("{ss si}", "format", LOG_FORMAT, "version", LOG_VERSION);
    json_object_update(fields, options->defaults);
    json_object_update(fields, options->chosen);
    return fields;
}

static status read_asked(const exhibition_options *options, match_settings *asked,
                         error_message *error) {
    json_t *record = first_record(options);
    status result = settings_read(record, asked, error);
    json_decref(record);
    return result;
}

static status check_same_match(const exhibition *self, const match_settings *asked,
                               error_message *error) {
    const exhibition_options *options = &self->options;
    json_t *stored = settings_describe(&self->match.settings);
    json_t *wanted = settings_describe(asked);
    status result = STATUS_OK;
    const char *key;
    json_t *value;
    json_object_foreach(stored, key, value) {
        bool matters = options->passes_over_others || json_object_get(options->chosen, key);
        if (result != STATUS_OK || !matters || json_equal(json_object_get(wanted, key), value))
            continue;
        char *text = json_dumps(value, JSON_ENCODE_ANY);
        result =
            error_set(error, STATUS_END,
                      "%s holds another match, whose '%s' is %s; leave that flag out to resume it, "
                      "or choose another folder",
                      options->folder, key, text ? text : "different");
        free(text);
    }
    json_decref(stored);
    json_decref(wanted);
    if (options->has_one_seat && self->match.settings.boards > 1)
        return error_set(error, STATUS_END,
                         "%s holds a simultaneous display; resume it with 'zaffre serve'",
                         options->folder);
    return options->passes_over_others && ledger_is_finished(&self->match) ? STATUS_END : result;
}

static status read_delayed(exhibition *self, error_message *error) {
    FILE *log = fopen(self->folder.log_path, "re");
    if (!log)
        return error_set(error, STATUS_FAILED, "cannot read %s again", self->folder.log_path);
    chain_end end;
    self->delayed.seconds = self->options.delay_seconds;
    status result = chain_read(log, delay_add, &self->delayed, &end, error);
    fclose(log);
    return result;
}

static status save_pgn(exhibition *self, error_message *error) {
    return self->match.game_count > 0
               ? folder_save_pgn(self->folder.pgn_path, &self->match, &(export_choice){0}, error)
               : STATUS_OK;
}

static status record_start(exhibition *self, error_message *error) {
    const exhibition_options *options = &self->options;
    json_t *arguments = json_array();
    for (const char *const *word = options->engine_command; *word; word++)
        json_array_append_new(arguments, json_from_text(*word));
    bool follows_crash = self->match.head.records > 1 && !self->match.is_stopped;
    return exhibition_record(
        self, NULL, "start", ACTOR_OPERATOR,
        json_pack("{sb sO so sO sb sb sI si}", "after_crash", follows_crash, "versions",
                  self->versions, "engine", arguments, "checks", self->findings, "ponder",
                  options->ponders, "resign", options->resigns, "movetime_ms",
                  (json_int_t)options->movetime_ms, "delay_seconds", options->delay_seconds),
        error);
}

static status begin(exhibition *self, error_message *error) {
    const exhibition_options *options = &self->options;
    match_settings asked;
    status result = read_asked(options, &asked, error);
    if (result == STATUS_OK)
        result = eval_weights_load(options->weights_path, &self->weights, error);
    if (result == STATUS_OK)
        result = folder_open(&self->folder, options->folder, &self->match, error);
    if (result == STATUS_OK && self->match.head.records > 0)
        result = check_same_match(self, &asked, error);
    if (result == STATUS_OK && options->delay_seconds)
        result = read_delayed(self, error);
    if (result != STATUS_OK)
        return result == STATUS_END && !options->passes_over_others ? STATUS_BAD_INPUT : result;

    self->versions = versions_describe(self->weights);
    self->findings = json_array();
    for (int i = 0; i < self->match.settings.boards; i++)
        self->plays[i] = (board_play){self->folder.spent_ms[i] * NS_PER_MS, .awaits_engine = true};
    seat_start(&self->engine, options->engine_command);
    if ((result = checkup_run(&self->engine, &options->engine, self->findings, error)) != STATUS_OK)
        return error_prefix(error, result, "the check before play failed: ");
    if (self->match.head.records == 0)
        result =
            exhibition_record(self, NULL, "match", ACTOR_OPERATOR, first_record(options), error);
    if (result == STATUS_OK)
        result = record_start(self, error);
    if (result == STATUS_OK && *self->folder.repair.text)
        exhibition_record_incident(self, self->folder.repair.text);
    /* The last server may have died between a result and its PGN. */
    return result == STATUS_OK ? save_pgn(self, error) : result;
}

static void release(exhibition *self) {
    seat_close(&self->engine);
    folder_close(&self->folder);
    ledger_free(&self->match);
    delay_free(&self->delayed);
    reviews_free(self);
    for (int i = 0; i < CHESSBOARDS_MAX; i++)
        json_decref(self->plays[i].search.thought);
    json_decref(self->versions);
    json_decref(self->findings);
    free(self->weights);
    free(self);
}

status exhibition_open(const exhibition_options *options, exhibition **opened,
                       error_message *error) {
    exhibition *self = calloc(1, sizeof *self);
    if (!self)
        return error_set(error, STATUS_FAILED, "out of memory");
    self->options = *options;
    status result = begin(self, error);
    if (result == STATUS_OK)
        *opened = self;
    else
        release(self);
    return result;
}

status exhibition_close(exhibition *self, chain_head *last, error_message *error) {
    exhibition_settle(self);
    status result = exhibition_record(self, NULL, "stop", ACTOR_OPERATOR, json_object(), error);
    if (result == STATUS_OK)
        result = save_pgn(self, error);
    /* With no game to help anyone in, the last moves need not wait. */
    if (ledger_games_under_way(&self->match) == 0)
        delay_advance(&self->delayed, INT64_MAX);
    exhibition_publish(self);
    *last = self->match.head;
    release(self);
    return result;
}

int exhibition_descriptor(const exhibition *self) {
    return seat_descriptor(&self->engine);
}

const ledger *exhibition_ledger(const exhibition *self) {
    return &self->match;
}

/* Opening and closing an exhibition. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "chess/fen.h"
#include "exhibition/checkup.h"
#include "exhibition/fields.h"
#include "exhibition/private.h"
#include "exhibition/versions.h"

static json_t *describe_match(const ledger *match) {
    char control[TIME_CONTROL_TEXT_BYTES];
    char fen[FEN_MAX_BYTES];
    time_control_format(&match->control, control);
    fen_format(&match->start, fen);
    return json_pack("{ss ss si sb ss ss ss}", "event", match->event, "player", match->player,
                     "games", match->planned_games, "fair", match->is_fair, "color",
                     color_names[match->first_color], "time_control", control, "fen", fen);
}

static status check_same_match(const exhibition *self, error_message *error) {
    const exhibition_options *options = &self->options;
    json_t *stored = describe_match(&self->match);
    status result = STATUS_OK;
    const char *key;
    json_t *value;
    json_object_foreach(stored, key, value) {
        const json_t *wanted = json_object_get(options->chosen, key);
        if (!wanted && options->passes_over_others)
            wanted = json_object_get(options->defaults, key);
        if (!wanted || json_equal(wanted, value))
            continue;
        char *text = json_dumps(value, JSON_ENCODE_ANY);
        result = error_set(error, STATUS_END,
                           "%s holds a match whose '%s' is %s; leave that option out to resume it, "
                           "or choose another folder",
                           options->folder, key, text ? text : "different");
        free(text);
    }
    json_decref(stored);
    return options->passes_over_others && ledger_is_finished(&self->match) ? STATUS_END : result;
}

static json_t *first_record(const exhibition_options *options) {
    json_t *fields = json_pack("{ss si}", "format", LEDGER_FORMAT, "version", LEDGER_VERSION);
    json_object_update(fields, options->defaults);
    json_object_update(fields, options->chosen);
    return fields;
}

/* Before anything is made on the disk. */
static status check_settings(const exhibition_options *options, error_message *error) {
    json_t *record = first_record(options);
    json_object_update_new(record, json_pack("{ss si}", "type", "match", "spent_ms", 0));
    status result = ledger_check(&(ledger){0}, record, error);
    json_decref(record);
    return result;
}

static status record_start(exhibition *self, error_message *error) {
    const exhibition_options *options = &self->options;
    json_t *arguments = json_array();
    for (const char *const *word = options->engine_command; *word; word++)
        json_array_append_new(arguments, field_from_bytes(*word));
    bool follows_crash = self->match.head.records > 1 && !self->match.is_sealed;
    return exhibition_record(self, "start", ACTOR_OPERATOR,
                             json_pack("{sb sO so sO sb sb sI}", "after_crash", follows_crash,
                                       "versions", self->versions, "engine", arguments, "checks",
                                       self->findings, "ponder", options->ponders, "resign",
                                       options->resigns, "movetime_ms",
                                       (json_int_t)options->movetime_ms),
                             error);
}

static status begin(exhibition *self, error_message *error) {
    const exhibition_options *options = &self->options;
    status result = check_settings(options, error);
    if (result == STATUS_OK)
        result = eval_weights_load(options->weights_path, &self->weights, error);
    if (result == STATUS_OK)
        result = folder_open(&self->folder, options->folder, &self->match, error);
    if (result == STATUS_OK && self->match.head.records > 0)
        result = check_same_match(self, error);
    if (result != STATUS_OK)
        return result == STATUS_END && !options->passes_over_others ? STATUS_BAD_INPUT : result;

    self->versions = versions_describe(self->weights);
    self->findings = json_array();
    self->spent_ns = self->folder.spent_ms * NS_PER_MS;
    self->unclocked_game = self->match.game_count;
    seat_start(&self->engine, options->engine_command);
    if ((result = checkup_run(&self->engine, &options->engine, self->findings, error)) != STATUS_OK)
        return error_prefix(error, result, "the check before play failed: ");
    if (self->match.head.records == 0)
        result = exhibition_record(self, "match", ACTOR_OPERATOR, first_record(options), error);
    if (result == STATUS_OK)
        result = record_start(self, error);
    if (result == STATUS_OK && *self->folder.repair.text)
        exhibition_record_incident(self, self->folder.repair.text);
    /* The last server may have died between a result and its PGN. */
    if (result == STATUS_OK && self->match.game_count > 0)
        result = folder_save_pgn(&self->folder, &self->match, error);
    return result;
}

static void release(exhibition *self) {
    seat_close(&self->engine);
    folder_close(&self->folder);
    ledger_free(&self->match);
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
    status result = exhibition_record(self, "stop", ACTOR_OPERATOR, json_object(), error);
    if (result == STATUS_OK && self->match.game_count > 0)
        result = folder_save_pgn(&self->folder, &self->match, error);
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

const char *exhibition_log_path(const exhibition *self) {
    return self->folder.log_path;
}

/* Reading and making the JSON values of log records and requests. */
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "base/json.h"

/* "" if the field is missing, or is not text. */
const char *field_text(const json_t *object, const char *key);

/* 0 if it is missing, or is not a whole number. */
int64_t field_number(const json_t *object, const char *key);

bool field_is(const json_t *object, const char *key, const char *text);

/* These fail with STATUS_BAD_INPUT, and say what the field takes. */
status field_in_range(const json_t *object, const char *key, int64_t least, int64_t most,
                      int64_t *value, error_message *error);
status field_choice(const json_t *object, const char *key, const char *const *choices, int count,
                    int *index, error_message *error);

/* Leaves `value` alone if the field is missing. */
status field_optional(const json_t *object, const char *key, int least, int most, int *value,
                      error_message *error);

/* One line with no control characters, not blank, that fits `bytes` with its NUL. */
status field_name(const json_t *object, const char *key, size_t bytes, error_message *error);

/* A record's time of day: milliseconds since 1970, written in UTC. One that cannot be read is 0. */
int64_t field_now_ms(void);
json_t *field_from_time(int64_t time_ms);
int64_t field_time_ms(const json_t *object, const char *key);

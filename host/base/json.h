/* Writes one JSON object as one line, value by value through Jansson, so that a long list takes no
 * memory. Inside an array, keys are NULL. A failed write shows in the stream's error flag. */
#pragma once
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    bool needs_comma;
} json_writer;

json_writer json_begin(FILE *stream);
void json_end(json_writer *json);

void json_open_object(json_writer *json, const char *key);
void json_close_object(json_writer *json);
void json_open_array(json_writer *json, const char *key);
void json_close_array(json_writer *json);

/* Any of Jansson's values, whose reference it takes over. NULL is null. */
void json_put_value(json_writer *json, const char *key, json_t *value);

void json_put_string(json_writer *json, const char *key, const char *value); /* NULL is null */
void json_put_int(json_writer *json, const char *key, int64_t value);
void json_put_count(json_writer *json, const char *key, uint64_t value);
void json_put_real(json_writer *json, const char *key, double value); /* not finite is null */
void json_put_bool(json_writer *json, const char *key, bool value);

/* A string of any bytes, such as a file's name: what is not UTF-8 is read as by text_to_utf8. */
json_t *json_from_text(const char *text);

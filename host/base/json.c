#include "base/json.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

json_t *json_from_text(const char *text) {
    json_t *value = json_string(text);
    char *utf8 = value ? NULL : malloc(TEXT_UTF8_GROWTH * strlen(text) + 1);
    if (utf8) {
        text_to_utf8(text, utf8);
        value = json_string(utf8);
        free(utf8);
    }
    return value;
}

static void dump(json_writer *json, json_t *value) {
    json_dumpf(value ? value : json_null(), json->stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
    json_decref(value);
}

static void begin_value(json_writer *json, const char *key) {
    if (json->needs_comma)
        fputs(", ", json->stream);
    if (key) {
        dump(json, json_from_text(key));
        fputs(": ", json->stream);
    }
    json->needs_comma = true;
}

static void open_bracket(json_writer *json, const char *key, char bracket) {
    begin_value(json, key);
    fputc(bracket, json->stream);
    json->needs_comma = false;
}

static void close_bracket(json_writer *json, char bracket) {
    fputc(bracket, json->stream);
    json->needs_comma = true;
}

json_writer json_begin(FILE *stream) {
    fputc('{', stream);
    return (json_writer){stream, false};
}

void json_end(json_writer *json) {
    fputs("}\n", json->stream);
    fflush(json->stream);
}

void json_open_object(json_writer *json, const char *key) {
    open_bracket(json, key, '{');
}

void json_close_object(json_writer *json) {
    close_bracket(json, '}');
}

void json_open_array(json_writer *json, const char *key) {
    open_bracket(json, key, '[');
}

void json_close_array(json_writer *json) {
    close_bracket(json, ']');
}

void json_put_value(json_writer *json, const char *key, json_t *value) {
    begin_value(json, key);
    dump(json, value);
}

void json_put_string(json_writer *json, const char *key, const char *value) {
    json_put_value(json, key, value ? json_from_text(value) : NULL);
}

void json_put_int(json_writer *json, const char *key, int64_t value) {
    json_put_value(json, key, json_integer(value));
}

void json_put_count(json_writer *json, const char *key, uint64_t value) {
    json_put_int(json, key, value < INT64_MAX ? (int64_t)value : INT64_MAX);
}

void json_put_real(json_writer *json, const char *key, double value) {
    json_put_value(json, key, json_real(value));
}

void json_put_bool(json_writer *json, const char *key, bool value) {
    json_put_value(json, key, json_boolean(value));
}

#include "exhibition/fields.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "base/text.h"

#define TIME_FORMAT "%Y-%m-%dT%H:%M:%S"

const char *field_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

int64_t field_number(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

bool field_is(const json_t *object, const char *key, const char *text) {
    return strcmp(field_text(object, key), text) == 0;
}

status field_in_range(const json_t *object, const char *key, int64_t least, int64_t most,
                      int64_t *value, error_message *error) {
    *value = field_number(object, key);
    if (json_is_integer(json_object_get(object, key)) && *value >= least && *value <= most)
        return STATUS_OK;
    return error_set(error, STATUS_BAD_INPUT,
                     "'%s' must be a whole number from %" PRId64 " to %" PRId64, key, least, most);
}

status field_optional(const json_t *object, const char *key, int least, int most, int *value,
                      error_message *error) {
    int64_t number = *value;
    if (json_object_get(object, key) && field_in_range(object, key, least, most, &number, error))
        return STATUS_BAD_INPUT;
    *value = (int)number;
    return STATUS_OK;
}

status field_choice(const json_t *object, const char *key, const char *const *choices, int count,
                    int *index, error_message *error) {
    *index = text_index_of(field_text(object, key), choices, count);
    if (*index < count)
        return STATUS_OK;
    error_set(error, STATUS_BAD_INPUT, "%s", choices[count - 1]);
    for (int i = count - 2; i >= 0; i--)
        error_prefix(error, STATUS_BAD_INPUT, i == count - 2 ? "%s or " : "%s, ", choices[i]);
    return error_prefix(error, STATUS_BAD_INPUT, "'%s' must be ", key);
}

status field_name(const json_t *object, const char *key, size_t bytes, error_message *error) {
    const char *text = field_text(object, key);
    bool is_plain = text[strspn(text, " ")] && strlen(text) < bytes;
    for (const unsigned char *at = (const unsigned char *)text; *at && is_plain; at++)
        is_plain = *at >= ' ' && *at != 0x7F && !(*at == 0xC2 && at[1] < 0xA0);
    return is_plain ? STATUS_OK
                    : error_set(error, STATUS_BAD_INPUT,
                                "'%s' must be one line of UTF-8 text, of 1 to %zu bytes", key,
                                bytes - 1);
}

int64_t field_now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / NS_PER_MS;
}

json_t *field_from_time(int64_t time_ms) {
    struct tm parts;
    char text[32];
    strftime(text, sizeof text, TIME_FORMAT, gmtime_r(&(time_t){time_ms / 1000}, &parts));
    return json_sprintf("%s.%03dZ", text, (int)(time_ms % 1000));
}

int64_t field_time_ms(const json_t *object, const char *key) {
    struct tm parts = {0};
    const char *rest = strptime(field_text(object, key), TIME_FORMAT ".", &parts);
    return rest ? (int64_t)timegm(&parts) * 1000 + strtol(rest, NULL, 10) % 1000 : 0;
}

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

status error_set(error_message *error, status result, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->text, sizeof error->text, format, arguments);
        va_end(arguments);
    }
    return result;
}

status error_prefix(error_message *error, status result, const char *format, ...) {
    if (!error)
        return result;
    error_message cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    size_t used = strlen(error->text);
    size_t kept = strnlen(cause.text, sizeof error->text - 1 - used);
    memcpy(error->text + used, cause.text, kept);
    error->text[used + kept] = '\0';
    return result;
}

void error_append(error_message *message, const char *text) {
    size_t length = strlen(message->text);
    if (length + strlen("; ") + strlen(text) >= sizeof message->text)
        length = 0;
    if (*text)
        snprintf(message->text + length, sizeof message->text - length, "%s%s", length ? "; " : "",
                 text);
}

#include "engine/uci_offer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

bool uci_offer_read(char *words, uci_offer *offer) {
    const char *first = text_next_word(&words);
    char *type = first && strcmp(first, "name") == 0 ? strstr(words, " type ") : NULL;
    if (type) {
        *type = '\0';
        offer->name = text_trim(words);
        offer->details = text_trim(type + strlen(" type "));
    }
    return type != NULL;
}

bool uci_setting_names(const char *setting, const char *name) {
    setting += strspn(setting, " ");
    size_t length = strlen(name);
    if (strncasecmp(setting, name, length) != 0)
        return false;
    char next = setting[length + strspn(setting + length, " ")];
    return next == '=' || next == '\0';
}

static int64_t number_after(const char *details, const char *key, int64_t otherwise) {
    const char *found = strstr(details, key);
    return found ? strtoll(found + strlen(key), NULL, 10) : otherwise;
}

/* Finds `value` among a combo's choices, and gives it the engine's letter case. */
static bool match_choice(const char *details, char *value) {
    static const char key[] = " var ";
    size_t length = strlen(value);
    for (const char *choice = strstr(details, key); choice; choice = strstr(choice, key)) {
        choice += strlen(key);
        if (strncasecmp(choice, value, length) == 0 &&
            (choice[length] == '\0' || strncmp(choice + length, key, strlen(key)) == 0)) {
            memcpy(value, choice, length);
            return true;
        }
    }
    return false;
}

static bool has_type(const uci_offer *offer, const char *type) {
    return strncmp(offer->details, type, strlen(type)) == 0;
}

static bool allows(const uci_offer *offer, char *value) {
    int64_t number = 0;
    if (has_type(offer, "spin")) {
        return text_to_int(value, &number) &&
               number >= number_after(offer->details, " min ", INT64_MIN) &&
               number <= number_after(offer->details, " max ", INT64_MAX);
    }
    if (has_type(offer, "check"))
        return match_choice(" var true var false", value);
    return !has_type(offer, "combo") || match_choice(offer->details, value);
}

status uci_offer_setoption(const uci_offer *offer, const char *setting,
                           char command[UCI_SETOPTION_BYTES], error_message *error) {
    if (strlen(setting) >= UCI_SETTING_MAX_BYTES || strpbrk(setting, "\r\n")) {
        return error_set(error, STATUS_BAD_INPUT, "option %s must be one line of under %d bytes",
                         offer->name, UCI_SETTING_MAX_BYTES);
    }
    const char *equals = strchr(setting, '=');
    char copy[UCI_SETTING_MAX_BYTES];
    stpcpy(copy, equals ? equals + 1 : "");
    char *value = text_trim(copy);
    if (!allows(offer, value)) {
        return error_set(error, STATUS_BAD_INPUT, "option %s cannot be \"%.80s\": it is %s",
                         offer->name, value, offer->details);
    }
    if (has_type(offer, "button")) {
        snprintf(command, UCI_SETOPTION_BYTES, "setoption name %s\n", offer->name);
    } else {
        snprintf(command, UCI_SETOPTION_BYTES, "setoption name %s value %s\n", offer->name,
                 *value ? value : "<empty>");
    }
    return STATUS_OK;
}

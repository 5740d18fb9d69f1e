/* The options that another engine offers, and the commands that set them. */
#pragma once
#include <stdbool.h>

#include "base/error.h"

enum { UCI_SETOPTION_BYTES = 4608, UCI_SETTING_MAX_BYTES = 4096 };

/* An option that an engine offers. It points into the line that it was read from. */
typedef struct {
    const char *name;
    char *details; /* from its type on */
} uci_offer;

/* Reads what follows "option", and cuts that up. */
bool uci_offer_read(char *words, uci_offer *offer);

/* Whether `setting`, "NAME=VALUE" or a button's "NAME", is for the option `name`. */
bool uci_setting_names(const char *setting, const char *name);

/* The command for `setting`, or STATUS_BAD_INPUT if the offer does not allow its value. */
status uci_offer_setoption(const uci_offer *offer, const char *setting,
                           char command[UCI_SETOPTION_BYTES], error_message *error);

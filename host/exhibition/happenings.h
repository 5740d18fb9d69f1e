/* What an audit lists besides the moves: the operator's interventions, and incidents. */
#pragma once
#include "exhibition/ledger.h"

typedef enum { HAPPENING_NONE, HAPPENING_INTERVENTION, HAPPENING_INCIDENT } happening;

/* For a record that `match` is about to take in. Describes it with its values, in text that may
 * come from the log. */
happening happening_of(const ledger *match, const json_t *record, error_message *words);

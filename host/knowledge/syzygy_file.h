/* Fathom maps a table without checking its length, and crashes on one whose download was cut short.
 * A table's header says how long it must be. */
#pragma once
#include "base/error.h"

/* `name` is such as KRPvKR.rtbw. */
status syzygy_check_file(const char *folder, const char *name, error_message *error);

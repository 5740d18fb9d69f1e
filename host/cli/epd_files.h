/* Runs a command's step on every position of the EPD files that it was given. */
#pragma once
#include "chess/epd.h"
#include "cli/flags.h"

/* `place` is "FILE:LINE". STATUS_BAD_INPUT skips the position, and STATUS_FAILED ends the run. */
typedef status epd_visitor(void *context, const epd_record *record, const char *place,
                           error_message *error);

/* Reports each bad line or file, and goes on with the rest. Returns the exit status that fits. */
int epd_files_visit(const flag_list *paths, epd_visitor *visit, void *context);

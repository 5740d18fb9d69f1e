/* Lines from a GUI, which can be looked for without waiting. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

#include "base/line_reader.h"

typedef struct {
    int descriptor;
    bool has_ended;
    bool is_skipping; /* the rest of a line that was too long */
    size_t start, end;
    char bytes[LINE_MAX_BYTES + 1];
} uci_input;

typedef enum { INPUT_LINE, INPUT_TOO_LONG, INPUT_NONE_YET, INPUT_ENDED } input_event;

/* The caller may change the line, and the next call overwrites it. */
input_event uci_input_next(uci_input *input, bool wait, char **line);

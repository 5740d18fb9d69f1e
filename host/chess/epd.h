/* Extended Position Description: a position and named operations on each line. Also takes a full
 * FEN in place of the four fields, and perft's ";D1 20 ;D2 400". "bm #3" reads as "dm 3". */
#pragma once
#include "base/line_reader.h"
#include "chess/position.h"

enum { EPD_MAX_OPERATIONS = 64 };

typedef struct {
    const char *opcode;
    const char *operands; /* as written, trimmed, without the quotes of a single string */
} epd_operation;

typedef struct {
    position pos;
    int operation_count;
    epd_operation operations[EPD_MAX_OPERATIONS]; /* these point into the parsed line */
} epd_record;

/* Cuts `line` up in place. `message` is as for fen_parse. */
status epd_parse(char *line, epd_record *record, error_message *message);

/* The next record, valid until the reader moves on. Skips blank lines and those that start with #
 * or %. STATUS_END after the last. A note or STATUS_BAD_INPUT names file and line, and reading may
 * go on. */
status epd_read(line_reader *reader, epd_record *record, error_message *message);

/* The same for a caller who knows the game, as with fen_parse_as. */
status epd_read_as(line_reader *reader, bool chess960, epd_record *record, error_message *message);

/* The operands of `opcode`, in either letter case, or NULL. */
const char *epd_find(const epd_record *record, const char *opcode);

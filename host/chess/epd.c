#include "chess/epd.h"

#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "chess/fen.h"
#include "chess/pgn_text.h"

#define SPACES " \t\v\f"

/* Where the position ends: after four fields, and up to two counters. */
static char *end_of_position(char *line) {
    char *end = line;
    for (int field = 0; field < 6; field++) {
        char *start = end + strspn(end, SPACES);
        size_t length = strcspn(start, SPACES ";");
        if (length == 0 || (field >= 4 && strspn(start, "0123456789-") != length))
            break;
        end = start + length;
    }
    return end;
}

/* Cuts off the text up to the next semicolon that is not quoted. */
static char *next_operation(char **cursor) {
    char *start = *cursor;
    char *end = start;
    for (; *end && *end != ';'; end++) {
        char *closing = *end == '"' ? strchr(end + 1, '"') : NULL;
        if (closing)
            end = closing;
    }
    *cursor = *end ? end + 1 : end;
    *end = '\0';
    return start;
}

static const char *without_quotes(char *operands) {
    char *closing = operands[0] == '"' ? strchr(operands + 1, '"') : NULL;
    if (!closing || closing[1])
        return operands;
    *closing = '\0';
    return operands + 1;
}

/* Mate suites write "bm #3" for "dm 3". */
static epd_operation respell(epd_operation operation) {
    int64_t moves;
    bool names_mate =
        strcasecmp(operation.opcode, "bm") == 0 || strcasecmp(operation.opcode, "dm") == 0;
    if (names_mate && operation.operands[0] && strchr("#M", operation.operands[0]) &&
        text_to_int(operation.operands + 1, &moves))
        return (epd_operation){"dm", operation.operands + 1};
    return operation;
}

/* EPD's own way of giving the move counters. */
static void apply_counters(epd_record *record) {
    int64_t value;
    const char *clock = epd_find(record, "hmvc");
    if (clock && text_to_int(clock, &value) && value >= 0)
        record->pos.rule50 = (uint8_t)(value < UINT8_MAX ? value : UINT8_MAX);
    const char *number = epd_find(record, "fmvn");
    if (number && text_to_int(number, &value) && value >= 1 && value <= INT32_MAX)
        record->pos.fullmove = (uint32_t)value;
}

typedef enum { RULES_UNKNOWN, RULES_ORDINARY, RULES_CHESS960 } known_rules;

static status parse(char *line, known_rules rules, epd_record *record, error_message *message) {
    pgn_text_tidy(line);
    char *cursor = end_of_position(line);
    char follower = *cursor;
    *cursor = '\0';
    if ((rules == RULES_UNKNOWN
             ? fen_parse(line, &record->pos, message)
             : fen_parse_as(line, rules == RULES_CHESS960, &record->pos, message)) != STATUS_OK)
        return STATUS_BAD_INPUT;
    *cursor = follower;

    record->operation_count = 0;
    while (*cursor) {
        char *operands = next_operation(&cursor);
        const char *opcode = text_next_word(&operands);
        if (!opcode)
            continue;
        if (record->operation_count == EPD_MAX_OPERATIONS)
            return error_set(message, STATUS_BAD_INPUT, "more than the limit of %d operations",
                             EPD_MAX_OPERATIONS);
        record->operations[record->operation_count++] =
            respell((epd_operation){opcode, without_quotes(text_trim(operands))});
    }
    apply_counters(record);
    return STATUS_OK;
}

status epd_parse(char *line, epd_record *record, error_message *message) {
    return parse(line, RULES_UNKNOWN, record, message);
}

static status read_record(line_reader *reader, known_rules rules, epd_record *record,
                          error_message *message) {
    char *line;
    do {
        status result = line_reader_next(reader, &line, message);
        if (result != STATUS_OK)
            return result;
        line = text_trim(pgn_text_skip_space(line));
    } while (!*line || *line == '#' || *line == '%');

    status result = parse(line, rules, record, message);
    if (message && message->text[0])
        error_prefix(message, result, "%s:%ld: ", line_reader_path(reader),
                     line_reader_number(reader));
    return result;
}

status epd_read(line_reader *reader, epd_record *record, error_message *message) {
    return read_record(reader, RULES_UNKNOWN, record, message);
}

status epd_read_as(line_reader *reader, bool chess960, epd_record *record, error_message *message) {
    return read_record(reader, chess960 ? RULES_CHESS960 : RULES_ORDINARY, record, message);
}

const char *epd_find(const epd_record *record, const char *opcode) {
    for (int i = 0; i < record->operation_count; i++)
        if (strcasecmp(record->operations[i].opcode, opcode) == 0)
            return record->operations[i].operands;
    return NULL;
}

/* Reads and writes the weights file, whose format is in docs/evaluation.md. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/line_reader.h"
#include "base/safe_file.h"
#include "base/text.h"
#include "eval/core_network.h"
#include "eval/shipped_weights.h"
#include "eval/weights.h"

#define FILE_MAGIC "zaffre-weights"
enum { FILE_VERSION = 2, PAIRS_PER_LINE_MAX = 12, PAIRS_PER_WRAPPED_LINE = 8 };

typedef enum { WANT_MAGIC, WANT_VERSION, IN_GROUPS, ENDED } parser_stage;

/* Version 1's network. It is read into the place of the neurons, and then converted. */
static const weight_group OLD_NETWORK = {.owner = "chip",
                                         .name = "network",
                                         .first = WEIGHT_PAIRS,
                                         .count = CORE_INPUTS * CORE_OLD_NEURONS / 2,
                                         .limit = INT8_MAX};

typedef struct {
    eval_weights *weights;
    bool has_old_network;
    parser_stage stage;
    weight_group group; /* its name is NULL before the first */
    int values_read;    /* two to a pair */
    int middle;
    bool group_seen[FILE_PAIRS]; /* by first pair */
} weights_parser;

static status parse_version(const char *word, error_message *error) {
    int64_t version = 0;
    if (!text_to_int(word, &version) || version < 1) {
        return error_set(error, STATUS_BAD_INPUT, "'%.40s' is not a version number", word);
    }
    if (version > FILE_VERSION) {
        return error_set(error, STATUS_BAD_INPUT,
                         "weights file version %s is newer than version %d; upgrade Zaffre", word,
                         FILE_VERSION);
    }
    return STATUS_OK;
}

static status close_group(const weights_parser *parser, error_message *error) {
    const weight_group *group = &parser->group;
    if (parser->values_read == 2 * group->count) {
        return STATUS_OK;
    }
    return error_set(error, STATUS_BAD_INPUT, "%s.%s has %d numbers, but needs %d", group->owner,
                     group->name, parser->values_read, 2 * group->count);
}

static bool names_group(const char *word, const weight_group *group) {
    size_t length = strlen(group->owner);
    return strncasecmp(word, group->owner, length) == 0 && word[length] == '.' &&
           strcasecmp(word + length + 1, group->name) == 0;
}

static status open_group(weights_parser *parser, const char *word, error_message *error) {
    int count = weights_group_count() + UNFITTED_GROUPS;
    for (int index = 0; index <= count; index++) {
        weight_group group = index < count ? weights_group(index) : OLD_NETWORK;
        if (!names_group(word, &group)) {
            continue;
        }
        if (parser->group_seen[group.first]) {
            return error_set(error, STATUS_BAD_INPUT, "%s is given twice", word);
        }
        parser->group_seen[group.first] = true;
        parser->has_old_network |= index == count;
        parser->group = group;
        parser->values_read = 0;
        return STATUS_OK;
    }
    return error_set(error, STATUS_BAD_INPUT,
                     "no group is called '%.60s'; it is misspelt, or from a newer Zaffre", word);
}

static status parse_value(weights_parser *parser, const char *word, error_message *error) {
    const weight_group *group = &parser->group;
    int64_t value = 0;
    if (!text_to_int(word, &value)) {
        return error_set(error, STATUS_BAD_INPUT, "'%.40s' is not a whole number", word);
    }
    if (!group->name) {
        return error_set(error, STATUS_BAD_INPUT, "a number comes before any group's name");
    }
    if (parser->values_read == 2 * group->count) {
        return error_set(error, STATUS_BAD_INPUT, "%s.%s has more than its %d numbers",
                         group->owner, group->name, 2 * group->count);
    }
    if (value < -group->limit || value > group->limit) {
        return error_set(error, STATUS_BAD_INPUT, "%s in %s.%s is not between -%d and %d", word,
                         group->owner, group->name, group->limit, group->limit);
    }
    if (parser->values_read % 2 == 0) {
        parser->middle = (int)value;
    } else {
        weights_set(parser->weights, group->first + parser->values_read / 2,
                    pair_make(parser->middle, (int)value));
    }
    parser->values_read++;
    return STATUS_OK;
}

static status parse_word(weights_parser *parser, const char *word, error_message *error) {
    switch (parser->stage) {
    case WANT_MAGIC:
        parser->stage = WANT_VERSION;
        return strcasecmp(word, FILE_MAGIC) == 0
                   ? STATUS_OK
                   : error_set(error, STATUS_BAD_INPUT,
                               "not a weights file, which starts with '" FILE_MAGIC "'");
    case WANT_VERSION:
        parser->stage = IN_GROUPS;
        return parse_version(word, error);
    case ENDED:
        return error_set(error, STATUS_BAD_INPUT, "'%.40s' comes after 'end'", word);
    default:
        break;
    }
    if (strchr("+-.0123456789", word[0])) {
        return parse_value(parser, word, error);
    }
    status result = close_group(parser, error);
    if (result != STATUS_OK) {
        return result;
    }
    if (strcasecmp(word, "end") == 0) {
        parser->stage = ENDED;
        return STATUS_OK;
    }
    return open_group(parser, word, error);
}

static status parse_line(weights_parser *parser, char *line, error_message *error) {
    line[strcspn(line, "#")] = '\0';
    for (char *comma = strchr(line, ','); comma; comma = strchr(comma, ',')) {
        *comma = ' ';
    }
    status result = STATUS_OK;
    for (char *word = text_next_word(&line); word && result == STATUS_OK;
         word = text_next_word(&line)) {
        result = parse_word(parser, word, error);
    }
    return result;
}

static status parse_file(weights_parser *parser, const char *path, error_message *error) {
    line_reader *reader = NULL;
    status result = line_reader_open(path, &reader, error);
    char *line = NULL;
    while (result == STATUS_OK && (result = line_reader_next(reader, &line, error)) == STATUS_OK) {
        result = parse_line(parser, line, error);
        if (result != STATUS_OK) {
            error_prefix(error, result, "%s:%ld: ", path, line_reader_number(reader));
        }
    }
    line_reader_close(reader);
    if (result != STATUS_END) {
        return result;
    }
    if (parser->stage != ENDED) {
        return error_set(error, STATUS_BAD_INPUT, "%s: %s", path,
                         parser->stage == WANT_MAGIC ? "the weights file is empty"
                                                     : "no 'end' line; the file was cut short");
    }
    return STATUS_OK;
}

static status parse_shipped(weights_parser *parser, error_message *error) {
    char *text = strdup((const char *)eval_shipped_weights_text);
    if (!text) {
        return error_set(error, STATUS_FAILED, "out of memory for the weights");
    }
    status result = STATUS_OK;
    for (char *rest = text; rest && result == STATUS_OK;) {
        result = parse_line(parser, strsep(&rest, "\n"), error);
    }
    free(text);
    return result == STATUS_OK ? result : error_prefix(error, result, "the built-in weights: ");
}

status eval_weights_load(const char *path, eval_weights **weights, error_message *error) {
    /* A group that the file lacks stays zero, which switches its term off. */
    weights_parser parser = {.weights = calloc(1, sizeof(eval_weights))};
    *weights = NULL;
    if (!parser.weights) {
        return error_set(error, STATUS_FAILED, "out of memory for the weights");
    }
    status result = path ? parse_file(&parser, path, error) : parse_shipped(&parser, error);
    if (result == STATUS_OK) {
        if (parser.has_old_network) {
            core_network_convert_old(&parser.weights->core);
        }
        core_network_confine(&parser.weights->core);
        *weights = parser.weights;
    } else {
        free(parser.weights);
    }
    return result;
}

static void write_group(FILE *stream, const eval_weights *weights, const weight_group *group) {
    fprintf(stream, "\n%s.%s%s%s\n", group->owner, group->name, group->help ? "  # " : "",
            group->help ? group->help : "");
    int columns = group->columns > PAIRS_PER_LINE_MAX ? PAIRS_PER_WRAPPED_LINE : group->columns;
    for (int index = 0; index < group->count; index++) {
        score_pair pair = weights_get(weights, group->first + index);
        char text[32];
        snprintf(text, sizeof text, "%d,%d", pair_middle(pair), pair_end(pair));
        bool ends_row = (index + 1) % columns == 0 || index + 1 == group->count;
        fprintf(stream, " %8s%s", text, ends_row ? "\n" : "");
    }
}

void weights_write(FILE *stream, const eval_weights *weights) {
    fprintf(stream, FILE_MAGIC " %d\n# Each pair is middlegame,endgame.\n", FILE_VERSION);
    for (int index = 0; index < weights_group_count() + UNFITTED_GROUPS; index++) {
        weight_group group = weights_group(index);
        write_group(stream, weights, &group);
    }
    fputs("\nend\n", stream);
}

status weights_check_output(const char *path, error_message *error) {
    struct stat output;
    if (stat(path, &output) != 0) {
        return STATUS_OK;
    }
    /* Catches `-o *.pgn`, where the shell puts a file of games after -o. */
    eval_weights *old = NULL;
    bool replaceable = S_ISREG(output.st_mode) &&
                       (output.st_size == 0 || eval_weights_load(path, &old, NULL) == STATUS_OK);
    free(old);
    return replaceable
               ? STATUS_OK
               : error_set(error, STATUS_BAD_INPUT,
                           "%s exists and is not a weights file; choose another output", path);
}

status weights_save(const char *path, const eval_weights *weights, error_message *error) {
    safe_file file;
    status result = safe_file_open(&file, path, error);
    if (result != STATUS_OK) {
        return result;
    }
    weights_write(file.stream, weights);
    return safe_file_commit(&file, error);
}

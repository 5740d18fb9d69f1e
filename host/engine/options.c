#include "engine/options.h"

#include <stddef.h>
#include <string.h>

#include "base/text.h"
#include "base/util.h"
#include "engine/level.h"

#define ACCELERATOR_OPTION "Accelerator"
#define BOARD_OPTION "VirtualBoard"

static const struct {
    const char *name;
    size_t offset;
    int min, max;
} numbers[] = {{"Threads", offsetof(engine_options, ranks), 1, RANKS_MAX},
               {"Hash", offsetof(engine_options, hash_mb), 1, HASH_MAX_MB},
               {"MultiPV", offsetof(engine_options, search.multi_pv), 1, MOVES_MAX},
               {"Move Overhead", offsetof(engine_options, search.move_overhead_ms), 0, 60000},
               {"Cores", offsetof(engine_options, cores), 1, ACCEL_CORES_MAX},
               {"BoardMHz", offsetof(engine_options, board_mhz), 1, 1000},
               {"BoardSlots", offsetof(engine_options, board_slots), 1, ACCEL_SLOTS},
               {"NodeNanoseconds", offsetof(engine_options, search.node_ns), 0, 1000000},
               {"JobDepth", offsetof(engine_options, search.job_depth), 0, JOB_DEPTH_MAX},
               {"UCI_Elo", offsetof(engine_options, elo), LEVEL_ELO_MIN, LEVEL_ELO_MAX},
               {"Seed", offsetof(engine_options, seed), 0, INT32_MAX}};

static const struct {
    const char *name;
    size_t offset;
} switches[] = {{"Ponder", offsetof(engine_options, ponder)},
                {"UseNetwork", offsetof(engine_options, use_network)},
                {"OwnBook", offsetof(engine_options, own_book)},
                {"UCI_Chess960", offsetof(engine_options, is_chess960)},
                {"UCI_ShowWDL", offsetof(engine_options, shows_wdl)},
                {"UCI_LimitStrength", offsetof(engine_options, limits_strength)},
#define X(field, name, on) {name, offsetof(engine_options, search.use.field)},
                SEARCH_TECHNIQUES(X)
#undef X
};

#define TEXT_OPTION(name, field)                                                                   \
    { name, offsetof(engine_options, field), sizeof((engine_options *)0)->field }

static const struct {
    const char *name;
    size_t offset, bytes;
} texts[] = {TEXT_OPTION("BoardSerial", board_serials), TEXT_OPTION("BookFile", book_path),
             TEXT_OPTION("SyzygyPath", syzygy_path), TEXT_OPTION("EvalFile", network_path)};

engine_options engine_default_options(void) {
    /* The table fits the 64 MB of shared memory that a container usually has. */
    return (engine_options){.accelerator = ACCEL_NONE,
                            .cores = 1,
                            .board_mhz = BOARD_CLOCK_MHZ,
                            .board_slots = ACCEL_SLOTS,
                            .ranks = 1,
                            .hash_mb = 16,
                            .elo = 1500,
                            .use_network = true,
                            .search = search_default_settings()};
}

static status read_number(const char *name, const char *value, int min, int max, int *number,
                          error_message *error) {
    int64_t read;
    if (!text_to_int(value, &read) || read < min || read > max)
        return error_set(error, STATUS_BAD_INPUT, "%s takes a number from %d to %d, not '%.40s'",
                         name, min, max, value);
    *number = (int)read;
    return STATUS_OK;
}

static status set_search_number(search_numbers *tuned, int index, const char *value,
                                error_message *error) {
    const search_number *row = &search_number_table[index];
    int number = search_number_get(tuned, index);
    status result = read_number(row->name, value, row->min, row->max, &number, error);
    search_number_set(tuned, index, number);
    return result;
}

status engine_options_set(engine_options *options, const char *name, const char *value,
                          error_message *error) {
    if (strcasecmp(name, ACCELERATOR_OPTION) == 0)
        return accel_kind_parse(value, &options->accelerator, error);
    if (strcasecmp(name, BOARD_OPTION) == 0)
        return board_link_parse(value, &options->board, error);
    int tuned = search_number_find(name);
    if (tuned >= 0)
        return set_search_number(&options->search.numbers, tuned, value, error);
    for (int i = 0; i < COUNT_OF(numbers); i++)
        if (strcasecmp(name, numbers[i].name) == 0)
            return read_number(numbers[i].name, value, numbers[i].min, numbers[i].max,
                               (int *)((char *)options + numbers[i].offset), error);
    for (int i = 0; i < COUNT_OF(switches); i++) {
        if (strcasecmp(name, switches[i].name) != 0)
            continue;
        bool on = strcasecmp(value, "true") == 0;
        if (!on && strcasecmp(value, "false") != 0)
            return error_set(error, STATUS_BAD_INPUT, "%s is true or false, not '%.40s'",
                             switches[i].name, value);
        *((bool *)options + switches[i].offset) = on;
        return STATUS_OK;
    }
    for (int i = 0; i < COUNT_OF(texts); i++) {
        if (strcasecmp(name, texts[i].name) != 0)
            continue;
        if (strlen(value) >= texts[i].bytes)
            return error_set(error, STATUS_BAD_INPUT, "%s is longer than the limit of %zu bytes",
                             texts[i].name, texts[i].bytes - 1);
        strncpy((char *)options + texts[i].offset, value, texts[i].bytes);
        return STATUS_OK;
    }
    return error_set(error, STATUS_BAD_INPUT, "there is no option named '%.40s'", name);
}

static void describe_number(FILE *out, const char *name, int value, int min, int max) {
    fprintf(out, "option name %s type spin default %d min %d max %d\n", name, value, min, max);
}

void engine_options_describe(const engine_options *options, bool is_tunable, FILE *out) {
    fprintf(out, "option name " ACCELERATOR_OPTION " type combo default %s",
            accel_kind_name(options->accelerator));
    for (int kind = 0; kind < ACCEL_KINDS; kind++)
        fprintf(out, " var %s", accel_kind_name(kind));
    fprintf(out, "\noption name " BOARD_OPTION " type combo default %s",
            board_link_name(options->board));
    for (int link = 0; link < BOARD_LINKS; link++)
        fprintf(out, " var %s", board_link_name(link));
    fputc('\n', out);
    for (int i = 0; i < COUNT_OF(numbers); i++)
        describe_number(out, numbers[i].name,
                        *(const int *)((const char *)options + numbers[i].offset), numbers[i].min,
                        numbers[i].max);
    for (int i = 0; i < (is_tunable ? SEARCH_NUMBER_COUNT : SEARCH_NUMBERS_LISTED); i++)
        describe_number(out, search_number_table[i].name,
                        search_number_get(&options->search.numbers, i), search_number_table[i].min,
                        search_number_table[i].max);
    for (int i = 0; i < COUNT_OF(switches); i++)
        fprintf(out, "option name %s type check default %s\n", switches[i].name,
                *((const bool *)options + switches[i].offset) ? "true" : "false");
    for (int i = 0; i < COUNT_OF(texts); i++) {
        const char *value = (const char *)options + texts[i].offset;
        fprintf(out, "option name %s type string default %s\n", texts[i].name,
                *value ? value : "<empty>");
    }
}

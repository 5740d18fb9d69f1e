#include "lab/board_bench_rows.h"

#include "base/line_reader.h"
#include "base/safe_file.h"
#include "base/util.h"

static const char *const settings[] = {"link", "slots", "clock_mhz", "busy", "depth"};

/* Jansson takes no number that is not finite. */
static void set_real(json_t *row, const char *key, double value) {
    json_t *real = json_real(value);
    json_object_set_new(row, key, real ? real : json_null());
}

void board_bench_add_rows(json_t *rows, const board_bench_report *found) {
    for (const workout_report *own = found->rows; own < found->rows + found->row_count; own++) {
        json_t *row =
            json_pack("{ss ss si si sf si si sI}", "kind", board_bench_kind(found), "link",
                      board_link_name(found->meter.link), "cores", found->cores, "slots",
                      found->slots, "clock_mhz", found->meter.clock_khz / 1000.0, "busy", own->busy,
                      "depth", own->depth, "jobs", (json_int_t)own->jobs);
        set_real(row, "seconds", own->seconds);
        set_real(row, "nps", own->positions_per_second);
        set_real(row, "jobs_per_second", own->jobs_per_second);
        set_real(row, "nodes_per_job", own->nodes_per_job);
        set_real(row, "cycles_per_node", own->cycles_per_node);
        set_real(row, "loading_share", own->loading_share);
        set_real(row, "node_share", own->entering_share);
        set_real(row, "core_use", own->core_use);
        set_real(row, "link_use", own->link_use);
        set_real(row, "play_nps", found->play_positions_per_second);
        set_real(row, "play_core_use", found->play_core_use);
        set_real(row, "leaving_share", own->spent_shares[CORE_SPENT_LEAVING]);
        set_real(row, "null_move_share", own->spent_shares[CORE_SPENT_PASSING]);
        set_real(row, "illegal_share", own->spent_shares[CORE_SPENT_ILLEGAL]);
        set_real(row, "pruned_share", own->spent_shares[CORE_SPENT_PRUNED]);
        json_array_append_new(rows, row);
    }
}

/* The file may have been laid out on many lines since, or saved in another way. */
typedef struct {
    line_reader *reader;
    char *rest; /* of the present line; NULL before the next */
    status result;
    error_message *error;
} text_source;

static size_t give_text(void *buffer, size_t room, void *source) {
    text_source *text = source;
    (void)room;
    if (!text->rest &&
        (text->result = line_reader_next(text->reader, &text->rest, text->error)) != STATUS_OK)
        return 0;
    char letter = *text->rest++;
    if (!letter) {
        letter = '\n';
        text->rest = NULL;
    }
    *(char *)buffer = letter;
    return 1;
}

static json_t *rows_of_version_1(const json_t *document) {
    json_t *rows = json_object_get(document, "depths");
    size_t index;
    json_t *row;
    json_array_foreach(rows, index, row) {
        json_object_set_new(row, "busy", json_integer(0));
        for (int i = 0; i < COUNT_OF(settings); i++)
            if (!json_object_get(row, settings[i]))
                json_object_set(row, settings[i], json_object_get(document, settings[i]));
    }
    return rows;
}

status board_bench_read_rows(const char *path, json_t **rows, error_message *error) {
    text_source text = {.error = error};
    status result = line_reader_open(path, &text.reader, error);
    if (result != STATUS_OK)
        return result;
    json_error_t fault;
    json_t *document = json_load_callback(give_text, &text, 0, &fault);
    line_reader_close(text.reader);
    json_int_t version = json_integer_value(json_object_get(document, "version"));
    json_t *found = version ? json_object_get(document, "rows") : rows_of_version_1(document);
    if (text.result == STATUS_BAD_INPUT)
        result = text.result;
    else if (!document)
        result =
            error_set(error, STATUS_BAD_INPUT, "%s:%d: not JSON: %s", path, fault.line, fault.text);
    else if (version > BOARD_BENCH_VERSION)
        result = error_set(error, STATUS_BAD_INPUT, "%s is from a later release", path);
    else if (!json_object_get(json_array_get(found, 0), "nps"))
        result = error_set(error, STATUS_BAD_INPUT, "%s is not what bench --hardware --json prints",
                           path);
    else
        *rows = json_incref(found);
    json_decref(document);
    return result;
}

/* Another program may have rewritten 55.0 as 55. */
static bool have_same_settings(const json_t *row, const json_t *other) {
    for (int i = 0; i < COUNT_OF(settings); i++) {
        json_t *a = json_object_get(row, settings[i]);
        json_t *b = json_object_get(other, settings[i]);
        if (json_is_number(a) ? json_number_value(a) != json_number_value(b) : !json_equal(a, b))
            return false;
    }
    return true;
}

void board_bench_compare(json_t *rows, const json_t *old_rows) {
    size_t index;
    json_t *row;
    json_array_foreach(rows, index, row) {
        json_object_set_new(row, "old_nps", json_null());
        size_t old_index;
        json_t *old;
        json_array_foreach(old_rows, old_index, old) {
            if (have_same_settings(row, old))
                set_real(row, "old_nps", json_number_value(json_object_get(old, "nps")));
        }
    }
}

/* Every string is our own, with no comma or quote. */
static void put_csv_line(FILE *out, json_t *row, bool of_keys) {
    const char *separator = "";
    const char *key;
    json_t *value;
    json_object_foreach(row, key, value) {
        fputs(separator, out);
        separator = ",";
        if (of_keys || json_is_string(value))
            fputs(of_keys ? key : json_string_value(value), out);
        else if (json_is_number(value))
            fprintf(out, "%.10g", json_number_value(value));
    }
    fputc('\n', out);
}

status board_bench_save_csv(const char *path, const json_t *rows, error_message *error) {
    safe_file file;
    status result = safe_file_open(&file, path, error);
    if (result != STATUS_OK)
        return result;
    put_csv_line(file.stream, json_array_get(rows, 0), true);
    for (size_t i = 0; i < json_array_size(rows); i++)
        put_csv_line(file.stream, json_array_get(rows, i), false);
    return safe_file_commit(&file, error);
}

#include "lab/regress_files.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/line_reader.h"
#include "base/safe_file.h"
#include "base/text.h"

#define FORMAT_NAME "zaffre-baseline"

enum { FORMAT_VERSION = 1 };

const regress_case *regress_find(const regress_list *list, const char *name) {
    for (int i = 0; i < list->count; i++)
        if (strcasecmp(list->cases[i].name, name) == 0)
            return &list->cases[i];
    return NULL;
}

int regress_count_failures(const regress_list *results) {
    int failures = 0;
    for (int i = 0; i < results->count; i++)
        failures += *results->cases[i].failure.text != '\0';
    return failures;
}

static status read_entry(const char *name, const char *number, bool is_first,
                         regress_list *baseline, error_message *error) {
    int64_t value = 0;
    bool has_value = text_to_int(number, &value) && value > 0;
    if (is_first)
        return strcasecmp(name, FORMAT_NAME) == 0 && value == FORMAT_VERSION
                   ? STATUS_OK
                   : error_set(error, STATUS_BAD_INPUT,
                               "this is not a baseline that this release reads: it must start with "
                               "'" FORMAT_NAME " %d'",
                               FORMAT_VERSION);
    if (!has_value || strlen(name) >= REGRESS_NAME_BYTES || regress_find(baseline, name))
        return error_set(error, STATUS_BAD_INPUT,
                         "a line is a case's name, given once, and its cycles");
    if (baseline->count == REGRESS_CASES_MAX)
        return error_set(error, STATUS_BAD_INPUT, "more than the limit of %d cases",
                         REGRESS_CASES_MAX);
    regress_case *entry = &baseline->cases[baseline->count++];
    snprintf(entry->name, sizeof entry->name, "%s", name);
    entry->cycles = value;
    return STATUS_OK;
}

status regress_read_baseline(const char *path, regress_list *baseline, error_message *error) {
    line_reader *reader = NULL;
    bool is_first = true;
    status result = line_reader_open(path, &reader, error);
    for (char *line;
         result == STATUS_OK && (result = line_reader_next(reader, &line, error)) == STATUS_OK;) {
        line[strcspn(line, "#")] = '\0';
        const char *name = text_next_word(&line);
        if (name &&
            (result = read_entry(name, text_trim(line), is_first, baseline, error)) != STATUS_OK)
            error_prefix(error, result, "%s:%ld: ", path, line_reader_number(reader));
        is_first &= !name;
    }
    line_reader_close(reader);
    if (result == STATUS_END && baseline->count == 0)
        return error_set(error, STATUS_BAD_INPUT, "%s holds no cases", path);
    return result == STATUS_END ? STATUS_OK : result;
}

status regress_save_baseline(const char *path, const regress_list *results, error_message *error) {
    safe_file file;
    if (safe_file_open(&file, path, error) != STATUS_OK)
        return STATUS_BAD_INPUT;
    fprintf(file.stream, FORMAT_NAME " %d\n# The core's cycles in each case of `zaffre regress`.\n",
            FORMAT_VERSION);
    for (int i = 0; i < results->count; i++)
        fprintf(file.stream, "%s %" PRId64 "\n", results->cases[i].name, results->cases[i].cycles);
    return safe_file_commit(&file, error);
}

static void write_escaped(FILE *out, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&\"", *text))
            fprintf(out, "&#%d;", *text);
        else
            fputc(*text >= ' ' && *text <= '~' ? *text : '?', out);
    }
}

status regress_save_junit(const char *path, const regress_list *results, error_message *error) {
    safe_file file;
    if (safe_file_open(&file, path, error) != STATUS_OK)
        return STATUS_BAD_INPUT;
    FILE *out = file.stream;
    double seconds = 0;
    for (int i = 0; i < results->count; i++)
        seconds += results->cases[i].seconds;
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"zaffre "
            "regress\" tests=\"%d\" failures=\"%d\" errors=\"0\" time=\"%.3f\">\n",
            results->count, regress_count_failures(results), seconds);
    for (const regress_case *at = results->cases; at < results->cases + results->count; at++) {
        int group_length = (int)strcspn(at->name, ".");
        fprintf(out, "    <testcase classname=\"%.*s\" name=\"%s\" time=\"%.3f\">", group_length,
                at->name, at->name + group_length + 1, at->seconds);
        if (*at->failure.text) {
            fputs("<failure message=\"", out);
            write_escaped(out, at->failure.text);
            fputs("\"/>", out);
        }
        fprintf(out, "<system-out>%" PRId64 " cycles</system-out></testcase>\n", at->cycles);
    }
    fputs("  </testsuite>\n</testsuites>\n", out);
    return safe_file_commit(&file, error);
}

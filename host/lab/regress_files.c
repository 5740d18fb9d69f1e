#include "lab/regress_files.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/line_reader.h"
#include "base/safe_file.h"
#include "base/text.h"

#define FORMAT_NAME "zaffre-baseline"

enum { FORMAT_VERSION = 2 };

static status read_header(const char *name, const char *number, int64_t *version,
                          error_message *error) {
    if (strcasecmp(name, FORMAT_NAME) == 0 && text_to_int(number, version) && *version >= 1 &&
        *version <= FORMAT_VERSION)
        return STATUS_OK;
    return error_set(error, STATUS_BAD_INPUT,
                     "this is not a baseline that this release reads: it must start with "
                     "'" FORMAT_NAME "' and a version up to %d",
                     FORMAT_VERSION);
}

/* Version 1 ran these groups through the host's search, or with its weights. */
static bool is_outdated(const char *name, int64_t version) {
    return version == 1 && (strncasecmp(name, "tactics.", strlen("tactics.")) == 0 ||
                            strncasecmp(name, "cycles.", strlen("cycles.")) == 0);
}

static status read_entry(const char *name, const char *number, int64_t version,
                         regress_list *baseline, error_message *error) {
    int64_t value = 0;
    bool has_value = text_to_int(number, &value) && value > 0;
    if (!has_value || strlen(name) >= REGRESS_NAME_BYTES || regress_find(baseline, name))
        return error_set(error, STATUS_BAD_INPUT,
                         "a line is a case's name, given once, and its cycles");
    if (baseline->count == REGRESS_CASES_MAX)
        return error_set(error, STATUS_BAD_INPUT, "more than the limit of %d cases",
                         REGRESS_CASES_MAX);
    regress_case *entry = &baseline->cases[baseline->count++];
    snprintf(entry->name, sizeof entry->name, "%s", name);
    entry->cycles = value;
    entry->is_outdated = is_outdated(name, version);
    return STATUS_OK;
}

status regress_read_baseline(const char *path, regress_list *baseline, error_message *error) {
    line_reader *reader = NULL;
    int64_t version = 0;
    baseline->count = 0;
    status result = line_reader_open(path, &reader, error);
    for (char *line;
         result == STATUS_OK && (result = line_reader_next(reader, &line, error)) == STATUS_OK;) {
        line[strcspn(line, "#")] = '\0';
        const char *name = text_next_word(&line);
        if (name)
            result = version ? read_entry(name, text_trim(line), version, baseline, error)
                             : read_header(name, text_trim(line), &version, error);
        if (result != STATUS_OK)
            error_prefix(error, result, "%s:%ld: ", path, line_reader_number(reader));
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
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"zaffre "
            "regress\" tests=\"%d\" failures=\"%d\" errors=\"0\" time=\"%.3f\">\n",
            results->count, regress_count_failures(results), regress_seconds(results));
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

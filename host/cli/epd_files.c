#include "cli/epd_files.h"

#include <limits.h>
#include <stdio.h>

#include "cli/command.h"

/* With this many bad lines and no good one, it is some other kind of file. */
enum { HOPELESS_LINES = 20 };

static int visit_file(line_reader *reader, epd_visitor *visit, void *context) {
    const char *path = line_reader_path(reader);
    long good = 0;
    long bad = 0;
    error_message message;
    epd_record record;
    for (status result; (result = epd_read(reader, &record, &message)) != STATUS_END;) {
        if (result == STATUS_OK) {
            char place[PATH_MAX];
            snprintf(place, sizeof place, "%s:%ld", path, line_reader_number(reader));
            cli_note(&message);
            result = visit(context, &record, place, &message);
            if (result != STATUS_OK)
                error_prefix(&message, result, "%s: ", place);
        }
        if (result == STATUS_OK) {
            good++;
            continue;
        }
        int exit_status = cli_fail(result, &message);
        if (result != STATUS_BAD_INPUT)
            return exit_status;
        if (++bad == HOPELESS_LINES && good == 0)
            return cli_bad_input("%s: giving up after %ld bad lines and no good one", path, bad);
    }
    if (good + bad == 0)
        return cli_bad_input("%s holds no positions", path);
    return bad ? EXIT_BAD_INPUT : EXIT_DONE;
}

int epd_files_visit(const flag_list *paths, epd_visitor *visit, void *context) {
    int exit_status = EXIT_DONE;
    for (int i = 0; i < paths->count && exit_status != EXIT_CHECK_FAILED; i++) {
        line_reader *reader = NULL;
        error_message error;
        status opened = line_reader_open(paths->items[i], &reader, &error);
        int own =
            opened == STATUS_OK ? visit_file(reader, visit, context) : cli_fail(opened, &error);
        line_reader_close(reader);
        if (own != EXIT_DONE)
            exit_status = own;
    }
    return exit_status;
}

#include "exhibition/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/safe_file.h"
#include "base/util.h"
#include "exhibition/bookmark.h"
#include "exhibition/records.h"

status folder_name_files(match_folder *folder, const char *path, error_message *error) {
    bool fits = snprintf(folder->log_path, PATH_MAX, "%s/" FOLDER_LOG, path) < PATH_MAX &&
                snprintf(folder->bookmark_path, PATH_MAX, "%s/" FOLDER_BOOKMARK, path) < PATH_MAX &&
                snprintf(folder->pgn_path, PATH_MAX, "%s/" FOLDER_PGN, path) < PATH_MAX &&
                snprintf(folder->live_path, PATH_MAX, "%s/" FOLDER_LIVE_PGN, path) < PATH_MAX;
    return fits && *path
               ? STATUS_OK
               : error_set(error, STATUS_BAD_INPUT, "the folder's name is empty or too long");
}

static status cannot(const char *verb, const char *path, status result, error_message *error) {
    return error_set(error, result, "cannot %s %s: %s", verb, path, strerror(errno));
}

static status make_folder(const char *path, error_message *error) {
    char part[PATH_MAX];
    for (size_t length = 1; length <= strlen(path); length++) {
        snprintf(part, sizeof part, "%.*s", (int)length, path);
        if ((!path[length] || path[length] == '/') && mkdir(part, 0777) != 0 && errno != EEXIST)
            return cannot("make the folder", part, STATUS_BAD_INPUT, error);
    }
    return STATUS_OK;
}

/* Without this, a power cut could lose a new log whole. */
static void sync_folder(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

static status read_log(match_folder *folder, ledger *match, chain_end *end, error_message *error) {
    FILE *log = fopen(folder->log_path, "re");
    if (!log)
        return cannot("read", folder->log_path, STATUS_BAD_INPUT, error);
    match->head = chain_empty_head();
    status result = chain_read(log, records_apply, match, end, error);
    fclose(log);
    if (result == STATUS_OK)
        return STATUS_OK;
    char place[PLACE_TEXT_BYTES];
    ledger_place(match, NULL, place);
    return error_prefix(error, result, "%s, record %" PRId64 " (%s): ", folder->log_path,
                        end->head.records + 1, place);
}

static status mend_end(match_folder *folder, const ledger *match, const chain_end *end,
                       error_message *error) {
    bookmark mark = {0};
    bool is_marked = bookmark_read(folder->bookmark_path, &mark);
    char place[PLACE_TEXT_BYTES];
    ledger_place(match, NULL, place);
    if (is_marked && mark.head.records > end->head.records + end->is_torn)
        return error_set(error, STATUS_BAD_INPUT,
                         "%s ends at record %" PRId64 " (%s), but it had %" PRId64
                         "; restore it, or delete " FOLDER_BOOKMARK " to go on from there",
                         folder->log_path, end->head.records, place, mark.head.records);
    bool is_current = is_marked && strcmp(mark.head.hash, end->head.hash) == 0;
    for (int i = 0; i < match->settings.boards; i++)
        folder->spent_ms[i] = is_current && i < mark.boards && mark.spent_ms[i] <= LEDGER_MS_MAX
                                  ? mark.spent_ms[i]
                                  : match->boards[i].spent_ms;
    if (end->is_torn) {
        error_set(&folder->repair, STATUS_OK,
                  "the log's last line was torn, and has been removed; all is kept up to %s",
                  place);
        if (ftruncate(folder->log.descriptor, end->sound_bytes) != 0)
            return cannot("mend", folder->log_path, STATUS_FAILED, error);
    }
    return end->lacks_newline ? append_file_write(&folder->log, "\n", 1, error) : STATUS_OK;
}

status folder_open(match_folder *folder, const char *path, ledger *match, error_message *error) {
    *folder = (match_folder){.bookmark = -1};
    chain_end end = {0};
    struct stat file;
    if (folder_name_files(folder, path, error) || make_folder(path, error) ||
        append_file_open(&folder->log, folder->log_path, error))
        return STATUS_BAD_INPUT;
    if (fstat(folder->log.descriptor, &file) != 0 || !S_ISREG(file.st_mode))
        return error_set(error, STATUS_BAD_INPUT, "%s is not an ordinary file", folder->log_path);
    if (flock(folder->log.descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return error_set(error, STATUS_END, "another program is playing the match in %s", path);
    if (file.st_size == 0 && stat(folder->pgn_path, &file) == 0 && file.st_size > 0)
        return error_set(error, STATUS_BAD_INPUT,
                         "a new match would replace %s; choose another folder", folder->pgn_path);
    sync_folder(path);
    status result = read_log(folder, match, &end, error);
    if (result == STATUS_OK)
        result = mend_end(folder, match, &end, error);
    if (result == STATUS_OK &&
        (folder->bookmark = open(folder->bookmark_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666)) < 0)
        return cannot("write", folder->bookmark_path, STATUS_BAD_INPUT, error);
    if (result == STATUS_OK && end.is_torn)
        folder_note_time(folder, match, folder->spent_ms);
    return result;
}

void folder_close(match_folder *folder) {
    if (folder->log.path && folder->bookmark >= 0)
        close(folder->bookmark);
    append_file_close(&folder->log);
}

status folder_commit(match_folder *folder, ledger *match, const json_t *record,
                     error_message *error) {
    chain_head head = match->head;
    status result = records_check(match, record, error);
    if (result == STATUS_OK)
        result = chain_append(&folder->log, &head, record, error);
    if (result == STATUS_OK)
        result = records_apply(match, record, &head, error);
    return result;
}

void folder_note_time(match_folder *folder, const ledger *match, const int64_t *spent_ms) {
    bookmark mark = {.head = match->head, .boards = max_int(match->settings.boards, 1)};
    memcpy(mark.spent_ms, spent_ms, sizeof *spent_ms * (size_t)mark.boards);
    bookmark_write(folder->bookmark, &mark);
}

status folder_save_pgn(const char *path, const ledger *match, const export_choice *choice,
                       error_message *error) {
    safe_file file;
    status result = safe_file_open(&file, path, error);
    if (result != STATUS_OK)
        return result;
    if (export_pgn(match, choice, file.stream))
        return safe_file_commit(&file, error);
    safe_file_abandon(&file);
    return error_set(error, STATUS_FAILED, "out of memory for the PGN");
}

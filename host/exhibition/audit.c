#include "exhibition/audit.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "exhibition/bookmark.h"
#include "exhibition/export.h"
#include "exhibition/folder.h"

/* A head that was written down outside the log. */
typedef struct {
    const char *source;
    chain_head head; /* its hash may be only the first digits */
    bool is_met;
} witness;

enum { BY_USER, BY_BOOKMARK, BY_PGN, WITNESSES };

typedef struct {
    const audit_request *request;
    ledger *match;
    witness witnesses[WITNESSES];
} auditor;

/* The last game's head covers the earlier ones. */
static status note_pgn_head(void *context, const pgn_game *game, error_message *error) {
    (void)error;
    witness *found = context;
    const char *hash = pgn_find_tag(game, EXPORT_HEAD_TAG);
    if (hash) {
        found->source = FOLDER_PGN;
        snprintf(found->head.hash, sizeof found->head.hash, "%s", hash);
    }
    return STATUS_OK;
}

/* The files beside a log speak for it only if it has the name that they were written with. */
static status find_files(auditor *self, match_folder *files, error_message *error) {
    const char *path = self->request->path;
    char folder[PATH_MAX];
    struct stat file;
    snprintf(folder, sizeof folder, "%s", path);
    bool is_folder = stat(path, &file) == 0 && S_ISDIR(file.st_mode);
    const char *slash = strrchr(path, '/');
    bool has_company = is_folder || strcmp(slash ? slash + 1 : path, FOLDER_LOG) == 0;
    if (folder_name_files(files, is_folder ? path : dirname(folder), error) != STATUS_OK)
        return STATUS_BAD_INPUT;
    if (!is_folder)
        snprintf(files->log_path, sizeof files->log_path, "%s", path);
    bookmark mark;
    if (has_company && bookmark_read(files->bookmark_path, &mark))
        self->witnesses[BY_BOOKMARK] = (witness){FOLDER_BOOKMARK, mark.head, false};
    if (has_company)
        pgn_visit_file(files->pgn_path,
                       &(pgn_visitor){&self->witnesses[BY_PGN], note_pgn_head, NULL}, NULL);
    return STATUS_OK;
}

static status visit(void *context, const json_t *record, const chain_head *head,
                    error_message *error) {
    auditor *self = context;
    const audit_request *request = self->request;
    for (witness *other = self->witnesses; other < self->witnesses + WITNESSES; other++)
        other->is_met |= strncasecmp(other->head.hash, head->hash, strlen(other->head.hash)) == 0;
    status result = request->visit ? ledger_check(self->match, record, error) : STATUS_OK;
    if (result == STATUS_OK && request->visit)
        result = request->visit(request->context, self->match, record, error);
    return result == STATUS_OK ? ledger_apply(self->match, record, head, error) : result;
}

static status check_end(const auditor *self, const chain_end *end, error_message *error) {
    if (end->is_torn || end->lacks_newline || end->head.records == 0)
        return error_set(error, STATUS_FAILED, "the log is cut off there");
    for (const witness *other = self->witnesses; other < self->witnesses + WITNESSES; other++)
        if (other->source && !other->is_met)
            return error_set(
                error, STATUS_FAILED,
                "the log ends there, without the head %.16s that %s gives: it has been "
                "cut off, or written anew",
                other->head.hash, other->source);
    bool is_vouched_for = self->witnesses[BY_BOOKMARK].source ||
                          (self->witnesses[BY_USER].source &&
                           strncasecmp(self->witnesses[BY_USER].head.hash, end->head.hash,
                                       strlen(self->witnesses[BY_USER].head.hash)) == 0);
    return self->match->is_sealed || is_vouched_for
               ? STATUS_OK
               : error_set(error, STATUS_FAILED,
                           "the log ends there with no 'stop' record: it has been cut off, or was "
                           "copied during the match, in which case give its last head with --head");
}

status audit_log(const audit_request *request, ledger *match, error_message *error) {
    auditor self = {.request = request, .match = match};
    match_folder files;
    if (request->known_head) {
        self.witnesses[BY_USER].source = "--head";
        snprintf(self.witnesses[BY_USER].head.hash, CHAIN_HASH_DIGITS + 1, "%s",
                 request->known_head);
    }
    if (find_files(&self, &files, error) != STATUS_OK)
        return STATUS_BAD_INPUT;
    FILE *log = fopen(files.log_path, "re");
    if (!log)
        return error_set(error, STATUS_BAD_INPUT, "cannot read %s: %s", files.log_path,
                         strerror(errno));
    chain_end end;
    match->head = chain_empty_head();
    status result = chain_read(log, visit, &self, &end, error);
    fclose(log);
    if (result == STATUS_OK && check_end(&self, &end, error) == STATUS_OK)
        return STATUS_OK;
    char place[PLACE_TEXT_BYTES];
    ledger_place(match, place);
    return error_prefix(error, STATUS_FAILED, "%s, record %" PRId64 " (%s): ", files.log_path,
                        end.head.records + 1, place);
}

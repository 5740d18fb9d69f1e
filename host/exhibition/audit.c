#include "exhibition/audit.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "exhibition/bookmark.h"
#include "exhibition/folder.h"
#include "exhibition/pgn_witness.h"
#include "exhibition/records.h"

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
    pgn_witness pgn;
} auditor;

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
        pgn_witness_read(&self->pgn, files->pgn_path);
    if (self->pgn.head.records)
        self->witnesses[BY_PGN] = (witness){FOLDER_PGN, self->pgn.head, false};
    return STATUS_OK;
}

static status visit(void *context, const json_t *record, const chain_head *head,
                    error_message *error) {
    auditor *self = context;
    const audit_request *request = self->request;
    for (witness *other = self->witnesses; other < self->witnesses + WITNESSES; other++)
        other->is_met |= strncasecmp(other->head.hash, head->hash, strlen(other->head.hash)) == 0;
    status result = request->visit ? records_check(self->match, record, error) : STATUS_OK;
    if (result == STATUS_OK && request->visit)
        result = request->visit(request->context, self->match, record, error);
    if (result == STATUS_OK)
        result = records_apply(self->match, record, head, error);
    if (result == STATUS_OK)
        pgn_witness_follow(&self->pgn, self->match, record);
    return result;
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
                           "the log ends there with no 'stop' or 'copy' record: it has been cut "
                           "off, or was "
                           "copied during the match, in which case give its last head with --head");
}

static status read_log(auditor *self, const char *path, error_message *error) {
    FILE *log = fopen(path, "re");
    if (!log)
        return error_set(error, STATUS_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    chain_end end;
    self->match->head = chain_empty_head();
    status result = chain_read(log, visit, self, &end, error);
    fclose(log);
    if (result == STATUS_OK && check_end(self, &end, error) == STATUS_OK)
        return STATUS_OK;
    char place[PLACE_TEXT_BYTES];
    ledger_place(self->match, NULL, place);
    return error_prefix(error, STATUS_FAILED, "%s, record %" PRId64 " (%s): ", path,
                        end.head.records + 1, place);
}

status audit_log(const audit_request *request, ledger *match, bool *has_checked_pgn,
                 error_message *error) {
    auditor self = {.request = request, .match = match};
    match_folder files;
    if (request->known_head) {
        self.witnesses[BY_USER].source = "--head";
        snprintf(self.witnesses[BY_USER].head.hash, CHAIN_HASH_DIGITS + 1, "%s",
                 request->known_head);
    }
    status result = find_files(&self, &files, error);
    if (result == STATUS_OK)
        result = read_log(&self, files.log_path, error);
    /* A PGN that was downloaded with a log may lack scores, or be from another moment. */
    bool is_download =
        match->is_sealed && !match->is_stopped && !self.witnesses[BY_BOOKMARK].source;
    *has_checked_pgn = self.pgn.text && !is_download;
    if (result == STATUS_OK && *has_checked_pgn && !pgn_witness_agrees(&self.pgn, match))
        result = error_set(error, STATUS_FAILED,
                           "%s is not what the log gives: it has been changed, or is out of date. "
                           "The log itself is intact, and resuming the match writes the PGN anew",
                           files.pgn_path);
    pgn_witness_free(&self.pgn);
    return result;
}

#include "exhibition/chain.h"

#include <errno.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#define LINE_OPENING "{\"hash\":\""
#define HASH_CLOSING "\","
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum {
    HASH_OFFSET = sizeof LINE_OPENING - 1,
    BODY_OFFSET = HASH_OFFSET + CHAIN_HASH_DIGITS + sizeof HASH_CLOSING - 1,
};

chain_head chain_empty_head(void) {
    chain_head head = {0};
    memset(head.hash, '0', CHAIN_HASH_DIGITS);
    return head;
}

void chain_digest(const void *bytes, size_t length, char hash[CHAIN_HASH_DIGITS + 1]) {
    unsigned char digest[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(digest, bytes, length);
    sodium_bin2hex(hash, CHAIN_HASH_DIGITS + 1, digest, sizeof digest);
}

/* A line's hash is that of the line itself, with the last line's hash in the place of its own. */
static chain_head seal(const chain_head *last, char *line, size_t length) {
    chain_head next = {.records = last->records + 1};
    memcpy(line + HASH_OFFSET, last->hash, CHAIN_HASH_DIGITS);
    chain_digest(line, length, next.hash);
    memcpy(line + HASH_OFFSET, next.hash, CHAIN_HASH_DIGITS);
    return next;
}

static bool follows(const chain_head *last, char *line, size_t length, chain_head *next) {
    char claimed[CHAIN_HASH_DIGITS];
    if (length <= BODY_OFFSET)
        return false;
    memcpy(claimed, line + HASH_OFFSET, sizeof claimed);
    *next = seal(last, line, length);
    return memcmp(claimed, next->hash, sizeof claimed) == 0;
}

/* A file that holds something else must not be taken for a log that was torn at its start. */
static bool could_be_torn(const chain_head *last, const char *line, size_t length) {
    return last->records > 0 || !line[0] ||
           memcmp(line, LINE_OPENING, length < HASH_OFFSET ? length : HASH_OFFSET) == 0;
}

static status take_line(char *line, size_t length, chain_visitor visit, void *context,
                        chain_end *end, error_message *error) {
    bool is_whole = line[length - 1] == '\n';
    if (!is_whole && length == CHAIN_LINE_MAX_BYTES)
        return error_set(error, STATUS_BAD_INPUT, "it is longer than the limit of %d KiB",
                         CHAIN_LINE_MAX_BYTES >> 10);
    /* Copying a log between systems may add these, and they are no part of a record. */
    length -= is_whole;
    length -= is_whole && length > 0 && line[length - 1] == '\r';
    if (end->sound_bytes == 0 && length >= 3 && memcmp(line, BYTE_ORDER_MARK, 3) == 0) {
        line += 3;
        length -= 3;
    }
    /* A whole line ends in a newline, which stops the span. */
    if (length == 0 || (is_whole && strspn(line, " \t") >= length))
        return STATUS_OK;

    chain_head next;
    if (!follows(&end->head, line, length, &next)) {
        end->is_torn = !is_whole && could_be_torn(&end->head, line, length);
        return end->is_torn ? STATUS_END
                            : error_set(error, STATUS_BAD_INPUT, "it does not match its hash");
    }
    json_t *record = json_loadb(line, length, JSON_REJECT_DUPLICATES, NULL);
    status result = json_is_object(record)
                        ? visit(context, record, &next, error)
                        : error_set(error, STATUS_BAD_INPUT, "it is not a JSON object");
    json_decref(record);
    if (result == STATUS_OK) {
        end->head = next;
        end->lacks_newline = !is_whole;
    }
    return result;
}

status chain_read(FILE *log, chain_visitor visit, void *context, chain_end *end,
                  error_message *error) {
    *end = (chain_end){.head = chain_empty_head()};
    char *line = malloc(CHAIN_LINE_MAX_BYTES);
    status result = line ? STATUS_OK : error_set(error, STATUS_FAILED, "out of memory");
    for (size_t length; line && result == STATUS_OK &&
                        (length = append_file_read_line(log, line, CHAIN_LINE_MAX_BYTES)) > 0;) {
        result = take_line(line, length, visit, context, end, error);
        end->sound_bytes += result == STATUS_OK ? (int64_t)length : 0;
    }
    free(line);
    if (ferror(log))
        return error_set(error, STATUS_FAILED, "it cannot be read: %s", strerror(errno));
    return end->is_torn ? STATUS_OK : result;
}

status chain_append(append_file *log, chain_head *head, const json_t *record,
                    error_message *error) {
    char *body = json_dumps(record, JSON_COMPACT);
    char *line = NULL;
    int length =
        body ? asprintf(&line, LINE_OPENING "%s" HASH_CLOSING "%s\n", head->hash, body + 1) : -1;
    free(body);
    if (length < 0)
        return error_set(error, STATUS_FAILED, "out of memory");
    chain_head next = seal(head, line, (size_t)length - 1);
    status result = length < CHAIN_LINE_MAX_BYTES
                        ? append_file_write(log, line, (size_t)length, error)
                        : error_set(error, STATUS_FAILED, "a record is too long for %s", log->path);
    free(line);
    if (result == STATUS_OK)
        *head = next;
    return result;
}

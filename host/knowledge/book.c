#include "knowledge/book.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/embed.h"
#include "base/safe_file.h"

EMBED(book_default, DEFAULT_BOOK);

enum { ORDER_SAMPLES = 256 };

struct book {
    int descriptor; /* -1 for the one compiled in */
    int64_t entry_count;
};

/* A file that has shrunk since it was opened reads as having no more moves. */
static polyglot_entry entry_at(const book *self, int64_t index) {
    uint8_t bytes[POLYGLOT_ENTRY_BYTES];
    if (self->descriptor < 0)
        return polyglot_unpack(book_default + index * POLYGLOT_ENTRY_BYTES);
    if (pread(self->descriptor, bytes, sizeof bytes, index * POLYGLOT_ENTRY_BYTES) != sizeof bytes)
        return (polyglot_entry){.key = UINT64_MAX};
    return polyglot_unpack(bytes);
}

/* The format has no header, so the order of its keys is all that tells a book from another file. */
static bool seems_sorted(const book *self) {
    uint64_t last = 0;
    for (int i = 0; i <= ORDER_SAMPLES && self->entry_count > 0; i++) {
        uint64_t key = entry_at(self, (self->entry_count - 1) * i / ORDER_SAMPLES).key;
        if (key < last)
            return false;
        last = key;
    }
    return true;
}

status book_open(const char *path, book **opened, error_message *error) {
    book found = {-1, (int64_t)EMBEDDED_BYTES(book_default) / POLYGLOT_ENTRY_BYTES};
    struct stat file = {0};
    status result = STATUS_OK;
    if (path) {
        found.descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (found.descriptor < 0 || fstat(found.descriptor, &file) != 0)
            result = error_set(error, STATUS_BAD_INPUT, "cannot read the book %s: %s", path,
                               strerror(errno));
        found.entry_count = file.st_size / POLYGLOT_ENTRY_BYTES;
    }
    if (path && result == STATUS_OK &&
        (!S_ISREG(file.st_mode) || file.st_size % POLYGLOT_ENTRY_BYTES || !seems_sorted(&found)))
        result = error_set(
            error, STATUS_BAD_INPUT,
            "%s is not a Polyglot book, or is cut short; `zaffre book build` makes one from PGN",
            path);
    book *self = result == STATUS_OK ? malloc(sizeof *self) : NULL;
    if (self) {
        *self = found;
        *opened = self;
        return STATUS_OK;
    }
    if (found.descriptor >= 0)
        close(found.descriptor);
    return result == STATUS_OK ? error_set(error, STATUS_FAILED, "out of memory") : result;
}

void book_close(book *self) {
    if (self && self->descriptor >= 0)
        close(self->descriptor);
    free(self);
}

int book_moves(const book *self, const position *pos, chess_move last_move,
               book_move moves[MOVES_MAX]) {
    if (!polyglot_has_key(pos))
        return 0;
    uint64_t key = polyglot_key(pos, last_move);
    int64_t low = 0;
    for (int64_t high = self->entry_count; low < high;) {
        int64_t middle = (low + high) / 2;
        if (entry_at(self, middle).key < key)
            low = middle + 1;
        else
            high = middle;
    }
    int count = 0;
    for (int64_t i = low; i < self->entry_count && i < low + MOVES_MAX; i++) {
        polyglot_entry entry = entry_at(self, i);
        if (entry.key != key)
            break;
        chess_move move = polyglot_read_move(pos, entry.move);
        if (!move)
            continue;
        int at = count++;
        for (; at > 0 && moves[at - 1].weight < entry.weight; at--)
            moves[at] = moves[at - 1];
        moves[at] = (book_move){move, entry.weight, polyglot_games(entry.learn)};
    }
    return count;
}

chess_move book_pick(const book *self, const position *pos, chess_move last_move, rng *random) {
    book_move moves[MOVES_MAX];
    int count = book_moves(self, pos, last_move, moves);
    int total = 0;
    for (int i = 0; i < count; i++)
        total += moves[i].weight;
    int lot = rng_below(random, total);
    for (int i = 0; i < count; i++)
        if ((lot -= moves[i].weight) < 0)
            return moves[i].move;
    return MOVE_NONE;
}

status book_save_without(const book *self, const char *path,
                         bool (*drops)(void *context, uint64_t entry), void *context,
                         error_message *error) {
    safe_file file;
    status result = safe_file_open(&file, path, error);
    if (result != STATUS_OK)
        return result;
    for (int64_t i = 0; i < self->entry_count; i++) {
        polyglot_entry entry = entry_at(self, i);
        uint8_t bytes[POLYGLOT_ENTRY_BYTES];
        polyglot_pack(entry, bytes);
        if (!drops(context, polyglot_entry_name(entry.key, entry.move)))
            fwrite(bytes, sizeof bytes, 1, file.stream);
    }
    return safe_file_commit(&file, error);
}

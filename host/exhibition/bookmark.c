#include "exhibition/bookmark.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/line_reader.h"
#include "base/text.h"

#define FORMAT_NAME "zaffre-log-head"

/* Version 2 gives a time for each of several chessboards, where version 1 has one. */
enum { NAME, VERSION, RECORDS, HASH, WORDS };

static bool read_times(char *line, bookmark *mark) {
    mark->boards = 0;
    for (const char *word; (word = text_next_word(&line)); mark->boards++)
        if (mark->boards == CHESSBOARDS_MAX || !text_to_int(word, &mark->spent_ms[mark->boards]) ||
            mark->spent_ms[mark->boards] < 0)
            return false;
    return mark->boards > 0;
}

bool bookmark_read(const char *path, bookmark *mark) {
    line_reader *reader = NULL;
    char *line = NULL;
    const char *words[WORDS] = {0};
    if (line_reader_open(path, &reader, NULL) == STATUS_OK &&
        line_reader_next(reader, &line, NULL) == STATUS_OK)
        for (int i = 0; i < WORDS; i++)
            words[i] = text_next_word(&line);
    bool is_read = words[HASH] && strcmp(words[NAME], FORMAT_NAME) == 0 && read_times(line, mark) &&
                   strcmp(words[VERSION], mark->boards > 1 ? "2" : "1") == 0 &&
                   text_to_int(words[RECORDS], &mark->head.records) &&
                   strlen(words[HASH]) == CHAIN_HASH_DIGITS;
    if (is_read)
        memcpy(mark->head.hash, words[HASH], sizeof mark->head.hash);
    line_reader_close(reader);
    return is_read;
}

bool bookmark_write(int descriptor, const bookmark *mark) {
    char text[128 + 21 * CHESSBOARDS_MAX];
    int length = sprintf(text, FORMAT_NAME " %d %10" PRId64 " %s", mark->boards > 1 ? 2 : 1,
                         mark->head.records, mark->head.hash);
    for (int i = 0; i < mark->boards; i++)
        length += sprintf(text + length, " %12" PRId64, mark->spent_ms[i]);
    text[length++] = '\n';
    return pwrite(descriptor, text, (size_t)length, 0) == length;
}

#include "exhibition/bookmark.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/line_reader.h"
#include "base/text.h"

#define FORMAT_NAME "zaffre-log-head"
#define FORMAT_VERSION "1"

enum { NAME, VERSION, RECORDS, HASH, SPENT_MS, WORDS };

bool bookmark_read(const char *path, bookmark *mark) {
    line_reader *reader = NULL;
    char *line = NULL;
    const char *words[WORDS] = {0};
    if (line_reader_open(path, &reader, NULL) == STATUS_OK &&
        line_reader_next(reader, &line, NULL) == STATUS_OK)
        for (int i = 0; i < WORDS; i++)
            words[i] = text_next_word(&line);
    bool is_read = words[SPENT_MS] && strcmp(words[NAME], FORMAT_NAME) == 0 &&
                   strcmp(words[VERSION], FORMAT_VERSION) == 0 &&
                   text_to_int(words[RECORDS], &mark->head.records) &&
                   strlen(words[HASH]) == CHAIN_HASH_DIGITS &&
                   text_to_int(words[SPENT_MS], &mark->spent_ms) && mark->spent_ms >= 0;
    if (is_read)
        memcpy(mark->head.hash, words[HASH], sizeof mark->head.hash);
    line_reader_close(reader);
    return is_read;
}

bool bookmark_write(int descriptor, const bookmark *mark) {
    char text[128];
    int length = snprintf(text, sizeof text,
                          FORMAT_NAME " " FORMAT_VERSION " %10" PRId64 " %s %12" PRId64 "\n",
                          mark->head.records, mark->head.hash, mark->spent_ms);
    return pwrite(descriptor, text, (size_t)length, 0) == length;
}
